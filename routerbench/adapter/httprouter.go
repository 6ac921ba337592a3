package adapter

import (
	"net/http"

	"github.com/julienschmidt/httprouter"
)

func httpRouter() Router {
	return Router{
		Name: "httprouter", Module: "github.com/julienschmidt/httprouter", Reads: "ps.ByName", OneName: true,
		Syntax: Syntax{Param: ":NAME", Rest: "*NAME", RestSlash: true},
		New: func(o Options) Mux {
			r := httprouter.New()
			return Mux{Handler: o.Around(r), Add: func(method, path string, e *Endpoint) {
				r.Handle(method, path, func(_ http.ResponseWriter, _ *http.Request, ps httprouter.Params) {
					for _, name := range e.Enter() {
						e.Keep(ps.ByName(name))
					}
				})
			}}
		},
	}
}
