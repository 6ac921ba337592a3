package code

// This file finds a cache that keeps its bound on only some of the paths that add to it.

import (
	"go/ast"
	"go/types"
	"slices"
)

// partialEvictions finds a store in a package's map, in a function that evicts from the map only
// under a test of an error which the store is not under. A soak seldom keeps to inputs that fail,
// and each of those stays for good.
func partialEvictions(v *Version, d *Decl) []suspect {
	for n := range ast.Preorder(d.Node) {
		assign, ok := n.(*ast.AssignStmt)
		if !ok {
			continue
		}
		entry, isEntry := assign.Lhs[0].(*ast.IndexExpr)
		if !isEntry || d.keyOf(entry) == nil || d.packageVariableOf(entry.X) == "" {
			continue
		}
		if guard := v.soleGuardOfEvictions(d, d.Package.textOf(entry.X), assign); guard != nil {
			what := "may grow without bound, as it evicts only if " + d.Package.textOf(guard) + ", and adds to " + d.Package.textOf(entry.X) + " either way"
			return []suspect{{Doubt{what, "Keep the bound on every path that adds an entry"}, assign}}
		}
	}
	return nil
}

// soleGuardOfEvictions returns a test of an error that an eviction from a cache is under, and a store
// is not, provided that every eviction has one.
func (v *Version) soleGuardOfEvictions(d *Decl, cache string, store ast.Node) (guard ast.Expr) {
	isAlways := false
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		if !d.evicts(n, cache) && !v.callsEviction(d, n, cache) {
			return true
		}
		i := slices.IndexFunc(stack, func(outer ast.Node) bool {
			branch, isBranch := outer.(*ast.IfStmt)
			return isBranch && d.isErrorTest(branch.Cond) && (store.Pos() < branch.Pos() || branch.End() < store.Pos())
		})
		if isAlways = isAlways || i < 0; i >= 0 {
			guard = stack[i].(*ast.IfStmt).Cond
		}
		return true
	})
	if isAlways {
		return nil
	}
	return guard
}

func (d *Decl) isErrorTest(e ast.Expr) bool {
	test, ok := e.(*ast.BinaryExpr)
	return ok && d.Package.TypesInfo.TypeOf(test.X) == types.Universe.Lookup("error").Type()
}

// evicts reports whether a node deletes from a cache, clears it or replaces it.
func (d *Decl) evicts(n ast.Node, cache string) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return d.Package.textOf(n.Lhs[0]) == cache
	case *ast.CallExpr:
		name := lastNameOf(n.Fun)
		return (name == "delete" || name == "clear") && len(n.Args) > 0 && d.Package.textOf(n.Args[0]) == cache
	}
	return false
}

func (v *Version) callsEviction(d *Decl, n ast.Node, cache string) bool {
	key := d.calleeKey(n)
	if key.Path != d.Path || v.Decl(key) == nil {
		return false
	}
	callee := v.Decl(key)
	return slices.ContainsFunc(slices.Collect(ast.Preorder(callee.Node)), func(n ast.Node) bool { return callee.evicts(n, cache) })
}
