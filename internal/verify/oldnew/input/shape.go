package input

import (
	"go/constant"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A kind says how the values of a shape are made.
type kind int

const (
	madeKind kind = iota // by one of its makers, if it has any
	boolKind
	intKind
	floatKind
	textKind
	bytesKind
	sliceKind
	arrayKind
	chanKind
	mapKind
	pointerKind
	funcKind
	structKind // of a dynamic type; any other struct is made
)

// A shape says how to make values of a type.
type shape struct {
	kind
	typ       types.Type
	name      string // in Go, or empty if the package's tests cannot spell it
	key, elem *shape // of a collection or pointer
	length    int    // of an array
	bits      int    // of a number
	signed    bool
	format    textFormat       // of a string
	named     []constant.Value // the constants declared with the type
	only      []probe.Value    // if not nil, all the values that occur
	outputs   []*shape         // of a function
	fields    []param          // of a struct
	isDynamic bool
	makers    []*Op
	methods   []*Op
	// Makers and methods are found on first use, as they lead to ever more types.
	hasMakers, hasMethods bool
}

// shapeOf returns the one shape of a type. It is stored before its parts are worked out, as those
// may lead back to it.
func (c *Catalog) shapeOf(t types.Type) *shape {
	t = types.Unalias(t)
	if s := c.shapes[t.String()]; s != nil {
		return s
	}
	s := &shape{typ: t}
	c.shapes[t.String()] = s
	if !c.canSpell(t) {
		return s
	}
	s.name = types.TypeString(t, c.qualify)
	if len(stdRecipes[t.String()]) == 0 {
		c.classify(s)
	}
	return s
}

func (c *Catalog) classify(s *shape) {
	switch t := s.typ.Underlying().(type) {
	case *types.Basic:
		c.classifyBasic(s, t)
	case *types.Slice:
		s.kind, s.elem = sliceKind, c.shapeOf(t.Elem())
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			s.kind = bytesKind
		}
	case *types.Array:
		s.kind, s.elem, s.length = arrayKind, c.shapeOf(t.Elem()), int(t.Len())
	case *types.Map:
		s.kind, s.key, s.elem = mapKind, c.shapeOf(t.Key()), c.shapeOf(t.Elem())
	case *types.Chan:
		if t.Dir() == types.RecvOnly {
			s.kind, s.elem = chanKind, c.shapeOf(t.Elem())
		}
	case *types.Pointer:
		if len(c.constructors(s.typ)) == 0 {
			s.kind, s.elem = pointerKind, c.shapeOf(t.Elem())
		}
	case *types.Signature:
		// A fake of a function that writes to its arguments, or calls them, would do nothing.
		if len(c.constructors(s.typ)) == 0 || t.Params().Len() == 0 || printsStably(t.Params().At(0).Type()) {
			s.kind = funcKind
		}
		for _, result := range tupleTypes(t.Results()) {
			s.outputs = append(s.outputs, c.shapeOf(result))
		}
	}
}

func (c *Catalog) classifyBasic(s *shape, t *types.Basic) {
	s.bits = int(c.pkg.TypesSizes.Sizeof(t)) * 8
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		s.kind = boolKind
	case info&types.IsString != 0:
		s.kind = textKind
	case info&types.IsFloat != 0:
		s.kind = floatKind
	case info&types.IsInteger != 0 && t.Kind() != types.Uintptr:
		s.kind, s.signed = intKind, info&types.IsUnsigned == 0
	}
	if named, ok := s.typ.(*types.Named); ok && named.Obj().Pkg() != nil {
		scope := named.Obj().Pkg().Scope()
		for _, name := range scope.Names() {
			if value, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(value.Type(), named) {
				s.named = append(s.named, value.Val())
			}
		}
	}
}

// printsStably reports whether fmt prints a type's values the same way in every process.
func printsStably(t types.Type) bool {
	const deepest = 4 // which ends a type that contains itself
	var plain func(t types.Type, depth int) bool
	plain = func(t types.Type, depth int) bool {
		switch u := t.Underlying().(type) {
		case *types.Basic:
			return u.Kind() != types.UnsafePointer && u.Kind() != types.Uintptr
		case *types.Slice, *types.Array:
			return depth < deepest && plain(u.(interface{ Elem() types.Type }).Elem(), depth+1)
		case *types.Struct:
			for f := range u.Fields() {
				if !f.Exported() || !plain(f.Type(), depth+1) {
					return false
				}
			}
			return true
		}
		return false
	}
	return plain(t, 0)
}

func (s *shape) parts() []*shape {
	if s.kind == mapKind {
		return []*shape{s.key, s.elem}
	}
	return []*shape{s.elem}
}

// takesNil reports whether nil is an ordinary value of a type.
func (s *shape) takesNil() bool { return s.isEmptyInterface() || s.name == "error" }

func (s *shape) isScalar() bool {
	return slices.Contains([]kind{boolKind, intKind, floatKind, textKind}, s.kind)
}

// isClosed reports whether only the package can supply values, and so only its constants occur.
func (s *shape) isClosed() bool {
	isPrivateEnum := len(s.named) > 1 && 'a' <= s.name[0] && s.name[0] <= 'z'
	return s.only != nil || isPrivateEnum
}

func (s *shape) isText() bool { return s.kind == textKind || s.kind == bytesKind }

func (s *shape) isNumber() bool { return s.kind == intKind || s.kind == floatKind }

// isFreeText reports whether any text will do for a shape.
func (s *shape) isFreeText() bool { return s.isText() && s.format == anyText }

func (s *shape) isNumberList() bool { return s.kind == sliceKind && s.elem.isNumber() }

func (s *shape) isCollection() bool {
	return s.kind == sliceKind || s.kind == mapKind || s.kind == chanKind
}

func (s *shape) isEmptyInterface() bool {
	iface, ok := s.typ.Underlying().(*types.Interface)
	return ok && iface.Empty()
}
