package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"os"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

// loadTarget starts a server for the script, and sets TARGET to its address and
// CLOSED to one where nothing listens. /touch writes the file "touched", and /log
// adds a line on each request to the file "log". /picky fails its first seven.
func loadTarget(ts *testscript.TestScript, _ bool, _ []string) {
	touched, log := ts.MkAbs("touched"), ts.MkAbs("log")
	var picked atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("/ok", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/touch", func(http.ResponseWriter, *http.Request) { _ = os.WriteFile(touched, []byte("yes"), 0o666) })
	mux.HandleFunc("/log", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		before, _ := os.ReadFile(log)
		_ = os.WriteFile(log, fmt.Appendf(before, "%s %s %q\n", r.Method, r.Header["Content-Type"], body), 0o666)
	})
	mux.HandleFunc("/picky", func(w http.ResponseWriter, _ *http.Request) {
		if picked.Add(1) <= 7 {
			w.WriteHeader(http.StatusTeapot)
		}
	})
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	server, closed := httptest.NewServer(mux), httptest.NewServer(mux)
	closed.Close()
	ts.Defer(server.Close)
	ts.Setenv("TARGET", server.Listener.Addr().String())
	ts.Setenv("CLOSED", closed.Listener.Addr().String())
}
