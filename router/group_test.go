package router

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// say returns middleware that writes a word before the handler runs.
func say(word string) Middleware {
	return before(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, word, " ") })
}

func before(f http.HandlerFunc) Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			f(w, req)
			next.ServeHTTP(w, req)
		})
	}
}

func TestGroupsJoinPrefixes(t *testing.T) {
	r := New()
	account := r.Group("/acct/{a}/")
	addRoutes(account, "/hello", "GET /a", "PUT /a", "GET", "PUT /{$}")
	addRoutes(account.Group("/docs/{d:[0-9]+}"), "")
	addRoutes(r.Group("api.example.com").Group("/v1"), "GET /x")
	answers{
		"/acct/123/hello":               "/acct/{a}/hello a=123",
		"POST /acct/1/a":                "405 GET, HEAD, PUT",
		"HEAD /acct/1/a":                "GET /acct/{a}/a a=1",
		"/acct/1":                       "GET /acct/{a} a=1",
		"PUT /acct/1/":                  "PUT /acct/{a}/{$} a=1",
		"/acct/1/docs/2":                "/acct/{a}/docs/{d:[0-9]+} a=1 d=2",
		"http://api.example.com:8/v1/x": "GET api.example.com/v1/x",
		"/v1/x":                         "404",
	}.check(t, r)

	wantPanic(t, func() { addRoutes(account, "hello") }, `start with "/"`)
	wantPanic(t, func() { addRoutes(account, "/{a}") }, "two wildcards")
	wantPanic(t, func() { account.HandleFunc("/hello", http.NotFound) }, "group_test.go:")
	wantPanic(t, func() { account.Group("docs") }, `starts with "/"`)
	wantPanic(t, func() { r.Group("GET /a") }, "group prefix")
	wantPanic(t, func() { account.Use(pass) }, "call Use before")
}

func TestMiddlewareRunsInOrder(t *testing.T) {
	r, built := New(), 0
	r.Use(say("1"), func(h http.Handler) http.Handler { built++; return say("2")(h) })
	g := r.Group("/g", say("4"))
	g.Use(say("5"))
	addRoutes(g.With(say("6")), "/a")
	addRoutes(g, "/b")
	answers{"/g/a": "1 2 4 5 6 /g/a"}.check(t, r)
	r.Use(say("3"))
	answers{"/g/a": "1 2 3 4 5 6 /g/a", "/g/b": "1 2 3 4 5 /g/b"}.check(t, r)
	if built != 1 {
		t.Errorf("middleware was built %d times", built)
	}
}

func TestGlobalMiddlewareSeesEveryRequest(t *testing.T) {
	r, seen := routerOf("GET /ping"), 0
	answer(r, "/ping")
	r.Use(before(func(http.ResponseWriter, *http.Request) { seen++ }))
	requests := []string{"/ping", "OPTIONS /ping", "PUT /ping", "/absent", "//ping", "OPTIONS *"}
	for _, request := range requests {
		answer(r, request)
	}
	if seen != len(requests) {
		t.Errorf("saw %d requests of %d", seen, len(requests))
	}
}

func TestMiddlewareMayRewriteAndCloneTheRequest(t *testing.T) {
	rewrite := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			fmt.Fprintf(w, "[%s %s] ", req.Pattern, req.PathValue("id"))
			req = req.Clone(req.Context())
			req.URL.Path, req.URL.RawPath = "/u/other", ""
			next.ServeHTTP(w, req)
		})
	}
	r := New()
	addRoutes(r.With(rewrite), "/u/{id}")
	answers{"/u/7": "[/u/{id} 7] /u/{id} id=7", "/u/a%2Fb": "[/u/{id} a/b] /u/{id} id=a/b"}.check(t, r)

	global := routerOf("/u/{id}")
	global.Use(rewrite)
	answers{"/x": "[ ] /u/{id} id=other"}.check(t, global)
}

func TestMounts(t *testing.T) {
	r, child := New(), routerOf("GET /dir/", "GET /u/{id}", "GET /static")
	addRoutes(child.With(pass), "/wrapped/{id}")
	answer(child, "/static")
	child.Mount("/in/{b}/", routerOf("/dir/"))
	r.Mount("/path", routerOf("/{rest...}"))
	r.Group("/t").Mount("/{a}", child)
	r.Mount("/h/{a}", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprint(w, req.PathValue("a"), " ", req.URL.Path, " ", req.URL.EscapedPath())
	}))
	answers{
		"/path/":             "/{rest...} rest=",
		"/path":              "307 /path/",
		"/pathx":             "404",
		"/t/1/u/2":           "GET /u/{id} a=1 id=2",
		"/t/1/static":        "GET /static a=1",
		"/t/1/wrapped/2":     "/wrapped/{id} a=1 id=2",
		"/t/a%2Fb/u/c%2Fd":   "GET /u/{id} a=a/b id=c/d",
		"/t/a%2Fb/dir?q=1":   "307 /t/a%2Fb/dir/?q=1",
		"/t/1/in/2/dir":      "307 /t/1/in/2/dir/",
		"/t/1/in/2/dir/":     "/dir/ a=1 b=2",
		"PUT /t/1/u/2":       "405 GET, HEAD",
		"/h/a%20b/c%2Fd/%25": "a b /c/d/% /c%2Fd/%25",
	}.check(t, r)
	answers{"/u/2": "GET /u/{id} id=2", "/dir": "307 /dir/"}.check(t, child)
}

func TestMountDoesNotReachAnInnerRequest(t *testing.T) {
	r := routerOf("/dir/")
	r.Mount("/m", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.ServeHTTP(w, httptest.NewRequestWithContext(req.Context(), "GET", "/dir", nil))
	}))
	answers{"/m/x": "307 /dir/"}.check(t, r)
}

func TestRequestSentBackToTheRootHasNoPrefix(t *testing.T) {
	r := routerOf("/dir/")
	r.Mount("/self", r)
	r.Mount("/m", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.ServeHTTP(w, req) }))
	answers{"/m/dir": "307 /dir/", "/self/dir": "307 /self/dir/"}.check(t, r)
}

func TestOnlyTheMountedRouterInheritsParams(t *testing.T) {
	r, child := New(), New()
	child.Handle("/", routerOf("/u/{id}", "/dir/"))
	r.Mount("/{a}", child)
	answers{"/1/u/2": "/u/{id} id=2", "/1/u/%32": "/u/{id} id=2", "/1/dir": "307 /1/dir/"}.check(t, r)
}

func TestMountedRouterLeavesOuterValuesAlone(t *testing.T) {
	r, child := New(), New()
	child.Group("/in").Handle("/{id}", status(http.StatusOK))
	r.With(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			next.ServeHTTP(w, req)
			fmt.Fprint(w, req.PathValue("id"))
		})
	}).Mount("/{id}", child)
	answers{"/outer/in/inner": "outer"}.check(t, r)
}
