package router

import (
	"encoding/binary"
	"net/http"
	"strconv"
	"strings"
)

// rank returns a key that orders the patterns that match one request: the
// lowest wins. It weighs the host, each segment from the left, then the method.
// Among patterns that ServeMux accepts together, that is the most specific.
func (p *pattern) rank() string {
	key := []byte{flag(p.host == "")}
	for _, seg := range p.segments {
		key = append(key, byte(seg.kind), flag(seg.constraint == nil))
		if c := seg.constraint; c != nil {
			key = binary.BigEndian.AppendUint32(key, ^uint32(len(c.suffix)))
			key = append(key, flag(c.expr == ""))
		}
	}
	return string(append(key, methodBreadth(p.method)))
}

// shape returns a key that two patterns share if they differ only in spelling
// and in the names of their wildcards.
func (p *pattern) shape() string {
	key := []byte(p.method + " " + p.host + "/")
	text := func(s string) { key = append(binary.AppendUvarint(key, uint64(len(s))), s...) }
	for _, seg := range p.segments {
		key = append(key, byte(seg.kind), flag(seg.constraint == nil))
		if seg.kind == literal {
			text(seg.text)
		} else if c := seg.constraint; c != nil {
			text(c.expr)
			text(c.suffix)
		}
	}
	return string(key)
}

func flag(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// methodBreadth orders the methods of patterns that share a request.
func methodBreadth(method string) byte {
	switch method {
	case "":
		return 2
	case http.MethodGet: // and HEAD
		return 1
	}
	return 0
}

// serves reports whether the pattern takes requests with this method.
func (p *pattern) serves(method string) bool {
	return p.method == method || p.method == "" || p.method == http.MethodGet && method == http.MethodHead
}

// broaderSomewhere reports whether p matches a request that q does not, given
// that they share one, and that neither is constrained.
func (p *pattern) broaderSomewhere(q *pattern) bool {
	for i := range min(len(p.segments), len(q.segments)) {
		if p.segments[i].kind > q.segments[i].kind {
			return true
		}
	}
	return methodBreadth(p.method) > methodBreadth(q.method)
}

// sharedRequest describes a request that p and q both match, given that one exists.
func (p *pattern) sharedRequest(q *pattern) string {
	if len(p.segments) < len(q.segments) {
		p, q = q, p
	}
	method := p.method
	if methodBreadth(q.method) < methodBreadth(method) {
		method = q.method
	}
	var path strings.Builder
	for i, seg := range p.segments {
		if i < len(q.segments) && q.segments[i].kind < seg.kind {
			seg = q.segments[i]
		}
		path.WriteString("/" + escapeLiteral(seg.text))
	}
	return strconv.Quote(strings.TrimSpace(method + " " + p.host + path.String()))
}

// beats reports whether rt takes a request from the winner so far, which may be
// nil, if both match its path. Equals must come in order of registration.
func (rt *route) beats(winner *route, method string) bool {
	return rt.serves(method) && (winner == nil || rt.order < winner.order)
}
