// Package interop holds the tests that run real clients against the server: the
// agent, pyroscope-go and net/http/pprof. It is a module so that whet requires none of them.
package interop
