package stack

import (
	"strings"

	"github.com/whet/whet/routerbench/routes"
)

// A Tape is requests in the form that is cheapest to play. They lie in order in
// one string, so each is in the cache when its turn comes, as one is that a server
// has just read. It holds no pointers, whose scanning would be charged to the routers
// that allocate.
type Tape struct {
	text  string
	spans []span
}

// A span holds offsets into the text. A target that needs no escape is the path.
type span struct{ method, path, pathEnd, target, targetEnd uint32 }

// Record puts requests on a tape.
func Record(requests []routes.Request) Tape {
	var text strings.Builder
	add := func(s string) (start, end uint32) {
		text.WriteString(s)
		return uint32(text.Len() - len(s)), uint32(text.Len())
	}
	spans := make([]span, len(requests))
	for i, r := range requests {
		s := &spans[i]
		s.method, _ = add(r.Method)
		s.path, s.pathEnd = add(r.Path)
		if s.target, s.targetEnd = s.path, s.pathEnd; r.Target != r.Path {
			s.target, s.targetEnd = add(r.Target)
		}
	}
	return Tape{text.String(), spans}
}

// Len returns the number of requests.
func (t Tape) Len() int { return len(t.spans) }

// From returns the tape without its first n requests.
func (t Tape) From(n int) Tape { return Tape{t.text, t.spans[n:]} }

// At returns a request.
func (t *Tape) At(i int) (method, path, target string) {
	s := &t.spans[i]
	return t.text[s.method:s.path], t.text[s.path:s.pathEnd], t.text[s.target:s.targetEnd]
}

// A cursor goes round a tape.
type cursor struct {
	_ [128]byte // keeps parallel players off each other's cache lines
	Tape
	at int
}

func (c *cursor) advance() {
	if c.at++; c.at == len(c.spans) {
		c.at = 0
	}
}
