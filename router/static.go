package router

import (
	"math/bits"
	"slices"
	"strings"
)

// A staticTable is a shortcut from whole paths with no wildcard to their routes.
// It may lack some, which the automaton then finds.
type staticTable struct {
	longest    int // of the paths
	multiplier uint64
	slots      []staticSlot // not empty
}

// A staticSlot has a key so that one branch, which is hard to predict, tells a hit from a miss.
type staticSlot struct {
	key  uint64
	path *staticPath
}

type staticPath struct {
	sample  sample
	text    string
	winners winners
}

func pathKey(s sample, size int) uint64 { return s.key() + uint64(size) }

func (t *staticTable) slot(key uint64) *staticSlot {
	return &t.slots[slot(key, t.multiplier, len(t.slots))]
}

func newStaticTable(routes []*route, a *automaton) staticTable {
	paths := staticPaths(routes, a)
	keys := make([]uint64, len(paths))
	for i, p := range paths {
		keys[i] = pathKey(p.sample, len(p.text))
	}
	t := staticTable{slots: slices.Repeat([]staticSlot{{path: new(staticPath)}}, 4<<bits.Len(uint(len(paths))))}
	t.multiplier, _ = chooseMultiplier(keys, len(t.slots))
	for i, p := range paths {
		*t.slot(keys[i]) = staticSlot{keys[i], p}
		t.longest = max(t.longest, len(p.text))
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
		p.sample = sampleOf([]byte(p.text))
		end := a.walk(p.text, new(cuts))
		for i, winner := range end.winners {
			if winner.serve != nil && len(winner.layout.params) == 0 {
				p.winners[i] = winner
			}
		}
		paths = append(paths, p)
	}
	return paths
}
