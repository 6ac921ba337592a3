package input

import (
	"go/constant"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// fromRow takes the first literal of the row that fits a shape.
func (g *Generator) fromRow(s *shape) (probe.Value, bool) {
	for i, l := range g.row {
		if v, ok := fit(l, s); ok {
			g.row = slices.Delete(g.row, i, i+1)
			return v, true
		}
	}
	// A struct in a table spreads over the parameters of its maker.
	if i := slices.IndexFunc(g.row, func(l literal) bool { return len(l.items) > 0 }); i >= 0 && s.kind == madeKind {
		g.row = slices.Concat(g.row[i].items, g.row[:i], g.row[i+1:])
	}
	return probe.Value{}, false
}

// fit turns a literal into a value of a shape, if all of it fits.
func fit(l literal, s *shape) (v probe.Value, ok bool) {
	switch {
	case l.value != nil:
		return fitConstant(l.value, s)
	case len(l.items) == 0 || !s.canHold(l):
		return v, false
	}
	for i, item := range l.items {
		parts := []literal{item}
		if s.kind == mapKind {
			parts = []literal{l.keys[i], item}
		}
		for j, part := range parts {
			elem, ok := fit(part, s.parts()[j])
			if !ok {
				return v, false
			}
			if s.kind == bytesKind {
				v.Text += string([]byte{byte(elem.Bits)})
			} else {
				v.Items = append(v.Items, elem)
			}
		}
	}
	return v, true
}

// canHold reports whether a shape is a collection with room for a literal's items.
func (s *shape) canHold(l literal) bool {
	switch s.kind {
	case bytesKind, sliceKind:
		return true
	case arrayKind:
		return len(l.items) <= s.length
	case mapKind:
		return len(l.keys) == len(l.items)
	}
	return false
}
func fitConstant(c constant.Value, s *shape) (v probe.Value, ok bool) {
	switch {
	case c.Kind() == constant.String && s.isText():
		v.Text = constant.StringVal(c)
		return v, s.format.accepts(v.Text)
	case c.Kind() == constant.Bool && s.kind == boolKind:
		if constant.BoolVal(c) {
			v.Bits = 1
		}
		return v, true
	case c.Kind() == constant.Int && s.kind == intKind:
		return probe.Value{Bits: s.wrap(bitsOf(c))}, true
	case isNumber(c) && s.kind == floatKind:
		f, _ := constant.Float64Val(c)
		return probe.Value{Bits: s.round(f)}, true
	}
	return v, false
}

// limitedTo returns a shape that has only some values, or s if any of them does not fit it.
func (s *shape) limitedTo(values []constant.Value) *shape {
	if len(values) == 0 || !s.isScalar() {
		return s
	}
	limited := *s
	for _, c := range values {
		v, ok := fitConstant(c, s)
		if !ok {
			return s
		}
		limited.only = append(limited.only, v)
	}
	return &limited
}
