package router

import (
	"math/bits"
	"strings"
)

// A staticTable is a shortcut from whole paths with no wildcard to their routes.
// It may lack some, which the automaton then finds.
type staticTable struct {
	lengths    uint64 // a bit for the length of each path, modulo 64
	multiplier uint64
	slots      []*staticPath // not empty
}

type staticPath struct {
	head, tail uint64 // edges(text)
	text       string
	winners    winners
}

func (t *staticTable) slot(head, tail uint64, size int) **staticPath {
	hash := (head + bits.RotateLeft64(tail, 29) + uint64(size)) * t.multiplier
	return &t.slots[bits.ReverseBytes64(hash)&uint64(len(t.slots)-1)]
}

func (p *staticPath) is(path string, head, tail uint64) bool {
	return p.head == head && p.tail == tail && len(p.text) == len(path) && (len(path) <= edgeBytes || p.text == path)
}

func newStaticTable(routes []*route, a *automaton) staticTable {
	paths := staticPaths(routes, a)
	t := staticTable{multiplier: 1, slots: make([]*staticPath, 4<<bits.Len(uint(len(paths))))}
	chosen, most := uint64(0), -1
	for try := 0; try < 16 && most < len(paths); try++ {
		if held := t.fill(paths, t.multiplier*scatter); held > most {
			chosen, most = t.multiplier, held
		}
	}
	t.fill(paths, chosen)
	return t
}

// fill fills the table afresh, and returns how many paths got a slot.
func (t *staticTable) fill(paths []*staticPath, multiplier uint64) (held int) {
	clear(t.slots)
	t.lengths, t.multiplier = 0, multiplier
	for _, p := range paths {
		if slot := t.slot(p.head, p.tail, len(p.text)); *slot == nil {
			*slot = p
			t.lengths |= 1 << (len(p.text) % 64)
			held++
		}
	}
	return held
}

// staticPaths records what the automaton makes of the routes' literal paths.
func staticPaths(routes []*route, a *automaton) (paths []*staticPath) {
	seen := map[string]bool{}
	for _, rt := range routes {
		if len(rt.layout.params) > 0 {
			continue
		}
		var text strings.Builder
		for _, seg := range rt.segments {
			text.WriteByte('/')
			text.WriteString(strings.TrimPrefix(seg.text, trailingSlash))
		}
		p := &staticPath{text: text.String()}
		if seen[p.text] {
			continue
		}
		seen[p.text] = true
		p.head, p.tail = edges(p.text)
		end, _ := a.walk(p.text)
		for i, winner := range end.winners {
			if winner != nil && len(winner.layout.params) == 0 {
				p.winners[i] = winner
			}
		}
		paths = append(paths, p)
	}
	return paths
}
