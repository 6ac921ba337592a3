package prof

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const password = "s3cret"

// serveProfiles returns the host and port of a server that acts like net/http/pprof.
func serveProfiles(t *testing.T) string {
	data := encode(t, smallProfile(), true)
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/profile", func(w http.ResponseWriter, r *http.Request) {
		if _, got, ok := r.BasicAuth(); ok && got != password {
			http.Error(w, "<html>Who are you?</html>", http.StatusUnauthorized)
		} else if r.FormValue("seconds") != "5" {
			http.Error(w, "profiler \x7fin use", http.StatusInternalServerError)
		} else {
			_, _ = w.Write(data)
		}
	})
	mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<html><body>Sign in</body></html>")
	})
	mux.HandleFunc("/abort", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func writeFile(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cpu.pprof")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOpenReadsEachKindOfSource(t *testing.T) {
	data := encode(t, smallProfile(), true)
	host := serveProfiles(t)
	for _, src := range []string{
		writeFile(t, data),
		"-",
		"http://" + host + "/debug/pprof/profile?seconds=5",
		"http://" + host + "/debug/pprof?seconds=5",
		"http://ada:" + password + "@" + host + "/debug/pprof/?seconds=5",
	} {
		p, err := Open(t.Context(), src, bytes.NewReader(data))
		if err != nil {
			t.Errorf("Open(%s): %v", src, err)
		} else if p.Duration() != 2*time.Second {
			t.Errorf("Open(%s) has duration %v, want 2s", src, p.Duration())
		}
	}
}

func TestOpenErrorsNameTheSourceButNoPassword(t *testing.T) {
	host := serveProfiles(t)
	given, shown := "ada:"+password+"@"+host, host
	empty, huge := writeFile(t, nil), writeFile(t, nil)
	if err := os.Truncate(huge, maxSize+1); err != nil {
		t.Fatal(err)
	}
	for src, want := range map[string]string{
		"-":                                "standard input: it is empty",
		empty:                              empty + ": it is empty",
		huge:                               huge + ": larger than the limit of 256 MiB",
		empty + ".gz":                      empty + ".gz: ",
		given + "/debug/pprof":             "start a URL with http://",
		"ftp://" + given:                   "ftp://" + shown + ": a URL must start with http://",
		"http://" + given + "/login":       "http://" + shown + "/login: an HTML page",
		"http://" + given + "/abort":       "http://" + shown + "/abort: ",
		"http://" + given + "/missing":     "serves net/http/pprof",
		"http://" + given + "/debug/pprof": "500 Internal Server Error: profiler ?in use",
		"http://ada:" + password + "2@" + host + "/debug/pprof": "replied 401 Unauthorized",
		"http://ada:" + password + "/%@" + host:                 "http://" + shown + ": not a valid URL",
	} {
		_, err := Open(t.Context(), src, strings.NewReader(""))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), password) {
			t.Errorf("Open(%s) = %v, want an error with %q and no password", src, err, want)
		}
	}
}

func TestOpenStopsWaitingWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	defer server.Close()
	stdin, silent := io.Pipe()
	defer silent.Close()

	for _, src := range []string{server.URL, "-"} {
		if _, err := Open(ctx, src, stdin); !errors.Is(err, context.Canceled) {
			t.Errorf("Open(%s) = %v, want %v", src, err, context.Canceled)
		}
	}
}
