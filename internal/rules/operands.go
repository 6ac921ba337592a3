package rules

// This file has small questions about calls and their operands.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/rules/facts"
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
