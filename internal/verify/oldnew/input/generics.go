package input

import (
	"go/types"
	"slices"
)

// typeArguments returns lists of type arguments to try: one that prefers int, and one string.
func typeArguments(params *types.TypeParamList) (lists [][]types.Type) {
	if params.Len() == 0 {
		return [][]types.Type{nil}
	}
	for _, favourite := range []types.BasicKind{types.Int, types.String} {
		chosen := map[*types.TypeParam]types.Type{}
		var list []types.Type
		for param := range params.TypeParams() {
			list = append(list, substitute(param, chosen, types.Typ[favourite]))
		}
		if len(lists) == 0 || !slices.EqualFunc(lists[0], list, types.Identical) {
			lists = append(lists, list)
		}
	}
	return lists
}

// substitute replaces the type parameters in t. For one that is not chosen yet it takes favourite
// if the constraint allows, or else the first type that the constraint lists, or else the
// constraint itself.
func substitute(t types.Type, chosen map[*types.TypeParam]types.Type, favourite types.Type) types.Type {
	sub := func(t types.Type) types.Type { return substitute(t, chosen, favourite) }
	switch t := t.(type) {
	case *types.TypeParam:
		if chosen[t] == nil {
			chosen[t] = favourite
			constraint := t.Constraint().Underlying().(*types.Interface)
			if !types.Satisfies(favourite, constraint) {
				chosen[t] = t.Constraint() // which also ends a constraint that names t itself
				if term := firstTerm(constraint); term != nil {
					chosen[t] = sub(term)
				}
			}
		}
		return chosen[t]
	case *types.Slice:
		return types.NewSlice(sub(t.Elem()))
	case *types.Pointer:
		return types.NewPointer(sub(t.Elem()))
	case *types.Map:
		return types.NewMap(sub(t.Key()), sub(t.Elem()))
	}
	return t
}

// firstTerm returns a type that a constraint lists, if it lists any.
func firstTerm(t types.Type) types.Type {
	if union, ok := t.(*types.Union); ok {
		return firstTerm(union.Term(0).Type())
	}
	iface, ok := t.Underlying().(*types.Interface)
	if _, isParam := t.(*types.TypeParam); !ok || isParam {
		return t
	}
	for embedded := range iface.EmbeddedTypes() {
		if term := firstTerm(embedded); term != nil {
			return term
		}
	}
	return nil
}
