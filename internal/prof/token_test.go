package prof

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTheReadTokenGoesOnlyToAServersQuery(t *testing.T) {
	t.Setenv("WHET_READ_TOKEN", "secret\n")
	got := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got <- r.Header.Get("Authorization") }))
	defer server.Close()
	for path, want := range map[string]string{"/api/v1/pprof?service=shop": "Bearer secret", "/debug/pprof/heap": ""} {
		_, _ = Open(t.Context(), server.URL+path, nil)
		if sent := <-got; sent != want {
			t.Errorf("%s got %q, want %q", path, sent, want)
		}
	}
}
