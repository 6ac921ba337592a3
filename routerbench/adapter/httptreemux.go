package adapter

import (
	"net/http"

	"github.com/dimfeld/httptreemux/v5"
)

func httpTreeMux() Router {
	return Router{
		Name: "httptreemux", Module: "github.com/dimfeld/httptreemux/v5", Reads: "params[name]", AutoHead: true,
		Syntax: Syntax{Param: ":NAME", Rest: "*NAME", Colon: ":"},
		New: func(o Options) Mux {
			r := httptreemux.New()
			if r.EscapeAddedRoutes = true; o.Strict {
				r.RedirectBehavior = httptreemux.Redirect307
			}
			for _, p := range o.Probes {
				r.Use(func(next httptreemux.HandlerFunc) httptreemux.HandlerFunc {
					return func(w http.ResponseWriter, req *http.Request, params map[string]string) {
						p.Pass()
						next(w, req, params)
					}
				})
			}
			return Mux{
				Handler: r, Add: treeMuxAdd(&r.Group), Wrap: r.UseHandler,
				Group: func(prefix string) Add { return treeMuxAdd(r.NewGroup(prefix)) },
			}
		},
	}
}

func treeMuxAdd(g *httptreemux.Group) Add {
	return func(method, path string, e *Endpoint) {
		g.Handle(method, path, func(_ http.ResponseWriter, _ *http.Request, params map[string]string) {
			for _, name := range e.Enter() {
				e.Keep(params[name])
			}
		})
	}
}
