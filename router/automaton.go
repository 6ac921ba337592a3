package router

import (
	"math/bits"
	"net/http"
)

// An automaton matches a path against one host's routes in a single pass, with
// no backtracking. It is immutable.
type automaton struct {
	start  state
	none   *ending // has no routes
	static staticTable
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
// Where it is nil, Router.resolve decides.
type winners [otherMethod + 1]*route

const noToken = '/'<<8 | '/' // marks an empty slot

// match is [table.match] for one host and a clean path. It reports false, and
// visits nothing, if the path is beyond what was built.
func (a *automaton) match(path string, visit visitor) bool {
	end, _ := a.walk(path)
	for _, rt := range end.routes {
		visit(rt, false)
	}
	for _, rt := range end.slash.routes {
		visit(rt, true)
	}
	return !end.unbuilt
}

// walk returns the ending of path, and where its segments are. The ending is
// empty if no route matches, or if the path is not clean.
func (a *automaton) walk(text string) (*ending, cuts) {
	path := []byte(text) // not a copy, as it is only read
	if len(path) == 0 || path[0] != '/' {
		return a.none, cuts{}
	}
	var at offsets
	s, depth, tail := &a.start, uint(0), tailOf(path)
	for i := uint(1); i <= uint(len(path)); i++ {
		w := wordAt(path, i, tail)
		slash := firstSlash(w)
		if next := s.follow(w, slash); next != nil {
			if s = next; slash == 0 {
				i += 7
				continue
			}
		} else {
			if byte(w)|1 == '/' && path[i-1] == '/' { // the segment starts with a slash or a dot
				if i == uint(len(path)) {
					return s.ending.slash, at.cuts(depth, len(path))
				}
				if t := token(w, slash); t == '/' || t == '.'|'/'<<8 || t == '.'|'.'<<8|'/'<<16 {
					return a.none, cuts{}
				}
			}
			for s = s.other; slash == 0; slash = firstSlash(wordAt(path, i, tail)) {
				i += 8
			}
		}
		i += uint(bits.TrailingZeros64(slash)) / 8
		depth++
		at[depth%uint(len(at))] = byte(i)
	}
	return s.ending, at.cuts(depth, len(path))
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
