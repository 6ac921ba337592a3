package rules

// This file decides whether a literal could be built once, at package level.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// isConstantLiteral reports whether e is made of constants alone, cannot panic,
// and means the same at package level.
func isConstantLiteral(fn *facts.Func, e *ast.CompositeLit) bool {
	return isMadeOfConstants(fn, e) && !mentionsLocals(fn, e)
}

// mentionsLocals reports whether e names a variable, or anything that a function declares.
func mentionsLocals(fn *facts.Func, e ast.Expr) bool {
	return facts.Any(e, func(id *ast.Ident) bool { return facts.IsLocal(fn.Info.Uses[id]) || fn.Var(id) != nil })
}

func isMadeOfConstants(fn *facts.Func, e ast.Expr) bool {
	literal, ok := ast.Unparen(e).(*ast.CompositeLit)
	if !ok {
		return fn.IsConstant(e) || fn.IsNil(e) || isImportedFunction(fn, e)
	}
	if table, ok := fn.Underlying(literal).(*types.Map); ok && !isPlainValue(table.Key()) {
		return false
	}
	_, isStruct := fn.Underlying(literal).(*types.Struct)
	return !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			keyVaries := !isStruct && !isMadeOfConstants(fn, pair.Key)
			return keyVaries || !isMadeOfConstants(fn, pair.Value)
		}
		return !isMadeOfConstants(fn, element)
	})
}

// isImportedFunction matches the name of another package's function. One of this package
// could make a cycle of initialisation with the table.
func isImportedFunction(fn *facts.Func, e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok || fn.Info.Selections[name] != nil {
		return false
	}
	_, isFunction := fn.Info.Uses[name.Sel].(*types.Func)
	return isFunction
}
