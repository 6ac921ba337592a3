package router

import (
	"math"
	"net/http"
)

// An automaton matches a path against one host's routes in a single pass, with
// no backtracking. It is immutable.
type automaton struct {
	start  state
	none   *ending // has no routes
	static staticTable
	stem   stem
}

// A stem is the segments, within one word, that every literal path starts with,
// such as "api/v1/". A walk takes them in one step.
type stem struct {
	text, mask  uint64
	state       *state // after it
	size, depth uint
	cuts        [4]uint16
}

// A state stands for all the routes that match a path so far. It is also a slot
// in its parent's hash table, so that a step reads one cache line.
type state struct {
	token uint64 // leads here
	next  *state // another whose token hashes to this slot

	table      []state // by the tokens that can follow; the length is a power of two
	multiplier uint64
	other      *state // follows the segment if no token does
	ending     *ending
}

// An ending is the result for a path that ends at a state.
type ending struct {
	winners winners
	routes  []*route // all that match, but for their constraints
	slash   *ending  // after a final slash
	unbuilt bool     // the budget did not reach this far, so nothing is known
}

// winners holds by methodIndex the route that wins if its constraints are met.
// Where there is none, Router.resolve decides.
type winners [otherMethod + 1]shortcut

// A shortcut is a copy of what a request needs of a route, which spares it a cache miss.
type shortcut struct {
	serve       paramsFunc // nil if there is no route
	layout      *layout
	text        string
	constrained *route // nil unless it is
}

func (rt *route) shortcut() shortcut {
	s := shortcut{serve: rt.serve, layout: rt.layout, text: rt.text}
	if rt.constrained {
		s.constrained = rt
	}
	return s
}

const noToken = '/'<<8 | '/' // marks an empty slot

// match is [table.match] for one host and a clean path. It reports false, and
// visits nothing, if the path is beyond what was built.
func (a *automaton) match(path string, visit visitor) bool {
	end := a.walk(path, new(cuts))
	for _, rt := range end.routes {
		visit(rt, false)
	}
	for _, rt := range end.slash.routes {
		visit(rt, true)
	}
	return !end.unbuilt
}

// walk returns the ending of a path, and fills in at, which must be zero. The
// ending is empty if no route matches, or if the path is not clean.
func (a *automaton) walk(text string, at *cuts) *ending {
	path := []byte(text) // not a copy, as it is only read
	if len(path) == 0 || path[0] != '/' {
		return a.none
	}
	s, i, depth, tail := &a.start, uint(0), uint(0), tailOf(path)
	if a.stem.size > 0 && wordAfter(path, 0, tail)&a.stem.mask == a.stem.text {
		s, i, depth = a.stem.state, a.stem.size, a.stem.depth
		*(*[4]uint16)(at[1:]) = a.stem.cuts
	}
	if len(path) > math.MaxUint16 {
		depth = uint(len(at))
	}
	for i < uint(len(path)) {
		w := wordAfter(path, i, tail)
		slash := firstSlash(w)
		next := s.follow(w, slash)
		if next == nil {
			if byte(w)|1 == '/' && path[i] == '/' { // the segment starts with a slash or a dot
				if i+1 == uint(len(path)) {
					return s.ending.slash
				}
				if t := token(w, slash); t == '/' || t == '.'|'/'<<8 || t == '.'|'.'<<8|'/'<<16 {
					return a.none
				}
			}
			for next = s.other; slash == 0; slash = firstSlash(wordAfter(path, i, tail)) {
				i += 8
			}
		}
		if s = next; slash == 0 {
			i += 8
			continue
		}
		i += tokenSize(slash)
		if depth++; depth < uint(len(at)) {
			at[depth] = uint16(i)
		}
	}
	return s.ending
}

// follow returns the state that the token at the start of w leads to, or nil.
func (s *state) follow(w, slash uint64) *state {
	if len(s.table) == 0 {
		return nil
	}
	w = token(w, slash)
	for s = &s.table[slot(w, s.multiplier, len(s.table))]; s != nil && s.token != w; {
		s = s.next
	}
	return s
}

// otherMethod is the methodIndex of every method that is not common.
const otherMethod = 7

func commonMethods() [otherMethod]string {
	return [...]string{"GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"}
}

// methodIndex returns the position of method in commonMethods, or otherMethod.
func methodIndex(method string) int {
	switch method {
	case http.MethodGet:
		return 0
	case http.MethodPost:
		return 1
	case http.MethodPut:
		return 2
	case http.MethodDelete:
		return 3
	case http.MethodPatch:
		return 4
	case http.MethodHead:
		return 5
	case http.MethodOptions:
		return 6
	}
	return otherMethod
}
