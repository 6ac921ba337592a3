package rules

// This file reads comparisons with a constant.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// A limitTest compares an integer with a constant that is the same in every build.
type limitTest struct {
	*ast.BinaryExpr
	limit    int64
	reversed bool // the constant is on the left
}

// limitTestOf returns the comparison of e with a constant, if there is one.
func limitTestOf(fn *facts.Func, e ast.Expr) (test limitTest, ok bool) {
	test.BinaryExpr, ok = fn.Parent(e).(*ast.BinaryExpr)
	if !ok || test.Op.Precedence() != token.EQL.Precedence() {
		return test, false
	}
	other := otherOperand(test.BinaryExpr, e)
	test.limit, ok = fn.Int(other)
	test.reversed = other == test.X
	return test, ok && fn.Portable(other)
}

func (t limitTest) holdsFor(n int64) bool {
	x, y := constant.MakeInt64(n), constant.MakeInt64(t.limit)
	if t.reversed {
		x, y = y, x
	}
	return constant.Compare(x, t.Op, y)
}

// sameFrom reports whether the test comes out alike for n and everything above.
func (t limitTest) sameFrom(n int64) bool {
	if t.limit == n {
		return t.holdsFor(n) == t.holdsFor(n+1)
	}
	return t.limit < n
}

func isEquality(op token.Token) bool { return op == token.EQL || op == token.NEQ }

func otherOperand(e *ast.BinaryExpr, operand ast.Expr) ast.Expr {
	if facts.Contains(e.X, operand) {
		return e.Y
	}
	return e.X
}

// givesPlainBool reports whether a value of type bool can stand in for a
// comparison, whose own result suits any Boolean type.
func givesPlainBool(fn *facts.Func, comparison ast.Expr) bool {
	_, ok := types.Unalias(fn.Info.TypeOf(comparison)).(*types.Basic)
	return ok
}
