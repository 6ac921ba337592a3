package facts

// This file decides whether code out of view can get hold of a private type.

import (
	"go/types"
	"slices"
)

// Unexposed reports whether only this package's own code has values of a type, other than in
// interfaces. No exported declaration leads to it, even through private fields, and neither
// generic code nor another build is given it.
func (p *Package) Unexposed(t *types.Named) bool {
	seen := map[types.Type]bool{}
	var leadsThere func(types.Type) bool
	leadsThere = func(from types.Type) bool {
		from = types.Unalias(from)
		if seen[from] {
			return false
		}
		seen[from] = true
		return from == types.Type(t) || slices.ContainsFunc(p.stepsFrom(from), leadsThere)
	}
	scope := p.Types.Scope()
	isExposed := slices.ContainsFunc(scope.Names(), func(name string) bool {
		return scope.Lookup(name).Exported() && leadsThere(scope.Lookup(name).Type())
	})
	return !isExposed && !p.hasOtherBuilds() && !p.anyValue(newTypeSearch(t, true, true).finds, p.isInstance)
}

// stepsFrom returns the types of this package that a value of type t may lead to in one step.
// A generic type leads to its arguments and to its origin, which keeps the search finite.
func (p *Package) stepsFrom(t types.Type) (next []types.Type) {
	if named, ok := t.(*types.Named); ok {
		if named.TypeArgs().Len() > 0 {
			return append(slices.Collect(named.TypeArgs().Types()), named.Origin())
		}
		if named.Obj().Pkg() != p.Types {
			return nil
		}
		for method := range named.Methods() {
			if method.Exported() {
				next = append(next, method.Type())
			}
		}
	}
	if methods, ok := t.Underlying().(*types.Interface); ok {
		for method := range methods.Methods() {
			next = append(next, method.Type())
		}
	}
	return append(next, partsOf(t, true)...)
}
