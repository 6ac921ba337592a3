package adapter

import (
	"net/http"

	"github.com/uptrace/bunrouter"
)

func bunRouter() Router {
	return Router{
		Name: "bunrouter", Module: "github.com/uptrace/bunrouter", Reads: "req.Param",
		Syntax: Syntax{Param: ":NAME", Rest: "*NAME", Colon: ":"},
		New: func(o Options) Mux {
			var options []bunrouter.Option
			for _, p := range o.Probes {
				options = append(options, bunrouter.Use(func(next bunrouter.HandlerFunc) bunrouter.HandlerFunc {
					return func(w http.ResponseWriter, req bunrouter.Request) error {
						p.Pass()
						return next(w, req)
					}
				}))
			}
			r := bunrouter.New(options...)
			return Mux{Handler: r, Add: bunAdd(&r.Group), Group: func(prefix string) Add { return bunAdd(r.NewGroup(prefix)) }}
		},
	}
}

func bunAdd(g *bunrouter.Group) Add {
	return func(method, path string, e *Endpoint) {
		g.Handle(method, path, func(_ http.ResponseWriter, req bunrouter.Request) error {
			for _, name := range e.Enter() {
				e.Keep(req.Param(name))
			}
			return nil
		})
	}
}
