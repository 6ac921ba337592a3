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

// constantChars returns the value of a string constant, or of one converted to bytes, or "".
func constantChars(fn *facts.Func, e ast.Expr) string {
	if operand := convertedOperand(fn, e); operand != nil && types.Identical(fn.Info.TypeOf(e), types.NewSlice(types.Typ[types.Byte])) {
		e = operand
	}
	text, _ := fn.String(e)
	return text
}

// convertedOperand returns x if e is a conversion T(x), or nil.
func convertedOperand(fn *facts.Func, e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && fn.Info.Types[call.Fun].IsType() {
		return call.Args[0]
	}
	return nil
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// isResultUsed reports whether a call with this parent could be any other expression.
func isResultUsed(parent ast.Node) bool {
	switch parent.(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
		return false
	}
	return true
}

// unchangedBy reports whether operand is the same before and after other is evaluated.
func unchangedBy(fn *facts.Func, operand, other ast.Expr) bool {
	address, ok := ast.Unparen(operand).(*ast.UnaryExpr)
	return fn.Pure(other) || ok && address.Op == token.AND && fn.Var(address.X) != nil || fn.Region(other).Keeps(operand)
}
