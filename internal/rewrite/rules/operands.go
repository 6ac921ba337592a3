package rules

// This file has small questions about calls and their operands.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

// textOf returns x if e is []byte(x), and otherwise e.
func textOf(fn *facts.Func, e ast.Expr) ast.Expr {
	if operand := fn.Converted(e); operand != nil && types.Identical(fn.Info.TypeOf(e), types.NewSlice(types.Typ[types.Byte])) {
		return operand
	}
	return e
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// isWholeStatement reports whether call stands where no other expression could.
func isWholeStatement(fn *facts.Func, call *ast.CallExpr) bool {
	switch fn.Parent(call).(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// unchangedBy reports whether operand is the same before and after other is evaluated.
func unchangedBy(fn *facts.Func, operand, other ast.Expr) bool {
	address, ok := ast.Unparen(operand).(*ast.UnaryExpr)
	return fn.Pure(other) || ok && address.Op == token.AND && fn.Var(address.X) != nil || fn.Region(other).Keeps(operand)
}

// raceToPanic reports whether the order of the operands may decide which panic
// happens. A call keeps its place ahead of what follows it.
func raceToPanic(fn *facts.Func, operands ...ast.Expr) bool {
	for i, a := range operands {
		for _, b := range operands[:i] {
			if !fn.Ordered(b) && fn.Effects(a).Races(fn.Effects(b)) && fn.MayPanicAfter(a, b) && fn.MayPanicAfter(b, a) {
				return true
			}
		}
	}
	return false
}

// racesEarlier reports whether e may panic in another way than an operand to its
// left. That shows when e becomes a call or stops being one, as calls run first.
func racesEarlier(fn *facts.Func, e ast.Expr, mine facts.Effect) bool {
	return slices.ContainsFunc(fn.Before(e, fn.Statement(e)), func(n ast.Node) bool {
		operand, ok := n.(ast.Expr)
		if !ok {
			return false
		}
		logic, _ := fn.Parent(operand).(*ast.BinaryExpr)
		_, guard := fn.Parent(operand).(*ast.IfStmt)
		guard = guard || logic != nil && logic.Op.Precedence() <= token.LAND.Precedence()
		return !guard && fn.Effects(operand).Races(mine)
	})
}
