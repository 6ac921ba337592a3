package prof

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestNamesHoldNoSecretOfAURL(t *testing.T) {
	for src, want := range map[string]string{
		"https://h/cpu.pprof?X-Amz-Expires=60&X-Amz-Signature=abc": "https://h/cpu.pprof",
		"https://h/cpu.pprof?service=s3&version=abc#abc":           "https://h/cpu.pprof",
		"https://token@h/debug/pprof/heap?key=abc&seconds=5":       "https://h/debug/pprof/heap?seconds=5",
		"https://h/debug/pprof/heap?seconds=5;key=abc":             "https://h/debug/pprof/heap",
		"http://u:p@h/?service=a+b&sig=abc&version=4&focus=f":      "http://h/?service=a+b&version=4&focus=f",
		"http://h/%zz?sig=abc":                                     "http://h/%zz",
		"http://u:p?p@h/x":                                         "http://",
		"h.example/cpu.pprof?sig=abc":                              "h.example/cpu.pprof",
		"u:p@h/cpu.pprof":                                          "h/cpu.pprof",
		"mod@v1/cpu-?.pprof":                                       "mod@v1/cpu-?.pprof",
	} {
		if got := Name(src); got != want {
			t.Errorf("Name(%s) = %s, want %s", src, got, want)
		}
	}
}

func TestAReplyThatQuotesASignatureIsShownWithoutIt(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.RequestURI+" has expired: "+r.FormValue("sig"), http.StatusForbidden)
	}))
	defer server.Close()
	_, err := Open(t.Context(), server.URL+"/cpu.pprof?sig=c2lnbmF0dXJl%3D", nil)
	if err == nil || strings.Contains(err.Error(), "c2ln") || !strings.Contains(err.Error(), "has expired") {
		t.Errorf("got %v", err)
	}
}
