package rules

// This file moves a declaration behind the first part of a condition.

import (
	"go/ast"
	"go/token"

	"github.com/whet/whet/internal/gocode/facts"
)

// moveBehindCondition turns "var v T; if a && f(&v) { … }" into "if a { var v T; if f(&v) { … } }".
// A call of errors.As counts as if "err != nil &&" came first. It returns nil for any other shape.
func (x escapee) moveBehindCondition(def facts.Definition) *change {
	fn := x.fn
	test, ok := fn.Next(def.Stmt).(*ast.IfStmt)
	if !ok || !isPlainIf(test) || !every(fn.Uses(x.v), func(use *ast.Ident) bool { return facts.Contains(test, use) }) {
		return nil
	}
	c := newChange(fn)
	var first string
	both, isPair := test.Cond.(*ast.BinaryExpr)
	switch call := fn.Call(test.Cond, "errors.As"); {
	case isPair && both.Op == token.LAND && !fn.Mentions(both.X, x.v):
		first = c.text(both.X)
		c.replace(both, c.text(both.Y))
	case call != nil && fn.Harmless(call.Args[1]) && mayBeNilError(fn, call.Args[0]):
		first = c.text(call.Args[0]) + " != nil"
	default:
		return nil
	}
	c.above(def.Stmt, "if "+first+" {")
	c.insert(c.endWithComment(test), "\n}")
	return c.titled("declare %s only if %s", x.v.Name(), abridged(first))
}

// mayBeNilError reports whether e is a local interface that no earlier code has compared with nil.
func mayBeNilError(fn *facts.Func, e ast.Expr) bool {
	v := fn.Local(e)
	return v != nil && hasType(fn, e, "error") && every(fn.Uses(v), func(use *ast.Ident) bool {
		_, compared := fn.Parent(use).(*ast.BinaryExpr)
		return !compared || use.Pos() > e.Pos()
	})
}
