package adapter

import "github.com/gin-gonic/gin"

func ginEngine() Router {
	return Router{
		Name: "gin", Module: "github.com/gin-gonic/gin", Reads: "c.Param", OneName: true,
		Syntax: Syntax{Param: ":NAME", Rest: "*NAME", Colon: `\:`, RestSlash: true},
		New: func(o Options) Mux {
			gin.SetMode(gin.ReleaseMode)
			r := gin.New()
			r.HandleMethodNotAllowed, r.UseRawPath = true, o.Strict
			for _, p := range o.Probes {
				r.Use(func(c *gin.Context) {
					p.Pass()
					c.Next()
				})
			}
			return Mux{Handler: r, Add: ginAdd(r), Group: func(prefix string) Add { return ginAdd(r.Group(prefix)) }}
		},
	}
}

func ginAdd(r gin.IRoutes) Add {
	return func(method, path string, e *Endpoint) {
		r.Handle(method, path, func(c *gin.Context) {
			for _, name := range e.Enter() {
				e.Keep(c.Param(name))
			}
		})
	}
}
