package adapter

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

func chiRouter() Router {
	return Router{
		Name: Chi, Module: "github.com/go-chi/chi/v5", Reads: "rctx.URLParam",
		Syntax: Syntax{Param: "{NAME}", Rest: "*", Regexp: "{NAME:EXPR}", Colon: ":", Suffix: true, RestKey: "*"},
		New: func(o Options) Mux {
			r := chi.NewRouter()
			for _, p := range o.Probes {
				r.Use(p.Middleware)
			}
			if o.Strict {
				r.Use(middleware.GetHead)
			}
			mount := func(prefix string) Add { return chiAdd(r.Route(prefix, func(chi.Router) {})) }
			return Mux{
				Handler: r, Add: chiAdd(r), AddPlain: r.MethodFunc, Group: mount, Mount: mount,
				Wrap: func(m func(http.Handler) http.Handler) { r.Use(m) },
			}
		},
	}
}

func chiAdd(r chi.Router) Add {
	return func(method, path string, e *Endpoint) {
		r.MethodFunc(method, path, func(_ http.ResponseWriter, req *http.Request) {
			if names := e.Enter(); len(names) > 0 {
				rctx := chi.RouteContext(req.Context())
				for _, name := range names {
					e.Keep(rctx.URLParam(name))
				}
			}
		})
	}
}
