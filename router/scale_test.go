package router

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
)

const manyRoutes = 10_000

// A shape is a hard kind of table: it gives route i, and a request that it wins.
type shape struct {
	name      string
	ambiguous bool
	route     func(i int) (pattern, request string)
}

func formats(pattern, request string) func(int) (string, string) {
	return func(i int) (string, string) { return fmt.Sprintf(pattern, i), fmt.Sprintf(request, i) }
}

// scattered has a wildcard or "a" at each of 14 positions, by the bits of i.
func scattered(i int) (pattern, request string) {
	for bit := range 14 {
		if i>>bit&1 == 1 {
			pattern, request = pattern+fmt.Sprintf("/{p%d}", bit), request+"/b"
		} else {
			pattern, request = pattern+"/a", request+"/a"
		}
	}
	return pattern, request
}

func alternate(even, odd func(int) (string, string)) func(int) (string, string) {
	return func(i int) (string, string) { return []func(int) (string, string){even, odd}[i%2](i) }
}

func shapes() []shape {
	prefix := strings.Repeat("/prefix", 50)
	return []shape{
		{"wide", false, formats("GET /r%d/{id}", "/r%d/1")},
		{"middle", false, formats("/a-long-start-%05d-and-a-long-end", "/a-long-start-%05d-and-a-long-end")},
		{"shared-prefix", false, formats(prefix+"/%d", prefix+"/%d")},
		{"deep", false, formats("/%d"+prefix, "/%d"+prefix)},
		{"long-literals", false, formats("/%d"+strings.Repeat("x", 1000), "/%d"+strings.Repeat("x", 1000))},
		{"methods", false, formats("M%d /a/{id}", "M%d /a/1")},
		{"hosts", false, formats("h%d.example/a/{id}", "http://h%d.example/a/1")},
		{"deep-hosts", false, formats("h%d.example"+prefix[:140], "http://h%d.example"+prefix[:140])},
		{"regexp-and-suffixes", false, formats(`/{id:\pL+-\d+}:v%d`, "/a-1:v%d")},
		{"regexps", false, formats("/{id:r%d-[a-z]+}", "/r%d-x")},
		{"suffixes", false, formats("/{id}:v%d", "/1:v%d")},
		{"crossed", false, alternate(formats("/a%d/{x}/0", "/a%d/x/0"), formats("/{x}/b%d/1", "/x/b%d/1"))},
		{"regexps-and-literals", false, alternate(formats("/l%d", "/l%d"), formats("/{id:r%d}", "/r%d"))},
		{"scattered-ambiguous", true, scattered},
		{"scattered", false, func(i int) (string, string) {
			pattern, request := scattered(i)
			return fmt.Sprint(pattern, "/", i), fmt.Sprint(request, "/", i)
		}},
	}
}

func ignore(http.ResponseWriter, *http.Request, Params) {}

func newRequest(request string) *http.Request {
	if method, target, found := strings.Cut(request, " "); found {
		return httptest.NewRequest(method, target, nil)
	}
	return httptest.NewRequest(http.MethodGet, request, nil)
}

func heapInUse() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestHardTablesStayRightAndSmall(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			start, r := heapInUse(), &Router{LeftmostLiteral: s.ambiguous}
			for i := range manyRoutes {
				pattern, _ := s.route(i)
				r.Route(pattern, ignore)
			}
			for i := 0; i < manyRoutes; i += 97 {
				pattern, request := s.route(i)
				req := newRequest(request)
				if r.ServeHTTP(httptest.NewRecorder(), req); req.Pattern != pattern {
					t.Fatalf("%s matched %q, want %q", request, req.Pattern, pattern)
				}
			}
			if used := (heapInUse() - start) >> 20; used > 64 {
				t.Errorf("the table takes %d MiB", used)
			}
			runtime.KeepAlive(r)
		})
	}
}

func TestCompetingSuffixesDecodeASegmentOnce(t *testing.T) {
	r, req, w := New(), newRequest("/a%2Fb"), newDiscard()
	for i := range 1000 {
		r.Route(fmt.Sprint("/{id}:v", i), ignore)
	}
	if n := testing.AllocsPerRun(5, func() { r.ServeHTTP(w, req) }); n > 10 {
		t.Errorf("%v allocations", n)
	}
}

func TestEscapedPathsTakeNoLock(t *testing.T) {
	r := routerOf("/p/{id}/x", "/p/a.b/x", "/dir/{$}")
	answer(r, "/")
	r.table.mu.Lock()
	defer r.table.mu.Unlock()
	answers{"/p/a%2Fb/x": "/p/{id}/x id=a/b", "/p/a%2Eb/x": "/p/a.b/x", "/p/%2E/x": "/p/{id}/x id=."}.check(t, r)
}

func TestRequestsBetweenRegistrationsSeldomRebuild(t *testing.T) {
	r, builds := New(), 0
	for i := range 4000 {
		path := fmt.Sprint("/r", i)
		addRoutes(r, path)
		answers{path: path}.check(t, r)
		if r.table.snapshot.Load() != nil && i >= 1000 {
			builds++
		}
	}
	if builds > 6 {
		t.Errorf("%d builds while the table grew fourfold", builds)
	}
	for range 20_000 {
		r.table.current()
	}
	if r.table.direct.Load() == nil {
		t.Error("requests never got back to the automaton")
	}
}

// BenchmarkRegister times 10,000 routes and a request, or a request after each.
func BenchmarkRegister(b *testing.B) {
	for _, s := range shapes() {
		patterns := make([]string, manyRoutes)
		for i := range patterns {
			patterns[i], _ = s.route(i)
		}
		_, request := s.route(0)
		req, w := newRequest(request), newDiscard()
		for _, requests := range []int{1, manyRoutes} {
			b.Run(fmt.Sprintf("shape=%s/requests=%d", s.name, requests), func(b *testing.B) {
				for range b.N {
					r := &Router{LeftmostLiteral: s.ambiguous}
					for i, pattern := range patterns {
						if r.Route(pattern, ignore); i >= manyRoutes-requests {
							r.ServeHTTP(w, req)
						}
					}
				}
			})
		}
	}
}
