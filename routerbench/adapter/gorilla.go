package adapter

import (
	"net/http"

	"github.com/gorilla/mux"
)

func gorillaMux() Router {
	return Router{
		Name: "gorilla", Module: "github.com/gorilla/mux", Reads: "mux.Vars", InOrder: true,
		Syntax: Syntax{Param: "{NAME}", Rest: "{NAME:.*}", Regexp: "{NAME:EXPR}", Colon: ":", Suffix: true},
		New: func(o Options) Mux {
			r := mux.NewRouter()
			for _, p := range o.Probes {
				r.Use(p.Middleware)
			}
			subrouter := func(prefix string) Add { return gorillaAdd(r.PathPrefix(prefix).Subrouter()) }
			return Mux{
				Handler: r, Add: gorillaAdd(r), Group: subrouter, Mount: subrouter,
				Wrap: func(m func(http.Handler) http.Handler) { r.Use(m) },
			}
		},
	}
}

func gorillaAdd(r *mux.Router) Add {
	return func(method, path string, e *Endpoint) {
		route := r.HandleFunc(path, func(_ http.ResponseWriter, req *http.Request) {
			if names := e.Enter(); len(names) > 0 {
				vars := mux.Vars(req)
				for _, name := range names {
					e.Keep(vars[name])
				}
			}
		}).Methods(method)
		if err := route.GetError(); err != nil {
			panic(err)
		}
	}
}
