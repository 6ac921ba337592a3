package facts

import (
	"go/ast"
	"go/types"
	"slices"
)

// Unshared reports whether v holds a slice or map that was made for it, and that
// nothing but v can reach until stmt is over.
func (p *Package) Unshared(v *types.Var, stmt ast.Stmt) bool {
	if v == nil || p.Captured(v) || hasGoto(p.Owner(stmt)) {
		return false
	}
	def, _ := p.Definition(v)
	if def.Value == nil || !p.Allocates(def.Value) {
		return false
	}
	// A use later in a loop comes before the next turn.
	for loop := p.Loop(stmt); loop != nil && !Contains(LoopBody(loop), def.Stmt); loop = p.Loop(loop) {
		stmt = loop
	}
	return !slices.ContainsFunc(p.uses[v], func(id *ast.Ident) bool {
		return id.Pos() < stmt.End() && !p.keepsToItself(id)
	})
}

// Allocates reports whether e is a call of make or a composite literal.
func (p *Package) Allocates(e ast.Expr) bool {
	return p.Call(e, "make") != nil || is[*ast.CompositeLit](ast.Unparen(e))
}

func (p *Package) keepsToItself(use *ast.Ident) bool {
	switch parent := p.Parent(use).(type) {
	case *ast.IndexExpr:
		return p.Access(parent) != Address
	case *ast.RangeStmt:
		return p.Access(use) == Read
	case *ast.CallExpr:
		return p.Callee(parent) == "len" || p.Callee(parent) == "copy"
	}
	return false
}

// Apart reports whether the slices or maps a and b share no memory while stmt runs.
func (p *Package) Apart(a, b ast.Expr, stmt ast.Stmt) bool {
	alone := func(x, other ast.Expr) bool { return p.Unshared(p.Local(x), stmt) && !p.Mentions(other, p.Local(x)) }
	return alone(a, b) || alone(b, a)
}
