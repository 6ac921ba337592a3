package adapter

import (
	"net/http"

	"github.com/valyala/fasthttp"

	"github.com/whet/whet/routerbench/stack"
)

// noRouter passes every request to an empty handler.
func noRouter() Router {
	return emptyRouter(Harness, Mux{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})})
}

func noFastRouter() Router {
	r := emptyRouter(Harness+"-fasthttp", Mux{Stack: func() stack.Stack { return stack.FastHTTP(func(*fasthttp.RequestCtx) {}) }})
	r.FastHTTP = true
	return r
}

func emptyRouter(name string, m Mux) Router {
	m.Add, m.AddPlain = func(string, string, *Endpoint) {}, func(string, string, http.HandlerFunc) {}
	return Router{Name: name, Empty: true, Syntax: whetRouter().Syntax, New: func(Options) Mux { return m }}
}
