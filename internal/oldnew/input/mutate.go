package input

import (
	"iter"
	"slices"

	"github.com/whet/whet/internal/oldnew/probe"
)

// A slot is a place in a program. Its shape is nil for a call whose result is not passed on.
type slot struct {
	*probe.Value
	param
}

// slots lists all of a program's, each before its parts.
func (c *Catalog) slots(program probe.Program) (all []slot) {
	for i := range program {
		all = c.appendSlots(all, &program[i], param{})
	}
	return all
}

// slotsOf lists those of one value.
func (c *Catalog) slotsOf(v *probe.Value, p param) []slot { return c.appendSlots(nil, v, p) }

func (c *Catalog) appendSlots(all []slot, v *probe.Value, p param) []slot {
	all = append(all, slot{v, p})
	for i := range v.Items {
		all = c.appendSlots(all, &v.Items[i], c.partOf(*v, p.shape, i))
	}
	for i := range v.Then {
		all = c.appendSlots(all, &v.Then[i], param{})
	}
	return all
}

// partOf says what one of a value's items is.
func (c *Catalog) partOf(v probe.Value, s *shape, i int) param {
	switch {
	case v.Op != 0:
		return c.Op(v.Op).params[i]
	case s.kind == funcKind:
		return param{shape: s.outputs[i%len(s.outputs)]}
	}
	return param{shape: s.parts()[i%len(s.parts())]}
}

// Walk yields every value of a program.
func Walk(values []probe.Value) iter.Seq[*probe.Value] {
	return func(yield func(*probe.Value) bool) { walk(values, yield) }
}

func walk(values []probe.Value, yield func(*probe.Value) bool) bool {
	for i := range values {
		if v := &values[i]; !yield(v) || !walk(v.Items, yield) || !walk(v.Then, yield) {
			return false
		}
	}
	return true
}

func clone(values []probe.Value) []probe.Value {
	values = slices.Clone(values)
	for i, v := range values {
		values[i].Items, values[i].Then = clone(v.Items), clone(v.Then)
	}
	return values
}

// Numbered returns a copy of a program in which each value has its own ID.
func Numbered(program probe.Program) probe.Program {
	program, id := clone(program), 0
	for v := range Walk(program) {
		id++
		v.ID = id
	}
	return program
}

// Has reports whether any op of a program passes a test.
func (c *Catalog) Has(program probe.Program, test func(*Op) bool) bool {
	for v := range Walk(program) {
		if v.Op != 0 && test(c.Op(v.Op)) {
			return true
		}
	}
	return false
}

// HasNegative reports whether a program passes an integer below zero.
func (c *Catalog) HasNegative(program probe.Program) bool {
	return slices.ContainsFunc(c.slots(program), func(s slot) bool {
		return s.shape != nil && s.only == nil && s.kind == intKind && s.signed && int64(s.Bits) < 0
	})
}

// HasLarge reports whether a program passes a number or a text that is more than modest.
func (c *Catalog) HasLarge(program probe.Program) bool {
	return slices.ContainsFunc(c.slots(program), func(s slot) bool {
		return len(s.Text) > modest || s.Times > modest || s.shape != nil && (s.kind == floatKind || s.kind == intKind && min(s.Bits, -s.Bits) > modest)
	})
}

// IsValid reports whether a program calls the function, and uses nothing that is banned.
func (p *Plan) IsValid(program probe.Program) bool {
	return p.Has(program, func(op *Op) bool { return op.Key == p.Key }) && !p.usesBanned(program)
}

func (p *Plan) usesBanned(program probe.Program) bool {
	return p.Has(program, func(op *Op) bool { return !p.allowed[op] })
}

func (g *Generator) mutated(original probe.Program) probe.Program {
	program := probe.Program(clone(original))
	if len(program) < 3 && g.oneIn(8) {
		program = append(program, clone(program[len(program)-1:])...)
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
		s := pick(g, slots)
		if s.Op != 0 {
			s = pick(g, slots) // leaves change more for less
		}
		g.mutate(s)
	}
	return program
}

// duplicate makes one value the same as another of its type. With the mutation that follows,
// that gives two which differ in one part, as a comparison needs to get past its first test.
func (g *Generator) duplicate(slots []slot) {
	slots = slices.DeleteFunc(slots, func(s slot) bool { return s.Op == 0 && (s.shape == nil || s.isScalar()) })
	to := pick(g, slots)
	if to.shape == nil {
		return
	}
	twins := slices.DeleteFunc(slots, func(from slot) bool {
		fits := from.shape == to.shape || from.Op != 0 && slices.Contains(to.makers, g.Op(from.Op))
		return !fits || from.Value == to.Value || from.Nil
	})
	if len(twins) > 0 {
		twin := *pick(g, twins).Value
		twin.Items, twin.Then = clone(twin.Items), nil
		*to.Value = twin
	}
}

func (g *Generator) mutate(s slot) {
	switch {
	case s.shape == nil:
		g.mutateCalls(s)
	case s.Nil || g.oneIn(5) || s.isClosed():
		*s.Value = g.value(s.param, 2)
	case s.kind == textKind || s.kind == bytesKind:
		if text := g.mutateText(s.Text); s.format.accepts(text) {
			s.Text = text
		}
	case s.kind == intKind && g.oneIn(2):
		s.Bits = s.wrap(s.Bits + g.rand.Uint64N(5) - 2)
	case s.isCollection():
		width := len(s.parts())
		at := g.rand.IntN(len(s.Items)/width+1) * width
		if at < len(s.Items) && g.oneIn(2) {
			s.Items = slices.Delete(s.Items, at, at+width)
		} else {
			s.Items = slices.Insert(s.Items, at, g.items(1, 2, s.parts()...)...)
		}
	default:
		*s.Value = g.value(s.param, 2)
	}
}

// mutateCalls adds or drops one of the calls on a root's result.
func (g *Generator) mutateCalls(s slot) {
	op := g.Op(s.Op)
	if op.IsMethod() || len(op.results) == 0 {
		return
	}
	at := g.rand.IntN(len(s.Then) + 1)
	if at < len(s.Then) && (len(s.Then) > 30 || g.oneIn(3)) {
		s.Then = slices.Delete(s.Then, at, at+1)
	} else {
		s.Then = slices.Insert(s.Then, at, g.calls(op.result, 1, 0)...)
	}
}
