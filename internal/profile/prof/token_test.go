package prof

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

// listen returns a server that refuses all but redirects, and the headers of each
// request that it refuses.
func listen(t *testing.T) (string, <-chan http.Header) {
	got := make(chan http.Header, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if next := r.FormValue("next"); next != "" {
			http.Redirect(w, r, next, http.StatusFound)
			return
		}
		got <- r.Header
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(server.Close)
	return server.URL, got
}

func TestTheReadTokenGoesOnlyToAQueryOfItsServer(t *testing.T) {
	const query = "/?service=shop"
	t.Setenv("WHET_READ_TOKEN", "secret\n")
	own, atOwn := listen(t)
	other, atOther := listen(t)
	then := func(next string) string { return "&next=" + url.QueryEscape(next) }
	for _, c := range []struct {
		server, src string
		sent        bool
	}{
		{own, own + query, true},
		{strings.TrimPrefix(own, "http://127.0.0.1"), own + query, true},
		{own + "/whet/", own + "/whet/api/v1/top?service=shop", true},
		{own, own + query + then(query), true},
		{"", own + query, false},
		{own, own + "/debug/pprof/heap?service=shop", false},
		{own, other + query, false},
		{strings.Replace(own, "http", "https", 1), own + query, false},
		{own + "/whet", own + "/whetstone" + query, false},
		{own, own + query + then(other+query), false},
		{own, own + query + then(other+query+then(own+query)), false},
	} {
		t.Setenv("WHET_SERVER", c.server)
		_, _ = Open(t.Context(), c.src, nil)
		var header http.Header
		select {
		case header = <-atOwn:
		case header = <-atOther:
		}
		if sent := header.Get("Authorization") == "Bearer secret"; sent != c.sent || header.Get("Referer") != "" {
			t.Errorf("with the server %q, %s ended with the headers %v", c.server, c.src, header)
		}
	}
}

func TestARefusalSaysWhyTheTokenWasWithheld(t *testing.T) {
	t.Setenv("WHET_READ_TOKEN", "secret")
	t.Setenv("WHET_SERVER", "")
	server, _ := listen(t)
	if _, err := Open(t.Context(), server+"/?service=shop", nil); err == nil || !strings.Contains(err.Error(), "set WHET_SERVER="+server) {
		t.Errorf("got %v", err)
	}
}
