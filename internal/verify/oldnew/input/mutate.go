package input

import (
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// Mutations build on each other, so these keep programs from growing without end.
	maxMutatedRoots, maxMutatedCalls = 3, 30
	// A value that replaces or joins another is made as if it lay at nestedDepth, whatever its
	// place. That keeps it smaller than a fresh argument.
	nestedDepth = 2
)

// mutated returns a copy of a program with one change or more. It may no longer be valid.
func (g *Generator) mutated(original probe.Program) probe.Program {
	program := probe.Program(clone(original))
	if len(program) < maxMutatedRoots && g.oneIn(8) {
		program = append(program, clone(program[len(program)-1:])...)
	}
	switch {
	case g.seeds == 0:
	case len(program[len(program)-1].Then) > 0 && g.oneIn(4):
		g.askAgain(&program[len(program)-1])
		if g.oneIn(2) {
			return program
		}
	case g.oneIn(8):
		g.multiply(g.slots(program))
		return program
	}
	if g.oneIn(4) {
		g.duplicate(g.slots(program))
	}
	for again := true; again; again = g.oneIn(3) {
		slots := g.slots(program)
		g.parts, g.used = len(slots), nil
		for _, s := range slots {
			if s.Text != "" {
				g.used = append(g.used, s.Text)
			}
		}
		g.mutate(g.pickSlot(slots))
	}
	return program
}

// pickSlot favours leaves, which change more for less. With seeds it favours texts, by their
// lengths, as one document holds more to change than all the values around it.
func (g *Generator) pickSlot(slots []slot) slot {
	length := 0
	for _, s := range slots {
		length += len(s.Text)
	}
	if len(g.documents) > 0 && length > 0 && !g.oneIn(3) {
		at := g.rand.IntN(length)
		return slots[slices.IndexFunc(slots, func(s slot) bool {
			at -= len(s.Text)
			return at < 0
		})]
	}
	if s := pick(g, slots); s.Op == 0 {
		return s
	}
	return pick(g, slots)
}

// duplicate makes one value the same as another of its type. With the mutation that follows,
// that gives two which differ in one part, as a comparison needs to get past its first test.
func (g *Generator) duplicate(slots []slot) {
	slots = slices.DeleteFunc(slots, func(s slot) bool {
		hasParts := s.shape != nil && !s.isScalar()
		return s.Op == 0 && !hasParts
	})
	to := pick(g, slots)
	if to.shape == nil {
		return
	}
	twins := slices.DeleteFunc(slots, func(from slot) bool {
		hasItsMaker := from.Op != 0 && slices.Contains(to.makers, g.Op(from.Op))
		fits := from.shape == to.shape || hasItsMaker
		return !fits || from.Value == to.Value || from.Nil
	})
	if len(twins) > 0 {
		twin := *pick(g, twins).Value
		twin.Items, twin.Then = clone(twin.Items), nil
		*to.Value = twin
	}
}

// mutate changes one value a little, or makes a new one in its place.
func (g *Generator) mutate(s slot) {
	switch {
	case s.shape == nil:
		g.mutateCalls(s)
	case s.Nil || g.oneIn(5+len(s.Text)/shortestRun) || s.isClosed():
		*s.Value = g.value(s.param, nestedDepth)
	case s.isText():
		if text := g.mutateText(s.Text); s.format.accepts(text) {
			s.Text = text
		}
	case s.kind == intKind && g.oneIn(2):
		s.Bits = s.wrap(s.Bits + g.rand.Uint64N(5) - 2) // by up to 2 either way
	case s.isCollection():
		width := len(s.parts())
		at := g.rand.IntN(len(s.Items)/width+1) * width
		if at < len(s.Items) && g.oneIn(2) {
			s.Items = slices.Delete(s.Items, at, at+width)
		} else {
			s.Items = slices.Insert(s.Items, at, g.items(1, nestedDepth, s.parts()...)...)
		}
	default:
		*s.Value = g.value(s.param, nestedDepth)
	}
}

// mutateCalls adds or drops one of the calls on a root's result.
func (g *Generator) mutateCalls(s slot) {
	op := g.Op(s.Op)
	if op.IsMethod() || len(op.results) == 0 {
		return
	}
	at := g.rand.IntN(len(s.Then) + 1)
	if at < len(s.Then) {
		if len(s.Then) > maxMutatedCalls || g.oneIn(3) {
			s.Then = slices.Delete(s.Then, at, at+1)
			return
		}
	}
	s.Then = slices.Insert(s.Then, at, g.calls(op.result, 1, 0)...)
}
