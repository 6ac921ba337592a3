package handlers

import (
	"go/ast"

	"golang.org/x/tools/go/packages"
)

// findLockingMiddleware marks the handlers that may run only under its lock.
func (p *program) findLockingMiddleware() {
	locking := map[*function]bool{}
	var outer *function
	for _, f := range p.functions { // a declaration comes before its literals
		if _, ok := f.node.(*ast.FuncDecl); ok {
			outer = f
		}
		if takesRequest(f.signature) && p.summarise(f).servesLocked {
			if outer == nil || outer == f || outer.node.End() < f.node.Pos() || !outer.called {
				p.serialised[f.pkg] = true
			}
			locking[outer] = true
		}
	}
	p.inspect(func(pkg *packages.Package, n ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return
		}
		if callee := p.functionAt(pkg, call.Fun); callee != nil && locking[callee] && !p.guard(pkg, call.Args) {
			p.serialised[pkg] = true
		}
	})
}

// guard marks the handlers that are named in some arguments, and reports whether there are any.
func (p *program) guard(pkg *packages.Package, args []ast.Expr) (found bool) {
	for _, arg := range args {
		for n := range ast.Preorder(arg) {
			if e, ok := n.(ast.Expr); ok {
				if f := p.functionAt(pkg, e); f != nil && takesRequest(f.signature) {
					f.guarded, found = true, true
				}
			}
		}
	}
	return found
}
