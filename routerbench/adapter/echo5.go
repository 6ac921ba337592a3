package adapter

import (
	"net/http"

	"github.com/labstack/echo/v5"
)

func echo5() Router {
	return Router{
		Name: "echo-v5", Module: "github.com/labstack/echo/v5", Reads: "c.Param",
		Syntax: Syntax{Param: ":NAME", Rest: "*", Colon: `\:`, Suffix: true, RestKey: "*"},
		New: func(o Options) Mux {
			config := echo.RouterConfig{UnescapePathParamValues: o.Strict, AutoHandleHEAD: o.Strict}
			r := echo.NewWithConfig(echo.Config{Router: echo.NewRouter(config)})
			for _, p := range o.Probes {
				r.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
					return func(c *echo.Context) error {
						p.Pass()
						return next(c)
					}
				})
			}
			return Mux{
				Handler: r, Add: echo5Add(r.Add),
				AddPlain: func(method, path string, h http.HandlerFunc) { r.Add(method, path, echo.WrapHandler(h)) },
				Wrap:     func(m func(http.Handler) http.Handler) { r.Use(echo.WrapMiddleware(m)) },
				Group:    func(prefix string) Add { return echo5Add(r.Group(prefix).Add) },
			}
		},
	}
}

func echo5Add(add func(string, string, echo.HandlerFunc, ...echo.MiddlewareFunc) echo.RouteInfo) Add {
	return func(method, path string, e *Endpoint) {
		add(method, path, func(c *echo.Context) error {
			for _, name := range e.Enter() {
				e.Keep(c.Param(name))
			}
			return nil
		})
	}
}
