package rules

// This file has small questions about literals.

import (
	"go/ast"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

// isLiteral is false for a named constant, which is worth keeping and may differ between builds.
func isLiteral(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.BasicLit)
	return ok
}

func isEmptyLiteral(fn *facts.Func, e ast.Expr) bool {
	text, ok := fn.String(e)
	return ok && text == "" && isLiteral(e)
}

func isPlainList(literal *ast.CompositeLit) bool {
	return !slices.ContainsFunc(literal.Elts, func(e ast.Expr) bool { _, keyed := e.(*ast.KeyValueExpr); return keyed })
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
