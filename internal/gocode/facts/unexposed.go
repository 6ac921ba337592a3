package facts

// This file decides whether code out of view can get hold of a private type.

import (
	"go/ast"
	"go/types"
	"slices"
)

// Unexposed reports whether only this package's own code has values of a type, other than in
// interfaces. No exported declaration gives one out or holds one, even in a private field, and
// neither generic code nor another build is given it.
func (p *Package) Unexposed(t *types.Named) bool {
	return !p.isExposed(t, p.leadsTo(newTypeSearch(t, true, false).finds))
}

// Unreflected reports whether reflection cannot come upon a value of an [Package.Unexposed]
// type, since nothing that leads to one is put in an interface.
func (p *Package) Unreflected(t *types.Named) bool {
	return !p.isBoxed(p.leadsTo(newTypeSearch(t, true, false).finds))
}

// KeptAtHome reports whether no other package can get the address of a value of a struct type,
// which is also that of its first field. Another package may have what holds one in a private field.
func (p *Package) KeptAtHome(t *types.Named) bool {
	first := t.Underlying().(*types.Struct).Field(0)
	isAddressed := func(use *ast.Ident) bool {
		sel, ok := p.parents[use].(*ast.SelectorExpr)
		return ok && p.Access(sel) == Address
	}
	if first.Embedded() && !is[*types.Pointer](first.Type()) || slices.ContainsFunc(p.uses[first], isAddressed) {
		return false
	}
	leads := p.leadsTo(func(found types.Type) bool { return found == types.Type(t) })
	return !p.isExposed(t, leads) && !p.isBoxed(leads)
}

func (p *Package) isExposed(t *types.Named, leads func(types.Type) bool) bool {
	scope := p.Types.Scope()
	isExported := slices.ContainsFunc(scope.Names(), func(name string) bool {
		return scope.Lookup(name).Exported() && leads(scope.Lookup(name).Type())
	})
	return isExported || p.hasOtherBuilds() || p.anyValue(newTypeSearch(t, true, true).finds, p.isInstance)
}

// isBoxed reports whether a value whose type passes the test may go where that type no longer shows.
func (p *Package) isBoxed(test func(types.Type) bool) bool {
	return p.anyValue(test, func(e ast.Expr) bool {
		switch parent := p.Parent(e).(type) {
		case *ast.CallExpr:
			// These only call the writer's methods.
			isWriter := p.Call(parent, "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString") != nil && ast.Unparen(parent.Args[0]) == e
			if isWriter || ast.Unparen(parent.Fun) == e {
				return false
			}
		case *ast.ValueSpec: // as in "var _ io.Writer = new(T)"
			if len(parent.Names) == 1 && IsBlank(parent.Names[0]) {
				return false
			}
		}
		return p.losesType(e, test)
	})
}

// leadsTo returns a test of whether another package can get from a value of some type to one of a sought type.
func (p *Package) leadsTo(isSought func(types.Type) bool) func(types.Type) bool {
	seen := map[types.Type]bool{}
	var search func(types.Type) bool
	search = func(from types.Type) bool {
		from = types.Unalias(from)
		if seen[from] {
			return false
		}
		seen[from] = true
		return isSought(from) || slices.ContainsFunc(p.publicSteps(from), search)
	}
	return func(from types.Type) bool {
		found := search(from)
		if found { // only a search that failed has shown that what it saw leads nowhere
			clear(seen)
		}
		return found
	}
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
