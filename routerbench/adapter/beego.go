package adapter

import (
	"net/http"

	"github.com/beego/mux"
)

func beegoMux() Router {
	return Router{
		Name: "beego-mux", Module: "github.com/beego/mux", Reads: "mux.Params", OneName: true,
		Syntax: Syntax{Param: ":NAME", Rest: "*", Regexp: ":NAME(^EXPR$)", Colon: "::", ParamKey: ":NAME", RestKey: ":splat"},
		New: func(o Options) Mux {
			r := mux.New()
			return Mux{Handler: o.Around(r), Add: func(method, path string, e *Endpoint) {
				r.Handle(method, path, func(_ http.ResponseWriter, req *http.Request) {
					if names := e.Enter(); len(names) > 0 {
						params := mux.Params(req)
						for _, name := range names {
							e.Keep(params[name])
						}
					}
				})
			}}
		},
	}
}
