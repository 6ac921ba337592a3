package adapter

import (
	"net/http"

	"github.com/whet/whet/router"
)

func whetRouter() Router {
	return Router{
		Name: Ours, Module: "github.com/whet/whet/router", Reads: "p.Get", AutoHead: true,
		Syntax: Syntax{Param: "{NAME}", Rest: "{NAME...}", Regexp: "{NAME:EXPR}", Colon: ":", Suffix: true, End: "{$}"},
		New: func(o Options) Mux {
			r := router.New()
			for _, p := range o.Probes {
				r.Use(p.Middleware)
			}
			return Mux{
				Handler: r, Add: whetAdd(r.Route),
				AddPlain: func(method, path string, h http.HandlerFunc) { r.Handle(method+" "+path, h) },
				Wrap:     func(m router.Middleware) { r.Use(m) },
				Group:    func(prefix string) Add { return whetAdd(r.Group(prefix).Route) },
				Mount: func(prefix string) Add {
					child := router.New()
					r.Mount(prefix, child)
					return whetAdd(child.Route)
				},
			}
		},
	}
}

func whetAdd(route func(string, func(http.ResponseWriter, *http.Request, router.Params))) Add {
	return func(method, path string, e *Endpoint) {
		route(method+" "+path, func(_ http.ResponseWriter, _ *http.Request, p router.Params) {
			for _, name := range e.Enter() {
				e.Keep(p.Get(name))
			}
		})
	}
}
