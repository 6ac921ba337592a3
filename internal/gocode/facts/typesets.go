package facts

import (
	"go/types"
	"iter"
	"reflect"
	"slices"
)

// Always reports whether the underlying type of t passes the test, whatever type
// argument t may stand for.
func Always(t types.Type, test func(underlying types.Type) bool) bool {
	if !isTypeParam(t) {
		return test(t.Underlying())
	}
	return everyTerm(t, test)
}

func isTypeParam(t types.Type) bool { return is[*types.TypeParam](types.Unalias(t)) }

// haveOneLayout reports whether a pointer to either type converts to one to the
// other, whatever the type arguments are.
func haveOneLayout(a, b types.Type) bool {
	if isTypeParam(a) || isTypeParam(b) {
		return types.Identical(a, b)
	}
	return types.IdenticalIgnoreTags(a.Underlying(), b.Underlying())
}

// mayHaveOneLayout is haveOneLayout for some type arguments: []E may be []int.
func mayHaveOneLayout(a, b types.Type) bool {
	if isTypeParam(a) || isTypeParam(b) || haveOneLayout(a, b) {
		return true
	}
	a, b = a.Underlying(), b.Underlying()
	return reflect.TypeOf(a) == reflect.TypeOf(b) && slices.ContainsFunc([]types.Type{a, b}, mentionsTypeParam)
}

// mentionsTypeParam reports whether spelling t takes a type parameter.
func mentionsTypeParam(t types.Type) bool {
	var parts []types.Type
	addVariables := func(variables iter.Seq[*types.Var]) {
		for v := range variables {
			parts = append(parts, v.Type())
		}
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Struct:
		addVariables(t.Fields())
	case *types.Signature:
		addVariables(t.Params().Variables())
		addVariables(t.Results().Variables())
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	}
	return slices.ContainsFunc(parts, mentionsTypeParam)
}

func everyTerm(constraint types.Type, test func(types.Type) bool) bool {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), func(part types.Type) bool {
			return everyTerm(part, test)
		})
	case *types.Union:
		return !slices.ContainsFunc(slices.Collect(t.Terms()), func(term *types.Term) bool {
			return !everyTerm(term.Type(), test)
		})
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
			return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
				return f.Name() == "_" || !EveryPart(f.Type(), test)
			})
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
