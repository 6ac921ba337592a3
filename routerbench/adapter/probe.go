package adapter

import (
	"net/http"
	"strings"
)

// A Trace is what handlers and middleware saw while a router was being checked.
type Trace struct {
	Routes []int // whose handlers ran
	Values []string
	Passes int // through middleware

	// Entered, if set, is called in each handler before it reads anything.
	Entered func()
}

// A Probe is the work of a middleware. While a router is timed it has no trace,
// and writes nothing that parallel requests would contend for.
type Probe struct{ trace *Trace }

// Pass is called for each request.
func (p *Probe) Pass() {
	if p.trace != nil {
		p.trace.Passes++
	}
}

// Middleware is the probe as standard middleware.
func (p *Probe) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Pass()
		next.ServeHTTP(w, r)
	})
}

// An Endpoint is the work of a route's handler, which is the same in every router.
type Endpoint struct {
	names []string
	trace *Trace
	route int
}

// Enter returns the names to read, as the router knows them.
func (e *Endpoint) Enter() []string {
	if e.trace != nil {
		e.trace.enter(e.route)
	}
	return e.names
}

func (t *Trace) enter(route int) {
	if t.Routes = append(t.Routes, route); t.Entered != nil {
		t.Entered()
	}
}

// Keep takes a value. It is never inlined, so the compiler can't drop the read.
//
//go:noinline
func (e *Endpoint) Keep(value string) {
	if e.trace != nil {
		e.trace.Values = append(e.trace.Values, strings.Clone(value)) // fiber reuses the bytes
	}
}

func (e *Endpoint) plainHandler() http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		for _, name := range e.Enter() {
			e.Keep(r.PathValue(name))
		}
	}
}
