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
	stateCost        = 8
	baseBudget       = 1 << 18
	budgetPerSegment = 32
	budgetPerRoute   = 128 // caps a large budget, so that long patterns cannot make building slow
	largeBudget      = 1 << 20
)

// A builder builds automata from one budget.
type builder struct {
	*automaton
	budget, spent int
}

func newBuilder(routes, segments int) *builder {
	return &builder{budget: min(baseBudget+budgetPerSegment*segments, max(largeBudget, budgetPerRoute*routes))}
}

func (b *builder) build(routes []*route) *automaton {
	b.automaton = &automaton{
		states:  []state{{token: noToken}, unbuilt: {other: unbuilt, ending: unbuilt}},
		endings: []ending{unbuilt: {slash: unbuilt}},
	}
	b.start = b.place(b.state(routes, nil, 0))
	b.static = newStaticTable(routes, b.automaton)
	return b.automaton
}

func (b *builder) place(s state) uint32 {
	b.states = append(b.states, s)
	return uint32(len(b.states) - 1)
}

// state builds the state for two lists of routes that match depth segments.
func (b *builder) state(exact, loose []*route, depth int) state {
	if b.spent > b.budget {
		return b.states[unbuilt]
	}
	b.spent += stateCost + len(exact) + len(loose)
	f := fork{literals: map[string][]*route{}}
	f.add(exact, depth)
	f.add(loose, depth)

	s := b.tokens(slices.Sorted(maps.Keys(f.literals)), 0, func(text string) state {
		return b.state(f.literals[text], f.other, depth+1)
	})
	s.ending = b.ending(f.ended, b.ending(f.slash, 0, depth+1), depth)
	switch {
	case len(f.other) == 0:
	case f.settled == len(exact)+len(loose):
		s.other = uint32(len(b.states)) // nothing changes from here on
		b.place(s)
	default:
		s.other = b.place(b.state(nil, f.other, depth+1))
	}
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
		case !strings.Contains(seg.text, "/"): // the rest match only an escaped path
			f.literals[seg.text] = append(f.literals[seg.text], rt)
		}
	}
}

// ending adds the ending for routes that match a path of depth segments.
func (b *builder) ending(routes []*route, slash uint32, depth int) uint32 {
	if len(routes) == 0 && slash == 0 {
		return 0
	}
	b.spent += stateCost
	e := ending{routes: routes, slash: slash}
	for i, method := range commonMethods() {
		var winner *route
		for _, rt := range routes {
			if rt.beats(winner, method) {
				winner = rt
			}
		}
		endsAtSlash := func(rt *route) bool { return rt.serves(method) && len(rt.segments) == depth+1 }
		mayRedirect := winner != nil && winner.endsInCatchAll() && slices.ContainsFunc(b.endings[slash].routes, endsAtSlash)
		if !mayRedirect {
			e.winners[i] = winner
		}
	}
	b.endings = append(b.endings, e)
	return uint32(len(b.endings) - 1)
}

// tokens returns a state that leads on by the tokens at an offset in sorted
// texts, which agree before it. Each text's last token leads to after(text).
func (b *builder) tokens(texts []string, offset int, after func(text string) state) state {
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
			child = b.tokens(texts[:n], offset+8, after)
			b.spent++
		}
		w := word([]byte(text[offset:min(len(text), offset+8)] + "////////"))
		child.token = token(w, firstSlash(w))
		children, texts = append(children, child), texts[n:]
	}
	return b.hashTable(children)
}

// hashTable places children, and returns a state that has them as its table.
func (b *builder) hashTable(children []state) state {
	if len(children) == 0 {
		return state{}
	}
	s := chooseHash(children)
	s.table = uint32(len(b.states))
	for range s.mask + 1 {
		b.place(state{token: noToken})
	}
	for _, child := range children {
		i := s.slot(child.token)
		if b.states[i].token != noToken {
			child.next = b.place(b.states[i])
		}
		b.states[i] = child
	}
	return s
}

// chooseHash looks for a small table in which each child has its own slot, and
// settles for a roomy one in which few share.
func chooseHash(children []state) (chosen state) {
	smallest, fewest := uint32(1)<<bits.Len(uint(len(children)-1)), len(children)
	tries := min(32, 1+4096/len(children)) // in a large table, all do about as well
	for size := smallest; size <= 4*smallest && fewest > 0; size *= 2 {
		s, taken := state{mask: size - 1, multiplier: 1}, make([]bool, size)
		for try := 0; try < tries && fewest > 0; try++ {
			s.multiplier *= scatter >> 32
			if n := s.collisions(children, taken); n < fewest {
				chosen, fewest = s, n
			}
		}
	}
	return chosen
}

func (s *state) collisions(children []state, taken []bool) (n int) {
	clear(taken)
	for _, child := range children {
		slot := s.slot(child.token)
		if taken[slot] {
			n++
		}
		taken[slot] = true
	}
	return n
}
