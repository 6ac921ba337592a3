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
	merged.stacks = newTable[stack](len(v.sides[0].stacks))[:1]
	selves := make([][]int64, len(v.sides))
	for i, s := range v.sides {
		selves[i] = s.mergeInto(&merged, byLine(functions.keyOf)(s))
	}
	t := &Tree{Functions: functions.rows, Scale: v.sides[0].amount(1)}
	order := t.layOut(merged.stacks)
	t.Self = inOrder(selves[0], order)
	if len(v.sides) > 1 {
		t.BaseSelf, t.BaseScale = inOrder(selves[1], order), v.sides[1].amount(1)
	}
	return t
}

// mergeInto adds the side's stacks to a tree of keys, and returns the self of each
// stack there. It needs no depth-first walk, which would jump about in memory.
func (s *side) mergeInto(merged *stackTree, keyOf func(step) key) []int64 {
	places := newTable[stackID](len(s.stacks))
	var lines []lineID
	for id := stackID(1); int(id) < len(s.stacks); id++ {
		if !s.nodes[id].isUsed() {
			continue
		}
		call := s.stacks[id]
		place := places[call.caller]
		lines = s.appendVisible(lines[:0], id)
		for _, l := range lines {
			place = merged.call(place, locationID(keyOf(step{location: call.leaf, line: l})))
		}
		places[id] = place
	}
	self := newTable[int64](len(merged.stacks))
	self[0] = s.nodes[0].total
	for id := 1; id < len(s.stacks); id++ {
		if total := s.nodes[id].total; total != 0 {
			self[places[id]] += total
			self[places[s.stacks[id].caller]] -= total
		}
	}
	return self
}

// layOut sets Function and Depth, and returns each stack's place among the nodes.
func (t *Tree) layOut(stacks []stack) []uint32 {
	sizes := newTable[uint32](len(stacks)) // of a subtree
	for id := len(stacks) - 1; id > 0; id-- {
		sizes[id]++
		sizes[stacks[id].caller] += sizes[id]
	}
	sizes[0]++
	// First what lies between each stack and its caller: its earlier siblings.
	places, taken := newTable[uint32](len(stacks)), newTable[uint32](len(stacks))
	for _, id := range t.siblingsByName(stacks, sizes) {
		caller := stacks[id].caller
		places[id] = taken[caller]
		taken[caller] += sizes[id]
	}
	t.Function, t.Depth = sizes, taken // Their work is done.
	t.Function[0], t.Depth[0] = 0, 0
	for id := 1; id < len(stacks); id++ {
		above := places[stacks[id].caller]
		places[id] += above + 1
		t.Function[places[id]], t.Depth[places[id]] = uint32(stacks[id].leaf), t.Depth[above]+1
	}
	return places
}

// siblingsByName returns the stacks that are not their caller's only one, by a
// counting sort on their functions' names.
func (t *Tree) siblingsByName(stacks []stack, sizes []uint32) []stackID {
	var siblings []stackID
	next := make([]uint32, len(t.Functions))
	for id := 1; id < len(stacks); id++ {
		if s := stacks[id]; sizes[id]+1 < sizes[s.caller] {
			siblings = append(doubled(siblings, 1), stackID(id))
			next[s.leaf]++
		}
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
	sorted := make([]stackID, len(siblings))
	for _, id := range siblings {
		sorted[next[stacks[id].leaf]] = id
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
