package adapter

import "net/http"

func serveMux() Router {
	return Router{
		Name: Standard, Reads: "r.PathValue", AutoHead: true,
		Syntax: Syntax{Param: "{NAME}", Rest: "{NAME...}", Colon: ":", End: "{$}"},
		New: func(o Options) Mux {
			r := http.NewServeMux()
			return Mux{
				Handler: o.Around(r), Add: plainly(serveMuxAdd(r)), AddPlain: serveMuxAdd(r),
				Mount: func(prefix string) Add {
					child := http.NewServeMux()
					r.Handle(prefix+"/", http.StripPrefix(prefix, child))
					return plainly(serveMuxAdd(child))
				},
			}
		},
	}
}

func serveMuxAdd(r *http.ServeMux) func(method, path string, h http.HandlerFunc) {
	return func(method, path string, h http.HandlerFunc) { r.Handle(method+" "+path, h) }
}
