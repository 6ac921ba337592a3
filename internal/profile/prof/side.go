package prof

import (
	"cmp"
	"slices"
)

// A side is one profile of a view: the tree of its stacks, with a sum for each.
type side struct {
	sieve
	column       int
	factor, over float64 // a sum times one and over the other is a figure
	size         int64   // of all samples, kept or not
	nodes        []node  // for each stack
	keepsSome    bool    // sample that has a value
	comparison   bool    // see [Summary.Difference]
}

// A node links the stacks that cost something to those that extend them.
type node struct {
	total          int64
	child, sibling stackID
}

func (n *node) isUsed() bool { return n.total != 0 || n.child != 0 }

func newSide(kept sieve, column int) *side {
	s := &side{sieve: kept, column: column, factor: kept.scale, over: kept.divisor, nodes: newTable[node](len(kept.stacks))}
	if s.per != "" && s.perCount > 0 {
		s.over *= s.perCount
	}
	width := len(s.types)
	for i, sample := range s.samples {
		value := s.values[i*width+column]
		s.size += max(value, -value)
		if value != 0 && s.keeps(sample) {
			s.nodes[s.lastVisible(sample.stack)].total += value
			s.keepsSome = true
		}
	}
	if s.omitted != nil {
		s.size += s.omitted[column]
	}
	if s.comparison = s.IsComparison(); s.comparison {
		s.size = cmp.Or(s.sizeOfBase(), s.size)
	}
	s.sumUp()
	return s
}

// sizeOfBase returns that of the samples that a comparison has from its base.
func (s *side) sizeOfBase() (size int64) {
	for i, sample := range s.samples {
		if value := s.valuesOf(i)[s.column]; slices.ContainsFunc(s.labels.at(sample.labels), s.marksBase) {
			size += max(value, -value)
		}
	}
	return size
}

// sumUp goes backwards, which brings each stack before the one that it extends.
func (s *side) sumUp() {
	for id := stackID(len(s.nodes) - 1); id > 0; id-- {
		if n := &s.nodes[id]; n.isUsed() {
			caller := &s.nodes[s.stacks[id].caller]
			caller.total += n.total
			n.sibling, caller.child = caller.child, id
		}
	}
}

// self returns the part of a stack's total that no longer stack has.
func (s *side) self(id stackID) int64 {
	self := s.nodes[id].total
	for child := s.nodes[id].child; child != 0; child = s.nodes[child].sibling {
		self -= s.nodes[child].total
	}
	return self
}

func (s *side) amount(sum int64) float64 { return float64(sum) * s.factor / s.over }

func (s *side) extent() Extent {
	return Extent{Total: s.amount(s.size), Kept: s.amount(s.nodes[0].total), Duration: s.duration, Excluded: s.size != 0 && !s.keepsSome}
}

// A step is a frame in the tree of a side's stacks.
type step struct {
	depth       int // frames above it
	location    locationID
	line        lineID
	self, total int64
}

// walk visits the visible frames, each before those that it calls.
func (s *side) walk(visit func(step)) {
	type pending struct {
		id    stackID
		depth int
	}
	var lines []lineID
	for todo := []pending{{s.nodes[0].child, 0}}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for id, depth := next.id, next.depth; id != 0; id = s.nodes[id].child {
			n := &s.nodes[id]
			if n.sibling != 0 {
				todo = append(todo, pending{n.sibling, depth})
			}
			lines = s.appendVisible(lines[:0], id)
			for i, l := range lines {
				frame := step{depth: depth, location: s.stacks[id].leaf, line: l, total: n.total}
				if i == len(lines)-1 {
					frame.self = s.self(id)
				}
				visit(frame)
				depth++
			}
		}
	}
}

// A key numbers what a view sums by. Key 0 gathers what it has no use for.
type key uint32

// tally sums the steps of each side by the keys that keyer's result gives them.
// A step adds to a total only if no frame above it has the same key.
func (v *View) tally(keyer func(*side) func(step) key) (costs []Costs) {
	type sum struct {
		self, total int64
		open        int // frames on the path
	}
	for i, s := range v.sides {
		var sums []sum
		var path []key
		keyOf := keyer(s)
		s.walk(func(frame step) {
			for _, left := range path[frame.depth:] {
				sums[left].open--
			}
			k := keyOf(frame)
			path, sums = append(path[:frame.depth], k), reaching(sums, k)
			sum := &sums[k]
			if sum.open == 0 {
				sum.total += frame.total
			}
			sum.self += frame.self
			sum.open++
		})
		for k, sum := range sums {
			costs = reaching(costs, key(k))
			*costs[k].of(i) = Cost{s.amount(sum.self), s.amount(sum.total)}
		}
	}
	return costs
}

// reaching returns items, long enough to have an entry for k.
func reaching[T any](items []T, k key) []T {
	if missing := int(k) + 1 - len(items); missing > 0 {
		return append(doubled(items, missing), make([]T, missing)...)
	}
	return items
}

func (c *Costs) of(side int) *Cost {
	if side == 0 {
		return &c.Cost
	}
	return &c.Base
}

// byLine returns a keyer that asks keyOf once for each line that is met.
func byLine(keyOf func(*side, location, lineID) key) func(*side) func(step) key {
	return func(s *side) func(step) key {
		known := make([]key, len(s.lines)) // 1 + the key
		return func(frame step) key {
			if known[frame.line] == 0 {
				known[frame.line] = 1 + keyOf(s, s.locations[frame.location], frame.line)
			}
			return known[frame.line] - 1
		}
	}
}
