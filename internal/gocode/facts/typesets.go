package facts

import (
	"go/types"
	"slices"
)

// Always reports whether the underlying type of t passes the test, whatever type
// argument t may stand for.
func Always(t types.Type, test func(underlying types.Type) bool) bool {
	if !is[*types.TypeParam](types.Unalias(t)) {
		return test(t.Underlying())
	}
	return everyTerm(t, test)
}

func everyTerm(constraint types.Type, test func(types.Type) bool) bool {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), func(part types.Type) bool { return everyTerm(part, test) })
	case *types.Union:
		return !slices.ContainsFunc(slices.Collect(t.Terms()), func(term *types.Term) bool { return !everyTerm(term.Type(), test) })
	default:
		return test(t)
	}
}

// MadeOf reports whether a value of type t is built, through structs and arrays,
// only of basic types that have any of the properties.
func MadeOf(t types.Type, properties types.BasicInfo) bool {
	return EveryPart(t, func(part types.Type) bool {
		basic, ok := part.(*types.Basic)
		return ok && basic.Info()&properties != 0
	})
}

// EveryPart reports whether the test holds for the underlying type of each part of
// a value of type t, looking into structs and arrays. A blank field fails.
func EveryPart(t types.Type, test func(underlying types.Type) bool) bool {
	return Always(t, func(t types.Type) bool {
		switch t := t.(type) {
		case *types.Array:
			return EveryPart(t.Elem(), test)
		case *types.Struct:
			return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return f.Name() == "_" || !EveryPart(f.Type(), test) })
		}
		return test(t)
	})
}

// EqualsItself reports whether every value of a comparable type is equal to
// itself, which one that holds a NaN is not.
func EqualsItself(t types.Type) bool {
	return EveryPart(t, func(part types.Type) bool {
		if basic, ok := part.(*types.Basic); ok {
			return basic.Info()&(types.IsFloat|types.IsComplex) == 0
		}
		return !is[*types.Interface](part)
	})
}
