package input

import (
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// Tests mostly set a value up, ask it once, and keep its lists short. These mutations of a seed do
// what tests leave out.

const (
	// maxBorrowed bounds the recorded calls of one method that a generator keeps.
	maxBorrowed = 32
	// Go's sort is an insertion sort, and so stable, up to 12 elements.
	pastStable = 13
	// A program of more values than maxMultiplied is slow enough as it is.
	maxMultiplied = 600
)

// learnCalls keeps the method calls of a seed, whose arguments mean more than random ones.
func (g *Generator) learnCalls(seed probe.Value) {
	for _, call := range seed.Then {
		if len(g.recordedCalls[call.Op]) < maxBorrowed {
			g.recordedCalls[call.Op] = append(g.recordedCalls[call.Op], call)
		}
	}
}

// askAgain makes another call on a root and then repeats its last one, which a stale cache would
// answer as before. That call is one of the root's own with other arguments, or is any other.
func (g *Generator) askAgain(root *probe.Value) {
	made := g.Op(root.Op).result
	if len(root.Then) == 0 || len(root.Then) > 2*maxMutatedCalls || made == nil {
		return
	}
	for _, between := range g.calls(made, 1, 0) {
		if g.oneIn(2) {
			between = g.withOtherArguments(pick(g, root.Then))
		} else if recorded := g.recordedCalls[between.Op]; len(recorded) > 0 {
			between = pick(g, recorded)
		}
		*root = askedAgain(*root, between)
	}
}

func askedAgain(root, between probe.Value) probe.Value {
	root.Then = clone(slices.Concat(root.Then, []probe.Value{between, root.Then[len(root.Then)-1]}))
	return root
}

// withOtherArguments returns another recorded call of a method, or this one with some of its numbers
// and texts changed. Its lists then keep their lengths, by which a cache may go.
func (g *Generator) withOtherArguments(call probe.Value) probe.Value {
	if recorded := g.recordedCalls[call.Op]; len(recorded) > 1 && g.oneIn(2) {
		return pick(g, recorded)
	}
	call = clone([]probe.Value{call})[0]
	for _, s := range g.slotsOf(&call, param{}) {
		if s.shape != nil && s.isScalar() && !s.Nil && g.oneIn(2) {
			g.mutate(s)
		}
	}
	return call
}

// withSettersAgain returns a few seeds for each method that sets something up, in which it is
// called once more before the last call is repeated.
func (g *Generator) withSettersAgain(seeds []probe.Program) (programs []probe.Program) {
	const most = 8 // for one method
	made := map[int]int{}
	for _, i := range g.rand.Perm(len(seeds)) {
		root := seeds[i][0]
		for _, call := range root.Then[:max(len(root.Then)-1, 0)] {
			if made[call.Op] < most && len(call.Items) > 0 {
				made[call.Op]++
				programs = append(programs, probe.Program{askedAgain(root, g.withOtherArguments(call))})
			}
		}
	}
	g.rand.Shuffle(len(programs), func(i, j int) { programs[i], programs[j] = programs[j], programs[i] })
	return programs
}

// multiply repeats the elements of a list, or a call that adds one, until there are too many for a
// sort to be stable by chance. Each copy has one part changed, so many are equal in the others.
func (g *Generator) multiply(slots []slot) {
	isLarge := len(slots) > maxMultiplied
	slots = slices.DeleteFunc(slots, func(s slot) bool {
		isList := s.shape != nil && s.kind == sliceKind && s.Op == 0 && len(s.Items) > 0
		return !isList && len(s.Then) < 2
	})
	if len(slots) == 0 || isLarge {
		return
	}
	s := slots[g.rand.IntN(1+g.rand.IntN(len(slots)))] // the outer ones come first
	copies := pastStable + g.rand.IntN(pastStable)
	if len(s.Then) < 2 {
		s.Items = append(s.Items, g.variants(s.Items, param{shape: s.elem}, copies)...)
		return
	}
	at := g.rand.IntN(len(s.Then) - 1)
	alike := slices.DeleteFunc(slices.Clone(s.Then), func(call probe.Value) bool { return call.Op != s.Then[at].Op })
	s.Then = slices.Insert(s.Then, at, g.variants(alike, param{}, copies)...)
}

// variants returns n copies of some values, in each of which a number or a text has changed.
func (g *Generator) variants(values []probe.Value, at param, n int) (copies []probe.Value) {
	for i := range n {
		copied := clone([]probe.Value{pick(g, values)})
		leaves := slices.DeleteFunc(g.slotsOf(&copied[0], at), func(s slot) bool {
			return s.shape == nil || s.Nil || s.isClosed() || !s.isFreeText() && s.kind != intKind
		})
		if len(leaves) > 0 {
			if leaf := pick(g, leaves); leaf.kind == intKind {
				leaf.Bits = leaf.wrap(leaf.Bits + uint64(i))
			} else {
				leaf.Text += string(rune('a' + i))
			}
		}
		copies = append(copies, copied[0])
	}
	return copies
}
