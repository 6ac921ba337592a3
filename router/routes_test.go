package router

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestRoutesAreListedInOrder(t *testing.T) {
	r, child := routerOf("GET example.com/b/{id}"), New()
	r.Group("/a").Mount("/m", child)
	want := []Route{
		{Pattern: "GET example.com/b/{id}", Method: "GET", Host: "example.com", Path: "/b/{id}"},
		{Pattern: "/a/m/", Path: "/a/m/", Mounted: child},
	}
	if got := r.Routes(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLookupLeavesTheRequestAlone(t *testing.T) {
	r, req := routerOf("GET /u/{id}", "/dir/"), httptest.NewRequest("HEAD", "/u/7", nil)
	route, p, ok := r.Lookup(req)
	if !ok || route.Pattern != "GET /u/{id}" || p.Get("id") != "7" || req.Pattern != "" || req.PathValue("id") != "" {
		t.Errorf("got %v, %q, %v; the request's pattern is %q", route, p.Get("id"), ok, req.Pattern)
	}
	for _, path := range []string{"/u/7", "/dir", "/absent"} {
		if _, p, ok := r.Lookup(httptest.NewRequest("PUT", path, nil)); ok || p.Get("id") != "" {
			t.Errorf("found PUT %s", path)
		}
	}
}

func TestURL(t *testing.T) {
	r := routerOf("GET /u/{id}", "/n/{id:[0-9]+}:run", "/f/{path...}", "h/a%20b/{$}", "/{all...}")
	for _, c := range []struct{ call, want string }{
		{"GET /u/{id},id,a/b c?%", "/u/a%2Fb%20c%3F%25"},
		{"/n/{id:[0-9]+}:run,id,7", "/n/7:run"},
		{"/f/{path...},path,a b/%2F/", "/f/a%20b/%252F/"},
		{"/f/{path...},path,", "/f/"},
		{"h/a%20b/{$}", "/a%20b/"},
		{`/{all...},all,\other.example`, "/%5Cother.example"},
		{"/{all...},all,/other.example", "would lead elsewhere"},
		{"/f/{path...},path,a/../b", "would lead elsewhere"},
		{"GET /u/{id},id,..", "would lead elsewhere"},
		{"GET /u/{id},id,", "no request can"},
		{"/n/{id:[0-9]+}:run,id,x", "no request can"},
		{"GET /u/{id}", `no value for "id"`},
		{"GET /u/{id},id", "in pairs"},
		{"GET /u/{id},id,1,id,2", "two values"},
		{"GET /u/{id},name,1", "no wildcard is named"},
		{"/u/{id},id,1", "no route has"},
	} {
		args := strings.Split(c.call, ",")
		got, err := r.URL(args[0], args[1:]...)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v; want %q", c.call, got, err, c.want)
		}
	}
}

func FuzzURLLeadsBackToItsValues(f *testing.F) {
	f.Add("a/b", "é ?", "x/%2F/")
	f.Add("%2e", ".", "")
	const pattern = "/{a}/{b}.x/{c...}"
	r := routerOf(pattern)
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if path, err := r.URL(pattern, "a", a, "b", b, "c", c); err == nil {
			answers{path: pattern + " a=" + a + " b=" + b + " c=" + c}.check(t, r)
		}
	})
}
