package main

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
)

func mustAPI(tb testing.TB) *router {
	tb.Helper()
	api, err := newAPI()
	if err != nil {
		tb.Fatal(err)
	}
	return api
}

func TestRequestsReachTheirRoute(t *testing.T) {
	const notFound = "404 page not found\n"
	api := mustAPI(t)
	for path, want := range map[string]string{
		"/":                     "/\n",
		"/users//":              "/users\n",
		"/users/me":             "/users/me\n",
		"/users/ada":            "/users/{name}\nname=ada\n",
		"/users/ada/orders/42":  "/users/{name}/orders/{id:[0-9]+}\nname=ada\nid=42\n",
		"/users/me/orders/7":    "/users/{name}/orders/{id:[0-9]+}\nname=me\nid=7\n",
		"/users/ada/orders/42b": notFound,
		"/users/ada/orders":     notFound,
		"/teams":                notFound,
	} {
		w := httptest.NewRecorder()
		api.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		if got := w.Body.String(); got != want {
			t.Errorf("GET %s = %q, want %q", path, got, want)
		}
	}
}

func TestSplitPathDropsEmptyParts(t *testing.T) {
	for path, want := range map[string][]string{
		"":         nil,
		"///":      nil,
		"a":        {"a"},
		"/a//b/c/": {"a", "b", "c"},
	} {
		if got := splitPath(path); !reflect.DeepEqual(got, want) {
			t.Errorf("splitPath(%q) = %#v, want %#v", path, got, want)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for pattern, want := range map[string]string{
		"/users/{name}/": "already registered",
		"/teams/{id":     "neither {name} nor",
		"/teams/{}":      "neither {name} nor",
		"/teams/{id:[}":  "missing closing ]",
	} {
		err := mustAPI(t).handle(pattern, describe(pattern))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("handle(%q) = %v, want an error with %q", pattern, err, want)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	api := mustAPI(b)
	for _, route := range []struct{ name, path string }{
		{"static", "/api/v1/status/storage/disks"},
		{"param", "/users/ada"},
		{"regexp", "/users/ada/orders/42"},
	} {
		b.Run(route.name, func(b *testing.B) {
			for i := 0; i < b.N; i++ {
				if h, _ := api.lookup(route.path); h == nil {
					b.Fatalf("no route for %s", route.path)
				}
			}
		})
	}
}

func BenchmarkSplitPath(b *testing.B) {
	for b.Loop() {
		splitPath("/api/v1/teams/blue/users/ada/orders/42/items/7")
	}
}
