package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestEchoedCredentialsAreHidden(t *testing.T) {
	req := request(t, "ghp_user:pw@localhost/?sig=c2ln%2Bbm%3D&key=k1&page=1")
	req.Header = Header{{"cookie", `a=1; sid="sesame"; b=2`}, {"X-Api-Key", "abc"}, {"X-Other", `open\sesame2`}}
	for _, secret := range []string{"ghp_user", "pw", basicToken(req.URL.User), "c2ln%2Bbm%3D", "c2ln+bm=", "k1", "sesame", "abc", `open\sesame2`, `open\\sesame2`} {
		if got := req.scrub("bad " + secret + "."); got != "bad xxxxx." {
			t.Errorf("%s: got %q", secret, got)
		}
	}
	const harmless = "dial tcp 127.0.0.1:2: abcd is not page 1"
	if got := req.scrub(harmless); got != harmless {
		t.Errorf("got %q", got)
	}
}

func TestTheVariantTellsRequestsApartButNotByTheirCredentials(t *testing.T) {
	variant := func(address string, bodies ...string) string { return request(t, address, bodies...).variant() }
	first := variant("me:a@h/?page=1&X-Amz-Date=1&token=a")
	if first != variant("me:b@h/?page=1&X-Amz-Date=2&token=b") || first == variant("h/?page=2") || first == variant("h/?page=1", "body") {
		t.Errorf("%s follows the wrong parts", first)
	}
}

func TestCredentialsReachOnlyTheServerThatTheyAreFor(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a redirect was followed, with %v", r.Header) }))
	defer elsewhere.Close()
	redirect := http.RedirectHandler(elsewhere.URL+"/?again=profiler-secret", http.StatusTemporaryRedirect)
	target := httptest.NewServer(redirect)
	defer target.Close()
	req := request(t, strings.Replace(target.URL, "//", "//me:target-secret@", 1)+"?key=target-secret")
	req.Header = Header{{"X-Key", "target-secret"}}
	sendSix(t, req)

	echo := func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if said := fmt.Sprint(r.URL, password, r.Header); strings.Contains(said, "target-secret") {
			t.Errorf("the profiler got %s", said)
		}
		http.Error(w, "no "+r.URL.String()+" for "+password, http.StatusForbidden)
	}
	for want, handler := range map[string]http.Handler{"another server": redirect, "403": http.HandlerFunc(echo)} {
		profiler := httptest.NewServer(handler)
		_, err := Run(t.Context(), req, Options{Pprof: strings.Replace(profiler.URL, "//", "//me:profiler-secret@", 1) + "?sig=profiler-secret"})
		if profiler.Close(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
