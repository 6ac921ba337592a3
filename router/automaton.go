package router

import (
	"math/bits"
	"net/http"
)

// An automaton matches a path against one host's routes in a single pass, with
// no backtracking. It is immutable.
type automaton struct {
	states  []state
	endings []ending
	start   uint32
	static  staticTable
}

// A state stands for all the routes that match a path so far. It is also a slot
// in its parent's hash table, so that a step reads one place in memory. Its
// links are indices in the automaton's slices, where 0 is none.
type state struct {
	token uint64 // leads here
	next  uint32 // another state whose token hashes to this slot

	table, mask, multiplier uint32 // the hash table of tokens that can follow
	other                   uint32 // follows any other segment
	ending                  uint32
}

// An ending is the result for a path that ends at a state.
type ending struct {
	winners winners
	routes  []*route // all that match, but for their constraints
	slash   uint32   // the ending after a final slash
}

// winners holds by methodIndex the route that wins if its constraints are met.
// Where it is nil, Router.resolve decides.
type winners [otherMethod + 1]*route

const (
	noToken = '/'<<8 | '/' // marks an empty slot
	unbuilt = 1            // the state and the ending of paths that the budget did not reach
)

// match is [table.match] for one host and a clean path. It reports false, and
// visits nothing, if the path is beyond what was built.
func (a *automaton) match(path string, visit visitor) bool {
	end, _ := a.walk(path)
	for _, rt := range end.routes {
		visit(rt, false)
	}
	for _, rt := range a.endings[end.slash].routes {
		visit(rt, true)
	}
	return end != &a.endings[unbuilt]
}

// walk returns the ending of path, and where its segments are. The ending is
// empty if no route matches, or if the path is not clean.
func (a *automaton) walk(text string) (*ending, cuts) {
	path, states := []byte(text), a.states // not a copy, as it is only read
	if len(path) == 0 || path[0] != '/' {
		return &a.endings[0], cuts{}
	}
	var at offsets
	s, depth, tail := &states[a.start], uint(0), tailOf(path)
segments:
	for i := uint(1); i <= uint(len(path)); i++ {
		w := wordAt(path, i, tail)
		slash := firstSlash(w)
		if byte(w)|1 == '/' { // a slash or a dot
			if i == uint(len(path)) {
				return &a.endings[a.endings[s.ending].slash], at.cuts(depth, len(path))
			}
			if t := token(w, slash); t == '/' || t == '.'|'/'<<8 || t == '.'|'.'<<8|'/'<<16 {
				return &a.endings[0], cuts{}
			}
		}
		depth++
		other := s.other
		for s.table != 0 {
			if s = s.follow(states, token(w, slash)); s == nil {
				break
			}
			if slash != 0 {
				i += uint(bits.TrailingZeros64(slash)) / 8
				at[depth%uint(len(at))] = byte(i)
				continue segments
			}
			i += 8
			w = wordAt(path, i, tail)
			slash = firstSlash(w)
		}
		for slash == 0 {
			i += 8
			slash = firstSlash(wordAt(path, i, tail))
		}
		s = &states[other]
		i += uint(bits.TrailingZeros64(slash)) / 8
		at[depth%uint(len(at))] = byte(i)
	}
	return &a.endings[s.ending], at.cuts(depth, len(path))
}

// follow returns the state that a token leads to, or nil.
func (s *state) follow(states []state, token uint64) *state {
	for s = &states[s.slot(token)]; s.token != token; s = &states[s.next] {
		if s.next == 0 {
			return nil
		}
	}
	return s
}

const scatter = 0x9e3779b97f4a7c15 // an odd number with well-mixed bits

func (s *state) slot(token uint64) uint32 {
	return s.table + bits.ReverseBytes32(uint32(token*scatter>>32)*s.multiplier)&s.mask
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
