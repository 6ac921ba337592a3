package advice

// Remedies for lookups in maps, and for channels.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

func (c code) forLookup(lookup *ast.IndexExpr) string {
	table, ok := c.Underlying(lookup.X).(*types.Map)
	if !ok || c.Access(lookup) != facts.Read {
		return ""
	}
	isByte := c.IsBasic(lookup.Index, types.IsInteger) && sizeOf(table.Key()) == 1
	v := c.variable(lookup.X)
	switch {
	case c.isLookedUpByItsTest(lookup):
		return "keep the value from the first lookup of " + c.quote(lookup)
	case isByte && v != nil && v.Kind() == types.PackageVar && c.Internal(v):
		return "make " + v.Name() + " an array of 256 entries, since its key is one byte"
	}
	return ""
}

// isLookedUpByItsTest matches the second lookup of "if _, ok := m[k]; ok { … m[k] … }".
func (c code) isLookedUpByItsTest(lookup *ast.IndexExpr) bool {
	branch := facts.Enclosing[*ast.IfStmt](c.Package, lookup)
	if branch == nil || len(branch.Body.List) == 0 || !facts.Contains(branch.Body.List[0], lookup) {
		return false
	}
	test, ok := branch.Init.(*ast.AssignStmt)
	return ok && len(test.Lhs) == 2 && c.Same(test.Rhs[0], lookup) && is[*ast.Ident](branch.Cond)
}

// forChannel is for a private channel that no goroutine of the package can be at the other end of.
func (c code) forChannel(n ast.Node) string {
	var channel ast.Expr
	if send, ok := n.(*ast.SendStmt); ok {
		channel = send.Chan
	} else if receive, ok := n.(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
		channel = receive.X
	}
	v := c.variable(channel)
	if v == nil || !v.IsField() || v.Exported() || v.Pkg() != c.Types || !c.isPolledQueue(v) {
		return ""
	}
	startsGoroutine := func(fn *facts.Func) bool { return facts.Has[*ast.GoStmt](fn.Body) }
	return onlyIf(!slices.ContainsFunc(c.Funcs, startsGoroutine),
		"if one goroutine has both ends of "+c.quote(channel)+" (this package starts none), make it a slice")
}

// isPolledQueue reports whether a channel is sent to outside any select, and received from
// only by a select with a default. A pool or a signal would not wait to send.
func (c code) isPolledQueue(v *types.Var) bool {
	for _, use := range c.Uses(v) {
		switch op := c.Parent(c.withOwner(use)).(type) {
		case *ast.SendStmt:
			if is[*ast.CommClause](c.Parent(op)) {
				return false
			}
		case *ast.UnaryExpr:
			if !c.isPoll(op) {
				return false
			}
		case *ast.KeyValueExpr, *ast.AssignStmt:
		default:
			return false
		}
	}
	return true
}

// isPoll reports whether a receive is a case of a select that has a default.
func (c code) isPoll(receive ast.Node) bool {
	clause := facts.Enclosing[*ast.CommClause](c.Package, receive)
	if clause == nil || clause.Comm == nil || !facts.Contains(clause.Comm, receive) {
		return false
	}
	return facts.Any(c.Parent(clause), func(other *ast.CommClause) bool { return other.Comm == nil })
}
