package adapter

import (
	"github.com/gofiber/fiber/v3"

	"github.com/whet/whet/routerbench/stack"
)

func fiberApp() Router {
	return Router{
		Name: "fiber", Module: "github.com/gofiber/fiber/v3", Reads: "c.Params", AutoHead: true, FastHTTP: true, InOrder: true,
		Syntax: Syntax{Param: ":NAME", Rest: "*", Regexp: ":NAME<regex(^EXPR$)>", Colon: `\:`, Suffix: true, RestKey: "*1"},
		New: func(o Options) Mux {
			// The first three spare it work that the other routers don't do.
			config := fiber.Config{CaseSensitive: true, StrictRouting: true, DisableFlashMessages: true, UnescapePath: o.Strict}
			app := fiber.New(config)
			for _, p := range o.Probes {
				app.Use(func(c fiber.Ctx) error {
					p.Pass()
					return c.Next()
				})
			}
			return Mux{
				Stack: func() stack.Stack { return stack.FastHTTP(app.Handler()) }, Add: fiberAdd(app),
				Group: func(prefix string) Add { return fiberAdd(app.Group(prefix)) },
				Mount: func(prefix string) Add {
					child := fiber.New(config)
					app.Use(prefix, child)
					return fiberAdd(child)
				},
			}
		},
	}
}

func fiberAdd(r fiber.Router) Add {
	return func(method, path string, e *Endpoint) {
		r.Add([]string{method}, path, func(c fiber.Ctx) error {
			for _, name := range e.Enter() {
				e.Keep(c.Params(name))
			}
			return nil
		})
	}
}
