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

func pathKey(head, tail uint64, size int) uint64 {
	return head + bits.RotateLeft64(tail, 29) + uint64(size)
}

func (t *staticTable) slot(head, tail uint64, size int) **staticPath {
	return &t.slots[slot(pathKey(head, tail, size), t.multiplier, len(t.slots))]
}

func (p *staticPath) is(path string, head, tail uint64) bool {
	return p.head == head && p.tail == tail && len(p.text) == len(path) && (len(path) <= edgeBytes || p.text == path)
}

func newStaticTable(routes []*route, a *automaton) staticTable {
	paths := staticPaths(routes, a)
	keys := make([]uint64, len(paths))
	for i, p := range paths {
		keys[i] = pathKey(p.head, p.tail, len(p.text))
	}
	t := staticTable{slots: make([]*staticPath, 4<<bits.Len(uint(len(paths))))}
	t.multiplier, _ = chooseMultiplier(keys, len(t.slots))
	for _, p := range paths {
		*t.slot(p.head, p.tail, len(p.text)) = p
		t.lengths |= 1 << (len(p.text) % 64)
	}
	return t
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
