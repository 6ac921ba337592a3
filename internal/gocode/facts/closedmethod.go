package facts

import (
	"go/ast"
	"go/types"
)

// ClosedMethod returns the declaration of an exported method of t, if code that has it called
// through an interface may as well call it directly. Otherwise it returns nil.
//
// Such a method is this package's, and the same in every build. It does not look at the call
// stack. It refers to no package-level variable, which Go would start to initialise earlier.
func (p *Package) ClosedMethod(t types.Type, name string) *ast.FuncDecl {
	selection := types.NewMethodSet(t).Lookup(nil, name)
	if selection == nil {
		return nil
	}
	decl, ok := p.parents[p.defs[selection.Obj()]].(*ast.FuncDecl)
	if !ok || decl.Body == nil || p.neighbours().redeclares(decl) || p.SeesFrames(decl.Body) {
		return nil
	}
	w := p.newWalk()
	w.node(decl)
	readsImported := Reaches(p, decl.Body, func(id *ast.Ident) bool {
		v, ok := p.Info.Uses[id].(*types.Var)
		return ok && v.Kind() == types.PackageVar
	})
	if w.readsVariable || readsImported {
		return nil
	}
	return decl
}
