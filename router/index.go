package router

import (
	"math/bits"
	"net/http"
	"slices"
)

// An index holds the routes, as a set for each thing that a segment can
// be at each position. Intersecting the sets finds the routes that share a
// request with a pattern, or that match a path, at a cost of one pass over the
// segments and one word for 64 routes, whatever their shape.
//
// It finds conflicts, and it answers the requests that the automaton cannot.
type index struct {
	routes  []*route
	columns []column
	byHost  map[string]set // "" is any host

	// The routes that can be ambiguous are those with no constraint.
	plain         set
	plainByMethod map[string]set
}

// A column sorts the routes by their segment at one position.
type column struct {
	literals  map[string]set
	wildcards set
	catchAlls set
	fillers   set // wildcards, and literals that a wildcard matches
	all       set
	last      set // routes that end here
}

// A set is a sparse bitmap of positions in index.routes, in ascending order.
type set []chunk

type chunk struct {
	word int
	bits uint64
}

// with adds id, which is greater than any member.
func (s set) with(id int) set {
	if len(s) == 0 || s[len(s)-1].word != id/64 {
		s = append(s, chunk{word: id / 64})
	}
	s[len(s)-1].bits |= 1 << (id % 64)
	return s
}

// A bitmap is a dense set.
type bitmap []uint64

// addCommon adds to b what is both in within and in s.
func (b bitmap) addCommon(within bitmap, s set) {
	for _, c := range s {
		b[c.word] |= within[c.word] & c.bits
	}
}

func (x *index) add(rt *route) {
	id := len(x.routes)
	x.routes = append(x.routes, rt)
	x.byHost[rt.host] = x.byHost[rt.host].with(id)
	if !rt.constrained {
		x.plain = x.plain.with(id)
		x.plainByMethod[rt.method] = x.plainByMethod[rt.method].with(id)
	}
	for i, seg := range rt.segments {
		if i == len(x.columns) {
			x.columns = append(x.columns, column{literals: map[string]set{}})
		}
		x.columns[i].add(id, seg)
	}
	end := &x.columns[len(rt.segments)-1]
	end.last = end.last.with(id)
}

func (c *column) add(id int, seg segment) {
	c.all = c.all.with(id)
	switch seg.kind {
	case literal:
		c.literals[seg.text] = c.literals[seg.text].with(id)
		if fillsWildcard(seg.text) {
			c.fillers = c.fillers.with(id)
		}
	case wildcard:
		c.wildcards, c.fillers = c.wildcards.with(id), c.fillers.with(id)
	case catchAll:
		c.catchAlls = c.catchAlls.with(id)
	}
}

// overlapping visits, in order, a host's routes that share a path with segments if
// constraints are ignored. Only those in the sets count, unless among is nil.
func (x *index) overlapping(host string, segments []segment, among []set, visit func(*route)) {
	var stack [3 * 160]uint64 // enough for 10,240 routes
	n := (len(x.routes) + 63) / 64
	scratch := slices.Grow(stack[:0], 3*n)[:3*n]
	live, next, found := bitmap(scratch[:n]), bitmap(scratch[n:2*n]), bitmap(scratch[2*n:])
	for _, c := range x.byHost[host] {
		live[c.word] = c.bits
	}
	if among != nil {
		for _, s := range among {
			next.addCommon(live, s)
		}
		live, next = next, live
	}
	for i, seg := range segments[:min(len(segments), len(x.columns))] {
		c := &x.columns[i]
		found.addCommon(live, c.catchAlls)
		clear(next)
		switch seg.kind {
		case literal:
			next.addCommon(live, c.literals[seg.text])
			if fillsWildcard(seg.text) {
				next.addCommon(live, c.wildcards)
			}
		case wildcard:
			next.addCommon(live, c.fillers)
		case catchAll:
			found.addCommon(live, c.all)
		}
		live, next = next, live
		if i == len(segments)-1 {
			found.addCommon(live, c.last)
		}
	}
	for i, word := range found {
		for ; word != 0; word &= word - 1 {
			visit(x.routes[i*64+bits.TrailingZeros64(word)])
		}
	}
}

// ambiguousWith returns a route that shares a request with p while neither is
// the more specific, or nil.
func (x *index) ambiguousWith(p *pattern) (rival *route) {
	among := []set{x.plainByMethod[p.method], x.plainByMethod[""]}
	switch p.method {
	case "":
		among = []set{x.plain}
	case http.MethodGet:
		among = append(among, x.plainByMethod[http.MethodHead])
	case http.MethodHead:
		among = append(among, x.plainByMethod[http.MethodGet])
	}
	x.overlapping(p.host, p.segments, among, func(rt *route) {
		if rival == nil && p.broaderSomewhere(&rt.pattern) && rt.broaderSomewhere(p) {
			rival = rt
		}
	})
	return rival
}

// match is [table.match] for one host.
func (x *index) match(host string, path requestPath, visit visitor) {
	if x.byHost[host] == nil {
		return
	}
	segments := make([]segment, 0, 16)
	for rest := path.text(); rest != "" && len(segments) <= len(x.columns); {
		var text string
		if text, rest = cutSegment(rest[1:]); text == "" && rest == "" {
			text = trailingSlash
		}
		segments = append(segments, segment{text: path.decode(text)})
	}
	x.overlapping(host, segments, nil, func(rt *route) { visit(rt, false) })
	if !path.endsInSlash() {
		x.overlapping(host, append(segments, segment{text: trailingSlash}), nil, func(rt *route) { visit(rt, true) })
	}
}
