package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/pprof"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

// loadTarget starts a server for the script, and sets TARGET to its address and
// CLOSED to one where nothing listens. /touch writes the file "touched".
func loadTarget(ts *testscript.TestScript, _ bool, _ []string) {
	touched := ts.MkAbs("touched")
	mux := http.NewServeMux()
	mux.HandleFunc("/ok", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/touch", func(http.ResponseWriter, *http.Request) { _ = os.WriteFile(touched, []byte("yes"), 0o666) })
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	server, closed := httptest.NewServer(mux), httptest.NewServer(mux)
	closed.Close()
	ts.Defer(server.Close)
	ts.Setenv("TARGET", server.Listener.Addr().String())
	ts.Setenv("CLOSED", closed.Listener.Addr().String())
}
