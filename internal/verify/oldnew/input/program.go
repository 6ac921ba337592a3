package input

import (
	"iter"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A slot is a place in a program. Its shape is nil for a call whose result is not passed on.
type slot struct {
	*probe.Value
	param
}

// slots lists all of a program's, each before its parts. A recorded state has none within it, as
// it would no longer be real if one changed.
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
	for i := 0; i < len(v.Items) && !v.Recorded; i++ {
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
	case v.Type != nil:
		return param{shape: c.shapeOfDynamic(v.Type)}
	case s.kind == structKind:
		return s.fields[i]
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

// Has reports whether any op of a program passes a test. It passes over recorded states.
func (c *Catalog) Has(program probe.Program, test func(*Op) bool) bool {
	return slices.ContainsFunc(program, func(v probe.Value) bool {
		passes := v.Op != 0 && test(c.Op(v.Op)) || c.Has(v.Items, test)
		return passes && !v.Recorded || c.Has(v.Then, test)
	})
}

// Size says about how much a program costs to run, in bytes.
func Size(program probe.Program) (n int) {
	const valueSize = 8 // the bytes of text that cost about as much as one more value
	for v := range Walk(program) {
		n += valueSize + len(v.Text)
	}
	return n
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
		switch {
		case len(s.Text) > modest || s.Times > modest:
			return true
		case s.shape == nil:
			return false
		case s.kind == intKind:
			return min(s.Bits, -s.Bits) > modest
		}
		return s.kind == floatKind // any may be huge
	})
}

// IsValid reports whether a program calls the function, and uses nothing that is banned.
func (p *Plan) IsValid(program probe.Program) bool {
	return p.Has(program, func(op *Op) bool { return op.Key == p.Key }) && !p.usesBanned(program)
}

func (p *Plan) usesBanned(program probe.Program) bool {
	return p.Has(program, func(op *Op) bool { return !p.allowed[op] })
}

// WithoutBanned drops the method calls that have been banned from some programs, in place, and then
// the programs that are still not valid.
func (p *Plan) WithoutBanned(programs []probe.Program) []probe.Program {
	return slices.DeleteFunc(programs, func(program probe.Program) bool {
		for v := range Walk(program) {
			v.Then = slices.DeleteFunc(v.Then, func(call probe.Value) bool { return !p.allowed[p.Op(call.Op)] })
		}
		return !p.IsValid(program)
	})
}
