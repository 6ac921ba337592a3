package rules

// This file has what the rules that move or skip pure work share.

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// assumingNoPanic puts a change in the second tier if work that it skips or moves may panic.
func (c *change) assumingNoPanic(work ...ast.Expr) *change {
	i := slices.IndexFunc(work, c.fn.MayPanic)
	if i < 0 {
		return c
	}
	return c.assuming("%s always returns, and never panics", abridged(c.fn.File.Text(work[i])))
}

// endsFunction reports whether a list of statements always ends in a return or a panic.
func endsFunction(fn *facts.Func, list []ast.Stmt) bool {
	block := &ast.BlockStmt{List: list}
	return leaves(fn, block) && !facts.Has[*ast.BranchStmt](block)
}

// isErrorCheck matches "if err != nil", which is seldom true.
func isErrorCheck(fn *facts.Func, n ast.Node) bool {
	stmt, ok := n.(*ast.IfStmt)
	if !ok {
		return false
	}
	test, ok := ast.Unparen(stmt.Cond).(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && fn.IsNil(test.Y) && hasType(fn, test.X, "error")
}

// isOnFailure reports whether n runs only once something has gone wrong.
func isOnFailure(fn *facts.Func, n ast.Node) bool {
	for at := n; at != nil && at != fn.Body; at = fn.Parent(at) {
		if isErrorCheck(fn, fn.Parent(at)) && fn.Parent(at).(*ast.IfStmt).Body == at {
			return true
		}
	}
	return wordsFailure(fn, n)
}

// calledName returns the last word of what a call names: "Split", or "" if there is none.
func calledName(fn *facts.Func, call *ast.CallExpr) string { return subject(fn, call.Fun) }

// isFunctionCall leaves out conversions and builtins.
func isFunctionCall(fn *facts.Func, call *ast.CallExpr) bool {
	called := fn.Info.Types[call.Fun]
	return !called.IsType() && !called.IsBuiltin()
}
