package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/whet/whet/internal/profile/prof/proftest"
)

// writeprofile FILE TYPES DURATION SAMPLE... writes a profile as proftest.Encode does.
func profileWriter(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		duration, err := time.ParseDuration(args[2])
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), proftest.Encode(t, args[1], duration, args[3:]...), 0o600))
	}
}

// servefiles serves the script's folder, and sets FILES to its host and port.
func serveFiles(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.FileServer(http.Dir(ts.MkAbs("."))))
	ts.Defer(server.Close)
	ts.Setenv("FILES", server.Listener.Addr().String())
}
