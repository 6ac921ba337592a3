package router

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"
)

func routerOf(patterns ...string) *Router {
	r := New()
	addRoutes(r, patterns...)
	return r
}

type registrar interface {
	Route(string, func(http.ResponseWriter, *http.Request, Params))
}

// addRoutes adds routes that write their pattern and values.
func addRoutes(r registrar, patterns ...string) {
	for _, pattern := range patterns {
		r.Route(pattern, func(w http.ResponseWriter, req *http.Request, p Params) {
			fmt.Fprint(w, req.Pattern)
			for name, value := range p.All() {
				fmt.Fprintf(w, " %s=%s", name, value)
				if got := p.Get(name); got != value {
					fmt.Fprintf(w, " but Get gives %s", got)
				}
			}
		})
	}
}

// answer serves "[METHOD ]TARGET", and returns the body of a 200, or else the
// status and the Location or Allow header.
func answer(h http.Handler, request string) string {
	method, target, found := strings.Cut(request, " ")
	if !found {
		method, target = http.MethodGet, request
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, target, nil))
	if w.Code == http.StatusOK {
		return w.Body.String()
	}
	return strings.TrimSpace(fmt.Sprint(w.Code, " ", w.Header().Get("Location"), w.Header().Get("Allow")))
}

type answers map[string]string

func (want answers) check(t *testing.T, h http.Handler) {
	t.Helper()
	for request, want := range want {
		for range 2 { // the first request after a change may take another path
			if got := answer(h, request); got != want {
				t.Errorf("%.200s: got %.300q, want %.300q", request, got, want)
			}
		}
	}
}

func wantPanic(t *testing.T, f func(), parts ...string) {
	t.Helper()
	got := panics(f)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("panic %q lacks %q", got, part)
		}
	}
}

func TestRoutes(t *testing.T) {
	for patterns, want := range map[string]answers{
		"/user/{u}, /user/gordon/{p}": {"/user/gordon": "/user/{u} u=gordon"},
		"/foo/{a}, /foo/{b}/x":        {"/foo/1/x": "/foo/{b}/x b=1"},
		"/{a}/{b}, /bc/{c}/a":         {"/bc/bc": "/{a}/{b} a=bc b=bc"},
		"/api/events/404, /{rest...}": {"/api/events/1000": "/{rest...} rest=api/events/1000"},
		"/f/{id}": {
			"/f/a%2Fb": "/f/{id} id=a/b", "/f/%2525": "/f/{id} id=%25", "/f/%00": "/f/{id} id=\x00",
			"/f/%2F%2525": "/f/{id} id=/%25", "/f/%2e%2e": "/f/{id} id=..", "/f/a%40b": "/f/{id} id=a@b",
		},
		"/%00, /{v}":                     {"/a%2Fb": "/{v} v=a/b", "/%00": "/%00"},
		"/%2e, /a%2Fb, /{v}":             {"/%2E": "/%2e", "/a%2fb": "/a%2Fb", "/%2e%2e": "/{v} v=..", "/.": "307 /"},
		"/abcdefgh./x, /{v}/x":           {"/abcdefgh./x": "/abcdefgh./x", "/abcdefgh../x": "/{v}/x v=abcdefgh..", "/abcdefgh/x": "/{v}/x v=abcdefgh"},
		"/f/{id}/x":                      {"/f//x": "307 /f/x", "CONNECT /f//x": "404"},
		"POST /user":                     {"POST //user?q=1": "307 /user?q=1"},
		"/{a}/{$}":                       {"/a%2Fb": "307 /a%2Fb/", `/\other.example`: "307 /%5Cother.example/"},
		"/a/{x}":                         {"//a/b%20c": "307 /a/b%20c", "//other.example/": "307 /other.example/"},
		"GET /a, PUT /a":                 {"POST /a": "405 GET, HEAD, PUT", "HEAD /a": "GET /a", "OPTIONS *": "400"},
		"GET /users/me, PUT /users/{id}": {"PUT /users/me": "PUT /users/{id} id=me"},
		"/a//b, /a/{x}/b":                {"CONNECT /a//b": "/a//b", "/a/1/b": "/a/{x}/b x=1"},
	} {
		t.Run(patterns, func(t *testing.T) { want.check(t, routerOf(strings.Split(patterns, ", ")...)) })
	}
}

func TestConflictNamesBothPatterns(t *testing.T) {
	r := routerOf("GET /guilds/{id}/bans")
	wantPanic(t, func() { r.HandleFunc("/guilds/templates/{code}", http.NotFound) },
		`"/guilds/templates/{code}" (`, `"GET /guilds/{id}/bans" (`, "router_test.go:", `"GET /guilds/templates/bans"`, "LeftmostLiteral")
	answers{"/guilds/templates/x": "404"}.check(t, r)
}

func TestLeftmostLiteralWins(t *testing.T) {
	r := &Router{LeftmostLiteral: true}
	addRoutes(r, "/guilds/{id}/bans", "/guilds/templates/{code}", "GET /", "/index.html")
	answers{
		"/guilds/templates/bans": "/guilds/templates/{code} code=bans",
		"/guilds/7/bans":         "/guilds/{id}/bans id=7",
		"/index.html":            "/index.html",
	}.check(t, r)
	wantPanic(t, func() { addRoutes(r, "/guilds/{other}/bans") }, "the same requests")
}

func TestNilIsRefused(t *testing.T) {
	r := New()
	wantPanic(t, func() { r.Handle("/", nil) }, "nil handler")
	wantPanic(t, func() { r.HandleFunc("/", nil) }, "nil handler")
	wantPanic(t, func() { r.Route("/", nil) }, "nil handler")
	wantPanic(t, func() { r.Mount("/", nil) }, "nil handler")
	wantPanic(t, func() { r.Use(nil) }, "nil middleware")
	wantPanic(t, func() { r.Use(func(http.Handler) http.Handler { return nil }) }, "nil handler")
	answers{"/": "404"}.check(t, r)
}

func status(code int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
}

func TestCustomRefusals(t *testing.T) {
	r := &Router{NotFound: status(410), MethodNotAllowed: status(501), Options: status(204)}
	addRoutes(r, "GET /a", "OPTIONS /b")
	answers{
		"/c": "410", "OPTIONS /c": "410", "OPTIONS /b": "OPTIONS /b",
		"PUT /a": "501 GET, HEAD, OPTIONS", "OPTIONS /a": "204 GET, HEAD, OPTIONS",
	}.check(t, r)
}

func TestHandlerReturnsWhatWouldServe(t *testing.T) {
	r, inner := routerOf("/u/{id}"), New()
	r.Handle("/plain", inner)
	if h, pattern := r.Handler(httptest.NewRequest("GET", "/plain", nil)); h != http.Handler(inner) || pattern != "/plain" {
		t.Errorf("got %T and %q", h, pattern)
	}
	h, _ := r.Handler(httptest.NewRequest("GET", "/u/7", nil))
	answers{"/u/7": " id=7"}.check(t, h)
}

func TestParamsOutliveTheRequest(t *testing.T) {
	r, release, read := New(), make(chan struct{}), make(chan string)
	slow := func(_ http.ResponseWriter, _ *http.Request, p Params) { <-release; read <- p.Get("id") }
	timeout := func(h http.Handler) http.Handler { return http.TimeoutHandler(h, time.Millisecond, "") }
	r.Route("/outside/{id}", slow)
	r.With(timeout).Route("/inside/{id}", slow)
	for _, id := range []string{"alice", "bob"} {
		answer(timeout(r), "/outside/"+id)
		answer(r, "/inside/"+id)
	}
	close(release)
	got := map[string]int{}
	for range 4 {
		got[<-read]++
	}
	if !maps.Equal(got, map[string]int{"alice": 2, "bob": 2}) {
		t.Errorf("handlers read %v", got)
	}
}

func TestValuesOfAnyNumberAndLength(t *testing.T) {
	for _, count := range []int{1, 7, 33, 34, 35, 36, 37, 300} {
		for _, size := range []int{1, 7, 8, 9, 17, 36, 256, 5000, 65533, 65534, 65535} {
			if count*size > 2<<20 {
				continue
			}
			var pattern, path, values string
			for i := range count {
				name, value := fmt.Sprint(strings.Repeat("n", 1+i*3%40), i), strings.Repeat(string(rune('a'+i%26)), size)
				pattern, path, values = pattern+"/{"+name+"}", path+"/"+value, values+" "+name+"="+value
			}
			r := routerOf(pattern, pattern+"/{rest...}")
			plain, _ := echo("PUT " + pattern)
			r.Handle("PUT "+pattern, plain)
			addRoutes(r.With(pass), "POST "+pattern)
			escaped := strings.ReplaceAll(path, "a", "a%2F")
			answers{
				path:           pattern + values,
				escaped:        pattern + strings.ReplaceAll(values, "a", "a/"),
				"POST " + path: "POST " + pattern + values,
				"PUT " + path:  "PUT " + pattern + values,
				path + "/x/y":  pattern + "/{rest...}" + values + " rest=x/y",
			}.check(t, r)
		}
	}
}

func TestNamesAndPathsThatDifferInOneByte(t *testing.T) {
	for size := 1; size <= 40; size++ {
		for at := range size {
			a := strings.Repeat("a", size)
			b := a[:at] + "b" + a[at+1:]
			both := "/both/{" + a + "}/{" + b + "}"
			r := routerOf(both, "/"+a, "/"+b, "/only/"+a)
			r.Route("/one/{"+a+"}", func(w http.ResponseWriter, _ *http.Request, p Params) { fmt.Fprint(w, p.Get(a), p.Get(b)) })
			addRoutes(r, "/only/{x}")
			answers{
				"/both/1/2": both + " " + a + "=1 " + b + "=2", "/one/1": "1",
				"/" + a: "/" + a, "/" + b: "/" + b, "/only/" + b: "/only/{x} x=" + b,
			}.check(t, r)
		}
	}
}

func TestRoutesWithACommonStart(t *testing.T) {
	for _, start := range []string{"/a", "/api/v1", "/a/b/c/d", "/a/b/c/d/e", "/seventh", "/eighteen"} {
		r := &Router{LeftmostLiteral: true}
		addRoutes(r, start, start+"/{x}", start+"/{x}/{rest...}", "/{first}/other/{y}/z/z/z/z/z")
		r.NotFound = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "none") })
		answers{
			start: start, start + "/1": start + "/{x} x=1", start + "/1/2/3": start + "/{x}/{rest...} x=1 rest=2/3",
			start + "/": "none", start + "x": "none", start[:len(start)-1]: "none",
			"/b/other/1/z/z/z/z/z": "/{first}/other/{y}/z/z/z/z/z first=b y=1",
		}.check(t, r)
	}
}

func TestRoutesCanBeAddedWhileServing(t *testing.T) {
	r := routerOf("/old/{id}")
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for i := range 200 {
				path := fmt.Sprintf("/w%d/%d", worker, i)
				addRoutes(r, path)
				if i%50 == 0 {
					r.Use(pass)
				}
				answers{path: path, "/old/1": "/old/{id} id=1"}.check(t, r)
			}
		}()
	}
	wg.Wait()
}

func FuzzRedirectsStayOnTheSite(f *testing.F) {
	for _, path := range []string{"//other.example/", `/\other.example`, "/\t/other.example", "/m/x//a", "http://other.example", "/%2f/x"} {
		f.Add("GET", path, "")
		f.Add("CONNECT", path, path)
	}
	r := routerOf("/{a}/", "/{a}/{b:[a-z.]+}.x/{$}")
	r.Mount("/m/{tenant}", routerOf("/{a}/"))
	f.Fuzz(func(t *testing.T, method, path, rawPath string) {
		w := httptest.NewRecorder()
		r.ServeHTTP(w, &http.Request{Method: method, URL: &url.URL{Path: path, RawPath: rawPath}})
		to := w.Header().Get("Location")
		if to != "" && (to[0] != '/' || strings.HasPrefix(to, "//") || strings.ContainsAny(to, "\\\t\r\n ")) {
			t.Errorf("redirect to %q", to)
		}
	})
}
