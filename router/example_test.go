package router_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/whet/whet/router"
)

func show(h http.Handler, method, target string) {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, target, nil))
	fmt.Printf("%d %q\n", w.Code, w.Body)
}

func Example() {
	r := router.New()
	r.HandleFunc("GET /hello/{name}", func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprint(w, "hello, ", req.PathValue("name"))
	})
	r.Route("POST /jobs/{id:[0-9]+}:cancel", func(w http.ResponseWriter, _ *http.Request, p router.Params) {
		fmt.Fprint(w, "cancelled ", p.Get("id"))
	})

	show(r, "GET", "/hello/world")
	show(r, "POST", "/jobs/7:cancel")
	show(r, "POST", "/jobs/seven:cancel")
	// Output:
	// 200 "hello, world"
	// 200 "cancelled 7"
	// 404 "404 page not found\n"
}

func ExampleRouter_Group() {
	audit := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			fmt.Println("account", req.PathValue("account"), "calls", req.Pattern)
			next.ServeHTTP(w, req)
		})
	}
	r := router.New()
	account := r.Group("/accounts/{account}", audit)
	account.Route("GET /keys/{key}", func(w http.ResponseWriter, _ *http.Request, p router.Params) {
		fmt.Fprint(w, p.Get("account"), "'s key ", p.Get("key"))
	})

	show(r, "GET", "/accounts/ann/keys/2")
	// Output:
	// account ann calls GET /accounts/{account}/keys/{key}
	// 200 "ann's key 2"
}

func ExampleRouter_Mount() {
	wiki := router.New()
	wiki.Route("GET /{page}", func(w http.ResponseWriter, req *http.Request, p router.Params) {
		fmt.Fprint(w, req.URL.Path, " of ", p.Get("team"))
	})
	r := router.New()
	r.Mount("/teams/{team}/wiki", wiki)

	show(r, "GET", "/teams/red/wiki/home")
	// Output: 200 "/home of red"
}

func ExampleRouter_URL() {
	const file = "GET /users/{user}/files/{path...}"
	r := router.New()
	r.Handle(file, http.NotFoundHandler())

	fmt.Println(r.URL(file, "user", "a/b", "path", "docs/read me.txt"))
	// Output: /users/a%2Fb/files/docs/read%20me.txt <nil>
}

func ExampleRouter_Lookup() {
	r := router.New()
	r.Handle("GET /users/{id}", http.NotFoundHandler())

	route, p, ok := r.Lookup(httptest.NewRequest("HEAD", "/users/7", nil))
	fmt.Println(route.Path, p.Get("id"), ok)
	// Output: /users/{id} 7 true
}
