// Package adapter puts each router behind one shape. To add a router, copy a file
// such as httprouter.go, and add it to [All].
package adapter

import (
	"net/http"

	"github.com/whet/whet/routerbench/stack"
)

// The names of the routers that reports single out.
const (
	Ours     = "whet"
	Standard = "ServeMux"
	Chi      = "chi"
	Harness  = "no-router"
)

// All returns the routers in the order in which reports show them.
func All() []Router {
	return []Router{
		whetRouter(), serveMux(), beegoMux(), bunRouter(), chiRouter(), echo4(), echo5(),
		fiberApp(), ginEngine(), gorillaMux(), httpRouter(), httpTreeMux(),
		noRouter(), noFastRouter(),
	}
}

// A Router says how one library is used.
type Router struct {
	Name   string
	Module string // "" for the standard library
	Reads  string // the call by which a handler reads a parameter
	Syntax Syntax

	// New returns a router with no routes, set up as its docs advise for speed.
	New func(Options) Mux

	AutoHead bool // a GET route answers HEAD too
	InOrder  bool // the first route that matches wins, so it gets the narrowest first
	OneName  bool // routes with a common prefix must name its parameters alike, so they are renamed
	FastHTTP bool // it is not built on net/http
	Empty    bool // it routes nothing, and so shows what the harness costs
}

// Options are for [Router.New].
type Options struct {
	// Probes each get a global middleware of the router's own kind, which calls Pass.
	Probes []*Probe
	// Strict asks for the documented settings that bring the router closest to the
	// conformance table. It is never timed so.
	Strict bool
}

// Around applies the probes to a router that has no middleware of its own.
func (o Options) Around(h http.Handler) http.Handler {
	for _, p := range o.Probes {
		h = p.Middleware(h)
	}
	return h
}

// A Mux is one instance of a router. Paths are in its own syntax. A func that is
// not required is nil if the router has no such feature.
type Mux struct {
	// Handler is required on net/http, and otherwise Stack, which is called last.
	Handler http.Handler
	Stack   func() stack.Stack

	// Add is required.
	Add Add
	// AddPlain registers a handler that calls PathValue.
	AddPlain func(method, path string, h http.HandlerFunc)
	// Wrap adds standard middleware. Without it, that goes around Handler.
	Wrap func(func(http.Handler) http.Handler)
	// Group returns the Add of a group, and Mount that of a second router.
	Group, Mount func(prefix string) Add
}

// An Add registers the router's fastest kind of handler, which must do just this:
//
//	for _, name := range e.Enter() {
//		e.Keep(the value of that parameter)
//	}
//
// It panics if the router refuses the route.
type Add func(method, path string, e *Endpoint)
