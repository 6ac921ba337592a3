package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Placement returns the declaration of the function's file above which a new variable for it
// should go, and how the function then stands to initialisation. That is the function itself,
// unless an earlier place saves the initialisers that use it from having to wait.
func (f *Func) Placement() (ast.Decl, Startup) {
	own := f.Startup()
	if own != Reordered {
		return f.Decl, own
	}
	for _, decl := range slices.Backward(f.File.Syntax.Decls) {
		group, ok := decl.(*ast.GenDecl)
		if ok && group.Tok == token.VAR && decl.Pos() < f.Decl.Pos() && f.startupWith(decl.Pos()) == Ordered {
			return decl, Ordered
		}
	}
	return f.Decl, own
}

// MayRunAhead reports whether an initialiser that is declared ahead of the package variable v may use the function.
func (f *Func) MayRunAhead(v *types.Var) bool {
	return slices.ContainsFunc(f.startup(), func(init *initialiser) bool {
		holdsFunction := f.Decl.Pos() <= init.pos && init.pos < f.Decl.End()
		return f.precedes(init.pos, v.Pos()) && (holdsFunction || init.refers[f.Decl] || init.reaches[f.Decl])
	})
}

// CanForget reports whether the function can stop referring to some code, and so to the package
// variables that this leads to, with no change that shows in the order of initialisation.
func (f *Func) CanForget(code ast.Node) bool {
	w := f.newWalk()
	w.node(code)
	for decl := range w.decls {
		holdsVariables := is[*ast.GenDecl](decl) && decl.(*ast.GenDecl).Tok == token.VAR
		if holdsVariables && (is[*ast.GenDecl](f.Decl) || f.startupAround(decl.End(), true) == Reordered) {
			return false
		}
	}
	return true
}
