package adapter

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func echo4() Router {
	return Router{
		Name: "echo-v4", Module: "github.com/labstack/echo/v4", Reads: "c.Param",
		Syntax: Syntax{Param: ":NAME", Rest: "*", Colon: `\:`, Suffix: true, RestKey: "*"},
		New: func(o Options) Mux {
			r := echo.New()
			for _, p := range o.Probes {
				r.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
					return func(c echo.Context) error {
						p.Pass()
						return next(c)
					}
				})
			}
			return Mux{
				Handler: r, Add: echo4Add(r.Add),
				Wrap:  func(m func(http.Handler) http.Handler) { r.Use(echo.WrapMiddleware(m)) },
				Group: func(prefix string) Add { return echo4Add(r.Group(prefix).Add) },
			}
		},
	}
}

func echo4Add(add func(string, string, echo.HandlerFunc, ...echo.MiddlewareFunc) *echo.Route) Add {
	return func(method, path string, e *Endpoint) {
		add(method, path, func(c echo.Context) error {
			for _, name := range e.Enter() {
				e.Keep(c.Param(name))
			}
			return nil
		})
	}
}
