package router

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// A rig has the same patterns in a ServeMux and in a router of each kind, to
// reach every way in which a request can be matched.
type rig struct {
	mux                             http.ServeMux
	plain, params, wrapped, indexed Router
	patterns                        []string
}

func newRig(t *testing.T) *rig {
	g := &rig{}
	if strings.HasPrefix(answer(&g.mux, "//"), "301") {
		t.Skip("ServeMux redirects with 307 only from Go 1.26")
	}
	g.wrapped.Use(pass)
	g.indexed.table.debt.Store(math.MaxInt64) // never builds an automaton
	return g
}

func pass(next http.Handler) http.Handler { return http.HandlerFunc(next.ServeHTTP) }

func panics(f func()) (message string) {
	defer func() {
		if p := recover(); p != nil {
			message = fmt.Sprint(p)
		}
	}()
	f()
	return ""
}

var (
	wildcardName = regexp.MustCompile(`\{([^{}:.$]+)`)
	extension    = regexp.MustCompile(`\{[^/]*:|\}[^/]`)
	oddEscape    = regexp.MustCompile(`%|[^\w/.~-]`)
)

// echo returns handlers of both kinds that write the pattern and its values.
func echo(pattern string) (http.HandlerFunc, func(http.ResponseWriter, *http.Request, Params)) {
	names := wildcardName.FindAllStringSubmatch(pattern, -1)
	write := func(w http.ResponseWriter, get func(string) string) {
		fmt.Fprint(w, pattern)
		for _, name := range names {
			fmt.Fprintf(w, " %s=%s", name[1], get(name[1]))
		}
		fmt.Fprint(w, get("absent"), get(""))
	}
	return func(w http.ResponseWriter, req *http.Request) { write(w, req.PathValue) },
		func(w http.ResponseWriter, _ *http.Request, p Params) { write(w, p.Get) }
}

func (g *rig) register(t *testing.T, pattern string) {
	t.Helper()
	if extension.MatchString(pattern) || strings.Contains(pattern, "//") || strings.Contains(pattern, "{absent") {
		return // see "Differences from ServeMux" in the manual
	}
	plain, params := echo(pattern)
	want := panics(func() { g.mux.Handle(pattern, plain) })
	for _, got := range []string{
		panics(func() { g.plain.Handle(pattern, plain) }),
		panics(func() { g.params.Route(pattern, params) }),
		panics(func() { g.wrapped.With(pass).Route(pattern, params) }),
		panics(func() { g.indexed.Route(pattern, params) }),
	} {
		if (got == "") != (want == "") || got != "" && !strings.HasPrefix(got, "router: ") {
			t.Fatalf("%q after %q:\npanic %q\nServeMux's %q", pattern, g.patterns, got, want)
		}
	}
	if want == "" {
		g.patterns = append(g.patterns, pattern)
	}
}

type muxLike interface {
	http.Handler
	Handler(*http.Request) (http.Handler, string)
}

// observe returns all that a client and a middleware can see of a request's fate.
func observe(m muxLike, method, host string, u url.URL) string {
	req := &http.Request{Method: method, Host: host, URL: &u, RequestURI: u.RequestURI(), ProtoMajor: 1, ProtoMinor: 1}
	_, found := m.Handler(req)
	w := httptest.NewRecorder()
	m.ServeHTTP(w, req)
	if w.Code/100 == 3 && oddEscape.MatchString(u.EscapedPath()) {
		w.Header().Del("Location") // ServeMux's escaping depends on its version
		w.Body.Reset()
	}
	return fmt.Sprintf("%d %v %q pattern %q found %q", w.Code, w.Header(), w.Body, req.Pattern, found)
}

func (g *rig) request(t *testing.T, method, host string, u url.URL) {
	t.Helper()
	if path := u.EscapedPath(); method == http.MethodConnect && path != "" && (path[0] != '/' || strings.Contains(path, "//") || cleanPath(u.Path) == "/") {
		return // an empty segment, which ServeMux takes for a wildcard's value
	}
	want := observe(&g.mux, method, host, u)
	for name, r := range map[string]*Router{"plain": &g.plain, "params": &g.params, "wrapped": &g.wrapped, "indexed": &g.indexed} {
		if got := observe(r, method, host, u); got != want {
			t.Fatalf("%s router with %q\n%s %s %q (%q)\n got %s\nwant %s", name, g.patterns, method, host, u.Path, u.RawPath, got, want)
		}
	}
}

func pick(rng *rand.Rand, from ...string) string { return from[rng.IntN(len(from))] }

func randomLiteral(rng *rand.Rand) string {
	if rng.IntN(4) > 0 {
		return pick(rng, "a", "b")
	}
	return pick(rng, "1234567", "12345678", "123456789", "12345678abcdefgh", "12345678abcdefghi", "12345678Xbcdefghi",
		"%61", "a%2Fb", "%2F", "%2e", "%2E%2e", ".", "..", ".a", "...", "a%20b", "%25", "%2525", "é", "%00", "a:b", "*", `\`)
}

func randomPattern(rng *rand.Rand) string {
	pattern := pick(rng, "", "", "GET ", "GET ", "GET\t ", "HEAD ", "POST ", "CONNECT ", pick(rng, "PURGE ", "PUT ", "PATCH ", "DELETE ", "OPTIONS ")) + pick(rng, "", "", "", "", "h", "h:80")
	for i := range rng.IntN(4) {
		pattern += "/" + pick(rng, randomLiteral(rng), randomLiteral(rng), fmt.Sprintf("{p%d}", i))
	}
	return pattern + pick(rng, "", "", "", "", "/", "/{$}", "/{rest...}", pick(rng, "/{p0}", "/{", "/{}", "/{1}", "/x{y}", "/{$}/a", "/{r...}/a", "/a b", "/%zz", "/}"))
}

func TestBehavesAsServeMux(t *testing.T) {
	for seed := range uint64(400) {
		rng, g := rand.New(rand.NewPCG(seed, 0)), newRig(t)
		for range 1 + rng.IntN(25) {
			g.register(t, randomPattern(rng))
		}
		for range 60 {
			target := ""
			for range rng.IntN(5) {
				target += "/" + pick(rng, randomLiteral(rng), randomLiteral(rng), randomLiteral(rng), pick(rng, "", "c"))
			}
			u, err := url.Parse("http://" + pick(rng, "h", "h:80", "x") + target + pick(rng, "", "", "/", "?q=1"))
			if err != nil {
				t.Fatal(err)
			}
			method := pick(rng, "GET", "GET", "HEAD", "POST", "CONNECT", "PURGE", "OPTIONS", "PUT", "PATCH", "DELETE", "")
			g.request(t, method, pick(rng, "h", "h:80", "x", ""), *u)
		}
	}
}

func TestAcceptsTheSameTextAsServeMux(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 10_000 {
		pattern := ""
		for range rng.IntN(7) {
			pattern += pick(rng, "/", "/", "/", "/{", "{", "}", "}", "a", "é", "1", "$", ".", "...", " ", "\t", "%", "[", "]", `\`, "GET ", "CONNECT ")
		}
		newRig(t).register(t, pattern)
	}
}

func FuzzBehavesAsServeMux(f *testing.F) {
	f.Add("GET /a/{x}\n/a/b/\nh/{r...}", "HEAD", "h:1", "/a/b", "")
	f.Add("/{a}/{$}\nPOST /a%2Fb", "POST", "", "/a/b", "/a%2Fb")
	f.Add("CONNECT /\n/x/", "CONNECT", "h", "", "")
	f.Add("CONNECT /", "CONNECT", "h", "", "/stale%2F")
	f.Add("/", "OPTIONS", "h", "*", "")
	f.Add("/{a}/abcdefghijklmnopq/{b}", "GET", "[::1]:80", "/../x/abcdefghijklmnopq/%", "/stale%2F")
	f.Fuzz(func(t *testing.T, patterns, method, host, path, rawPath string) {
		g := newRig(t)
		for _, pattern := range strings.Split(patterns, "\n") {
			g.register(t, pattern)
		}
		g.request(t, method, host, url.URL{Path: path, RawPath: rawPath})
	})
}
