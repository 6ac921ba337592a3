// Package stack is the harness: it hands requests to a router as its HTTP server
// would, with or without the server.
package stack

import (
	"net"
	"net/http"
)

// A Stack is a router on net/http or on fasthttp.
type Stack interface {
	// Player returns a player that starts at the tape's first request.
	Player(Tape) Player
	// Ask answers one request, whose target is parsed as the server parses it.
	Ask(method, target string) (Answer, error)
	// Serve serves connections until the listener is closed.
	Serve(net.Listener) error
}

// A Player goes round a tape, each call from where the last one
// stopped. It is for one goroutine.
type Player interface {
	// Fresh serves the next n requests, each with nothing left of the one before.
	Fresh(n int)
	// Repeat serves the latest request n more times, and resets nothing.
	Repeat(n int)
	// Status returns that of the latest response.
	Status() int
}

// An Answer is a response without its body.
type Answer struct {
	Status int
	Header http.Header
}

// Wire returns a request as a client sends it.
func Wire(method, target string) string {
	return method + " " + target + " HTTP/1.1\r\nHost: " + host + "\r\nContent-Length: 0\r\n\r\n"
}

const host = "localhost"
