package prof

import (
	"cmp"
	"slices"
)

// A Tree is every stack of a view by function, whole. Its nodes are in preorder,
// with siblings in the order of their names. Node 0 is the root, which has no
// function, and whose self is the cost of samples with no stack.
type Tree struct {
	// Functions holds names and places, with no costs. The first is the root's.
	Functions []Row

	// For each node.
	Function []uint32 // an index into Functions
	Depth    []uint32 // 0 for the root
	Self     []int64
	BaseSelf []int64 // nil with no base

	// Self times Scale, and BaseSelf times BaseScale, are figures as in other views.
	Scale, BaseScale float64
}

// Tree returns the call tree, which chart.Flame draws as SVG.
func (v *View) Tree() *Tree {
	functions := newUnits(ByFunction)
	merged := newStackTree() // whose leaves are the keys of functions
	selves := make([][]int64, len(v.sides))
	for i, s := range v.sides {
		self := []int64{s.self(0)}
		keyOf, path := byLine(functions.keyOf)(s), []stackID{0}
		s.walk(func(frame step) {
			id := merged.call(path[frame.depth], locationID(keyOf(frame)))
			path, self = append(path[:frame.depth+1], id), reaching(self, key(id))
			self[id] += frame.self
		})
		selves[i] = self
	}
	t := &Tree{Functions: functions.rows, Scale: v.sides[0].amount(1)}
	order := t.layOut(merged.stacks)
	t.Self = inOrder(selves[0], order)
	if len(v.sides) > 1 {
		t.BaseSelf, t.BaseScale = inOrder(selves[1], order), v.sides[1].amount(1)
	}
	return t
}

// layOut sets Function and Depth, and returns each stack's place among the nodes.
func (t *Tree) layOut(stacks []stack) []uint32 {
	sizes := newTable[uint32](len(stacks)) // of a subtree
	for id := len(stacks) - 1; id > 0; id-- {
		sizes[id]++
		sizes[stacks[id].caller] += sizes[id]
	}
	// First a place relative to the caller: after it, and after earlier siblings.
	places, taken := newTable[uint32](len(stacks)), newTable[uint32](len(stacks))
	for _, id := range t.byName(stacks) {
		caller := stacks[id].caller
		places[id] = 1 + taken[caller]
		taken[caller] += sizes[id]
	}
	t.Function, t.Depth = sizes, taken // Their work is done.
	t.Function[0], t.Depth[0] = 0, 0
	for id := 1; id < len(stacks); id++ {
		above := places[stacks[id].caller]
		places[id] += above
		t.Function[places[id]], t.Depth[places[id]] = uint32(stacks[id].leaf), t.Depth[above]+1
	}
	return places
}

// byName returns all stacks but the root, by a counting sort on their functions' names.
func (t *Tree) byName(stacks []stack) []stackID {
	next := make([]uint32, len(t.Functions))
	for _, s := range stacks[1:] {
		next[s.leaf]++
	}
	functions := make([]int, len(t.Functions))
	for i := range functions {
		functions[i] = i
	}
	slices.SortFunc(functions, func(a, b int) int { return cmp.Compare(t.Functions[a].Name, t.Functions[b].Name) })
	var start uint32
	for _, fn := range functions {
		next[fn], start = start, start+next[fn]
	}
	sorted := newTable[stackID](len(stacks) - 1)
	for id := 1; id < len(stacks); id++ {
		sorted[next[stacks[id].leaf]] = stackID(id)
		next[stacks[id].leaf]++
	}
	return sorted
}

func inOrder(values []int64, places []uint32) []int64 {
	ordered := newTable[int64](len(places))
	for id, value := range values {
		ordered[places[id]] = value
	}
	return ordered
}
