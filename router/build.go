package router

import (
	"maps"
	"math/bits"
	"slices"
	"strings"
)

// Following every route at once can take exponentially many states, so building
// has a budget. Its unit is the work of carrying one route into one state.
const (
	tokenCost        = 4
	stateCost        = 8
	baseBudget       = 1 << 18
	budgetPerSegment = 32
	budgetPerRoute   = 128 // caps a large budget, so that long patterns cannot make building slow
	largeBudget      = 1 << 20
)

// A builder builds automata from one budget.
type builder struct {
	budget, spent int
	dead, unbuilt *state // of paths that match nothing, and that the budget did not reach
}

func newBuilder(routes, segments int) *builder {
	none, unknown := &ending{}, &ending{unbuilt: true}
	none.slash, unknown.slash = none, unknown
	return &builder{
		budget: min(baseBudget+budgetPerSegment*segments, max(largeBudget, budgetPerRoute*routes)),
		dead:   finalState(none), unbuilt: finalState(unknown),
	}
}

// finalState returns a state that no more segments can change.
func finalState(e *ending) *state {
	s := &state{ending: e}
	s.other = s
	return s
}

func (b *builder) build(routes []*route) *automaton {
	a := &automaton{start: b.state(routes, nil, 0), none: b.dead.ending}
	a.stem = stemOf(&a.start)
	a.static = newStaticTable(routes, a)
	return a
}

func stemOf(start *state) stem {
	s := stem{state: start}
	for len(s.state.table) == 1 {
		next := &s.state.table[0]
		slash := firstSlash(next.token)
		if slash == 0 || s.size+tokenSize(slash) > 8 {
			break
		}
		s.text |= next.token << (8 * s.size)
		s.size += tokenSize(slash)
		s.cuts[s.depth] = uint16(s.size)
		s.state, s.depth, s.mask = next, s.depth+1, 1<<(8*s.size)-1
	}
	return s
}

// state builds the state for two lists of routes that match depth segments.
func (b *builder) state(exact, loose []*route, depth int) state {
	if b.spent > b.budget {
		return *b.unbuilt
	}
	b.spent += stateCost + len(exact) + len(loose)
	f := fork{literals: map[string][]*route{}}
	f.add(exact, depth)
	f.add(loose, depth)

	other, end := b.dead, b.ending(f.ended, b.ending(f.slash, b.dead.ending, depth+1), depth)
	if f.settled == len(exact)+len(loose) {
		return *finalState(end)
	}
	if len(f.other) > 0 {
		s := b.state(nil, f.other, depth+1)
		other = &s
	}
	s := b.tokens(slices.Sorted(maps.Keys(f.literals)), 0, other, func(text string) state {
		return b.state(f.literals[text], f.other, depth+1)
	})
	s.ending = end
	return s
}

// A fork sorts routes by what they need of the next segment.
type fork struct {
	ended    []*route // match if there is none
	slash    []*route // match if it is a final slash
	literals map[string][]*route
	other    []*route // go on whatever it is
	settled  int      // how many are past their catch-all
}

func (f *fork) add(routes []*route, depth int) {
	for _, rt := range routes {
		last := len(rt.segments) - 1
		if depth > last {
			f.ended = append(f.ended, rt)
			if !rt.endsInCatchAll() {
				continue
			}
			f.settled++
		}
		switch seg := rt.segments[min(depth, last)]; {
		case seg.kind == catchAll:
			f.other, f.slash = append(f.other, rt), append(f.slash, rt)
		case seg.kind == wildcard:
			f.other = append(f.other, rt)
		case seg.text == trailingSlash && depth == last:
			f.slash = append(f.slash, rt)
		case seg.text != "" && !isOdd(seg.text):
			f.literals[seg.text] = append(f.literals[seg.text], rt)
		}
	}
}

// ending returns the ending for routes that match a path of depth segments.
func (b *builder) ending(routes []*route, slash *ending, depth int) *ending {
	if len(routes) == 0 && len(slash.routes) == 0 {
		return b.dead.ending
	}
	b.spent += stateCost
	e := &ending{routes: routes, slash: slash}
	for i, method := range commonMethods() {
		var winner *route
		for _, rt := range routes {
			if rt.beats(winner, method) {
				winner = rt
			}
		}
		endsAtSlash := func(rt *route) bool { return rt.serves(method) && len(rt.segments) == depth+1 }
		mayRedirect := winner != nil && winner.endsInCatchAll() && slices.ContainsFunc(slash.routes, endsAtSlash)
		if winner != nil && !mayRedirect {
			e.winners[i] = winner.shortcut()
		}
	}
	return e
}

// tokens returns a state that leads on by the tokens at an offset in sorted
// texts, which agree before it. Each text's last token leads to after(text), and
// a segment that is none of them to other.
func (b *builder) tokens(texts []string, offset int, other *state, after func(text string) state) state {
	if b.spent > b.budget {
		return *b.unbuilt
	}
	var children []state
	for len(texts) > 0 {
		var child state
		text, n := texts[0], 1
		if len(text) < offset+8 {
			child = after(text)
		} else {
			for n < len(texts) && strings.HasPrefix(texts[n][offset:], text[offset:offset+8]) {
				n++
			}
			b.spent += tokenCost
			child = b.tokens(texts[:n], offset+8, other, after)
		}
		w := word([]byte(text[offset:min(len(text), offset+8)] + "////////"))
		child.token = token(w, firstSlash(w))
		children, texts = append(children, child), texts[n:]
	}
	s := hashTable(children)
	s.other = other
	return s
}

// hashTable returns a state that has children as its table.
func hashTable(children []state) state {
	if len(children) <= 1 {
		return state{table: children}
	}
	tokens := make([]uint64, len(children))
	for i, child := range children {
		tokens[i] = child.token
	}
	multiplier, size := chooseHash(tokens, 1<<bits.Len(uint(len(tokens)-1)))
	table := slices.Repeat([]state{{token: noToken}}, size)
	for _, child := range children {
		place := &table[slot(child.token, multiplier, size)]
		if displaced := *place; displaced.token != noToken {
			child.next = &displaced
		}
		*place = child
	}
	return state{table: table, multiplier: multiplier}
}
