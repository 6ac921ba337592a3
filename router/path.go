package router

import (
	"net/url"
	"strings"
)

// A requestPath is a path in which every slash divides two segments. Nearly
// always that is URL.Path, which needs no decoding. If decoding would make a
// slash or a dot segment, it is escapedMark and the escaped path.
type requestPath string

const escapedMark = "%"

// pathOf returns the path of u, as it is and cleaned.
func pathOf(u *url.URL) (sent, clean requestPath) {
	if !strings.HasPrefix(u.Path, escapedMark) && (u.Path == "" || !hidesSlashOrDot(u.RawPath)) {
		return requestPath(u.Path), requestPath(cleanPath(u.Path))
	}
	sent = requestPath(escapedMark + u.EscapedPath())
	if text := cleanPath(sent.text()); text != sent.text() {
		return sent, requestPath(escapedMark + text)
	}
	return sent, sent
}

func hidesSlashOrDot(escaped string) bool {
	for i := 2; i < len(escaped); i++ {
		if c := escaped[i] | 0x20; escaped[i-2:i] == "%2" && (c == 'e' || c == 'f') { // in either case
			return true
		}
	}
	return false
}

func (p requestPath) escaped() bool     { return strings.HasPrefix(string(p), escapedMark) }
func (p requestPath) text() string      { return strings.TrimPrefix(string(p), escapedMark) }
func (p requestPath) endsInSlash() bool { return strings.HasSuffix(string(p), "/") }

// decode unescapes a part of p.
func (p requestPath) decode(part string) string {
	if p.escaped() {
		return unescape(part)
	}
	return part
}

// standIn takes the place of an odd segment. Only a wildcard matches it.
const standIn = "\x00"

// isOdd reports whether the automaton would misread an unescaped segment.
// It has no such literals.
func isOdd(text string) bool {
	return isDots(text) || strings.Contains(text, "/")
}

// withStandIns unescapes a clean path, but for its odd segments. The result
// matches the same routes, unless they have odd literals. It reports false for
// a segment that counts as a final slash.
func (p requestPath) withStandIns() (string, bool) {
	var path strings.Builder
	path.Grow(len(p))
	for rest := p.text(); rest != ""; {
		var text string
		text, rest = cutSegment(rest[1:])
		switch text = unescape(text); {
		case text == trailingSlash:
			return "", false
		case isOdd(text):
			text = standIn
		}
		path.WriteByte('/')
		path.WriteString(text)
	}
	return path.String(), true
}

// skipSegments returns what follows the nth slash of s.
func skipSegments(s string, n int) string {
	b, i := []byte(s), 0
	for ; i+8 <= len(b) && countSlashes(word(b[i:])) < n; i += 8 {
		n -= countSlashes(word(b[i:]))
	}
	for ; i < len(b) && n > 0; i++ {
		n -= int(flag(b[i] == '/'))
	}
	return s[i:]
}

// takes reports whether there is a route, and a path that it otherwise matches meets its constraints.
func (s *shortcut) takes(p requestPath) bool {
	return s.serve != nil && (s.constrained == nil || p.meets(s.constrained))
}

// meets is not inlined, or every request would make room for a checker.
//
//go:noinline
func (p requestPath) meets(rt *route) bool { return (&checker{path: p}).satisfies(rt) }
