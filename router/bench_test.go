package router

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"testing"
)

// discard is a ResponseWriter that costs nothing.
type discard struct{ header http.Header }

func newDiscard() *discard                         { return &discard{http.Header{}} }
func (d *discard) Header() http.Header             { return d.header }
func (*discard) Write(b []byte) (int, error)       { return len(b), nil }
func (*discard) WriteString(s string) (int, error) { return len(s), nil }
func (*discard) WriteHeader(int)                   {}

func TestRouteDoesNotAllocate(t *testing.T) {
	long := strings.Repeat("/segment", 40)
	for name, use := range map[string][]Middleware{"bare": nil, "global middleware": {pass, pass}} {
		r, got := New(), ""
		r.Use(use...)
		read := func(_ http.ResponseWriter, _ *http.Request, p Params) { got = p.Get("v") }
		for _, pattern := range []string{"GET /static", "GET /u/{v}", "/f/{v...}", "/n/{v:[0-9]+}.json", "/n/{v}", "PURGE /p/{v}", long + "/{v}"} {
			r.Route(pattern, read)
		}
		r.With(pass).Route("/wrapped", read)
		for request, want := range map[string]string{
			"/static": "", "/wrapped": "", "/u/1": "1", "HEAD /u/1": "1", "/u/a%20b": "a b", "/u/a%40b": "a@b",
			"/f" + long: long[1:], "/n/1.json": "1", "/n/x": "x", "PURGE /p/1": "1", long + "/1": "1",
		} {
			sent, req, w := newRequest(request), new(http.Request), newDiscard()
			got = "not served"
			if n := testing.AllocsPerRun(10, func() { *req = *sent; r.ServeHTTP(w, req) }); n != 0 || got != want {
				t.Errorf("%s, %s: %v allocations, and the value %q", name, request, n, got)
			}
		}
	}
}

// A workload is a table and requests for it.
type workload struct {
	name               string
	patterns, requests []string
	middleware         int
}

func workloads() []workload {
	api := apiWorkload()
	return []workload{
		{name: "static", patterns: []string{"GET /about/team"}, requests: []string{"/about/team"}},
		{name: "param", patterns: []string{"GET /users/{id}"}, requests: []string{"/users/gordon"}},
		{name: "catch-all", patterns: []string{"GET /files/{path...}"}, requests: []string{"/files/css/site.css"}},
		api,
		{name: "middleware", patterns: api.patterns, requests: api.requests, middleware: 5},
		{name: "404", patterns: api.patterns, requests: []string{"/v1/users/7/absent"}},
		{name: "405", patterns: api.patterns, requests: []string{"PUT /v1/users/7"}},
	}
}

// apiWorkload has 270 routes, and too many requests for a processor to learn.
func apiWorkload() workload {
	w := workload{name: "api"}
	nouns := strings.Fields("users orders invoices subscriptions teams payment_methods keys events webhook_endpoints files")
	for _, noun := range nouns {
		one := "/v1/" + noun + "/{id}"
		w.patterns = append(w.patterns, "GET /v1/"+noun, "POST /v1/"+noun, "GET /v1/"+noun+"/search", "GET "+one, "PATCH "+one, "DELETE "+one, "POST "+one+"/archive")
		for _, part := range nouns {
			w.patterns = append(w.patterns, "GET "+one+"/"+part, "GET "+one+"/"+part+"/{item}")
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	value := func() string { return fmt.Sprint(rng.Uint64() >> (16 + rng.IntN(40))) }
	for range 1 << 14 {
		w.requests = append(w.requests, strings.NewReplacer("{id}", value(), "{item}", value()).Replace(pick(rng, w.patterns...)))
	}
	return w
}

// handler returns a router of one kind, whose handlers read every value by name.
func (w workload) handler(kind string) http.Handler {
	r, mux := New(), http.NewServeMux()
	for _, pattern := range w.patterns {
		var names []string
		for _, match := range wildcardName.FindAllStringSubmatch(pattern, -1) {
			names = append(names, match[1])
		}
		plain := func(rw http.ResponseWriter, req *http.Request) {
			for _, name := range names {
				rw.WriteHeader(len(req.PathValue(name)))
			}
		}
		mux.HandleFunc(pattern, plain)
		if kind == "Handle" {
			r.HandleFunc(pattern, plain)
			continue
		}
		r.Route(pattern, func(rw http.ResponseWriter, _ *http.Request, p Params) {
			for _, name := range names {
				rw.WriteHeader(len(p.Get(name)))
			}
		})
	}
	middleware := make([]Middleware, w.middleware)
	for i := range middleware {
		middleware[i] = pass
	}
	if kind == "ServeMux" {
		return wrap(mux, middleware)
	}
	r.Use(middleware...)
	return r
}

// server returns a function that serves the next request, with fresh state.
func (w workload) server(h http.Handler) func() {
	targets := make([][2]string, len(w.requests))
	for i, request := range w.requests {
		req := newRequest(request)
		targets[i] = [2]string{req.Method, req.URL.Path}
	}
	fresh, req, rw, next := newRequest("/"), new(http.Request), newDiscard(), 0
	return func() {
		*req = *fresh
		req.Method, req.URL.Path = targets[next][0], targets[next][1]
		if next++; next == len(targets) {
			next = 0
		}
		h.ServeHTTP(rw, req)
	}
}

func BenchmarkServe(b *testing.B) {
	for _, w := range workloads() {
		for _, kind := range []string{"Route", "Handle", "ServeMux"} {
			b.Run("case="+w.name+"/router="+kind, func(b *testing.B) {
				serve := w.server(w.handler(kind))
				serve()
				b.ReportAllocs()
				b.ResetTimer()
				for range b.N {
					serve()
				}
			})
		}
	}
}

func BenchmarkParallel(b *testing.B) {
	w := apiWorkload()
	for _, kind := range []string{"Route", "Handle", "ServeMux"} {
		b.Run("router="+kind, func(b *testing.B) {
			h, servers := w.handler(kind), make(chan func(), runtime.GOMAXPROCS(0))
			for range cap(servers) {
				servers <- w.server(h)
			}
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for serve := <-servers; pb.Next(); {
					serve()
				}
			})
		})
	}
}
