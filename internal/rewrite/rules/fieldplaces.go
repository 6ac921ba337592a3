package rules

// This file has small questions about the mentions of a struct's field.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// fieldOf returns the field that e selects, or nil.
func fieldOf(fn *facts.Func, e ast.Expr) *types.Var {
	sel, _ := ast.Unparen(e).(*ast.SelectorExpr)
	if chosen := fn.Info.Selections[sel]; chosen != nil && chosen.Kind() == types.FieldVal {
		return chosen.Obj().(*types.Var)
	}
	return nil
}

// fieldPlace returns the selector that ends in a field's name, or the name itself if it is a key in a literal.
func fieldPlace(fn *facts.Func, use *ast.Ident) ast.Expr {
	if sel, ok := fn.Parent(use).(*ast.SelectorExpr); ok {
		return sel
	}
	return use
}

// valueGiven returns what a literal or an assignment of single values puts in place, or nil.
func valueGiven(fn *facts.Func, place ast.Expr) ast.Expr {
	switch parent := fn.Parent(place).(type) {
	case *ast.KeyValueExpr:
		if parent.Key == place {
			return parent.Value
		}
	case *ast.AssignStmt:
		if i := slices.Index(parent.Lhs, place); i >= 0 && len(parent.Lhs) == len(parent.Rhs) {
			return parent.Rhs[i]
		}
	}
	return nil
}

// A fieldAppend is "x.f = append(x.f, value)".
type fieldAppend struct {
	stmt         *ast.AssignStmt
	place, value ast.Expr
	field        *types.Var
}

func asFieldAppend(fn *facts.Func, stmt *ast.AssignStmt) (a fieldAppend, ok bool) {
	field, call := fieldOf(fn, stmt.Lhs[0]), fn.Call(stmt.Rhs[0], "append")
	if field == nil || call == nil || len(stmt.Lhs) != 1 || len(call.Args) != 2 || !fn.Listed(stmt) {
		return a, false
	}
	a = fieldAppend{stmt, stmt.Lhs[0], call.Args[1], field}
	return a, fn.Same(a.place, call.Args[0]) && isCheap(fn, a.place) && isSlice(fn, a.place)
}
