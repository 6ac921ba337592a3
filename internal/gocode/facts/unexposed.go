package facts

// This file decides whether code out of view can get hold of a private type.

import (
	"go/types"
	"slices"
)

// Unexposed reports whether only this package's own code has values of a type, other than in
// interfaces. No exported declaration gives one out or holds one, even in a private field, and
// neither generic code nor another build is given it.
func (p *Package) Unexposed(t *types.Named) bool {
	holds, seen := newTypeSearch(t, true, false).finds, map[types.Type]bool{}
	var leadsThere func(types.Type) bool
	leadsThere = func(from types.Type) bool {
		from = types.Unalias(from)
		if seen[from] {
			return false
		}
		seen[from] = true
		return holds(from) || slices.ContainsFunc(p.publicSteps(from), leadsThere)
	}
	scope := p.Types.Scope()
	isExposed := slices.ContainsFunc(scope.Names(), func(name string) bool {
		return scope.Lookup(name).Exported() && leadsThere(scope.Lookup(name).Type())
	})
	return !isExposed && !p.hasOtherBuilds() && !p.anyValue(newTypeSearch(t, true, true).finds, p.isInstance)
}

// publicSteps returns the types that another package can get to in one step from a value of type t.
// A generic type leads to its arguments and to its origin, which keeps the search finite.
func (p *Package) publicSteps(t types.Type) (next []types.Type) {
	var methods []*types.Func
	if named, ok := t.(*types.Named); ok {
		if named.TypeArgs().Len() > 0 {
			return append(slices.Collect(named.TypeArgs().Types()), named.Origin())
		}
		if named.Obj().Pkg() != p.Types {
			return nil
		}
		methods = slices.Collect(named.Methods())
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		methods = slices.Collect(t.Methods())
	case *types.Struct:
		for field := range t.Fields() {
			if field.Embedded() {
				next = append(next, field.Type())
			}
		}
	}
	for _, method := range methods {
		if method.Exported() {
			next = append(next, method.Type())
		}
	}
	return append(next, partsOf(t, false)...)
}
