package rules

// This file asks what is known of a pointer whose target a call copies. It traces a parameter
// back to its callers, so that a value that one rewrite has made a pointer can be passed on by the next.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// givenTo returns what each call passes for the pointer parameter that e names, or nil if that is not known.
func givenTo(fn *facts.Func, e ast.Expr) (operands []ast.Expr) {
	v := fn.Local(e)
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok || !fn.Fixed(v) {
		return nil
	}
	for _, p := range parametersOf(fn, decl) {
		if p.v == v && fn.Internal(p.function()) && !p.isGeneric() && !interfaceMayNeed(fn, p.decl) {
			for _, call := range p.calls() {
				operands = append(operands, ast.Unparen(p.operand(call)))
			}
		}
	}
	return operands
}

// addressed returns x if e is "&x", or a receiver x whose address a call takes.
func addressed(fn *facts.Func, e ast.Expr, pointer types.Type) ast.Expr {
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return ast.Unparen(address.X)
	}
	if types.Identical(types.NewPointer(fn.Info.TypeOf(e)), pointer) {
		return e
	}
	return nil
}

// comesFromAddresses reports whether the pointer e is a parameter that every call gives the
// address of a place that passes the test, or another such parameter.
func comesFromAddresses(fn *facts.Func, e ast.Expr, seen map[*types.Var]bool, test func(place ast.Expr) bool) bool {
	operands := givenTo(fn, e)
	if operands == nil || seen[fn.Local(e)] {
		return operands != nil
	}
	seen[fn.Local(e)] = true
	return every(operands, func(operand ast.Expr) bool {
		if place := addressed(fn, operand, fn.Info.TypeOf(e)); place != nil {
			return test(place)
		}
		isPassedOn := types.Identical(fn.Info.TypeOf(operand), fn.Info.TypeOf(e))
		return isPassedOn && comesFromAddresses(fn.Around(operand), operand, seen, test)
	})
}

func isNeverNil(fn *facts.Func, pointer ast.Expr) bool {
	address, ok := fn.Resolve(pointer).(*ast.UnaryExpr)
	return ok && address.Op == token.AND ||
		comesFromAddresses(fn, pointer, map[*types.Var]bool{}, func(ast.Expr) bool { return true })
}

// pointsToCallersOwn reports whether a pointer leads to a literal or to a local variable of a
// caller, which is only read for as long as that call runs.
func pointsToCallersOwn(fn *facts.Func, pointer ast.Expr) bool {
	return comesFromAddresses(fn, pointer, map[*types.Var]bool{}, func(place ast.Expr) bool {
		if _, isLiteral := place.(*ast.CompositeLit); isLiteral {
			address, _ := fn.Parent(place).(*ast.UnaryExpr)
			return address != nil && fn.Fate(address) == 0
		}
		v := fn.Storage(place)
		return v != nil && facts.IsLocal(v) && fn.Undisturbed(place, facts.Enclosing[*ast.CallExpr](fn.Package, place))
	})
}

// wasDereferenced reports whether a pointer has been followed on every path to where it is named.
func wasDereferenced(fn *facts.Func, pointer ast.Expr) bool {
	v := fn.Local(pointer)
	return fn.Fixed(v) && !fn.Captured(v) && !fn.HasGoto() && slices.ContainsFunc(fn.Uses(v), func(use *ast.Ident) bool {
		stmt := fn.Statement(use)
		isEarlier := stmt != nil && stmt.End() <= pointer.Pos() && facts.Contains(fn.Parent(stmt), pointer)
		return isEarlier && surelyDereferences(fn, use)
	})
}

// surelyDereferences reports whether a field is picked from use whenever its statement runs.
func surelyDereferences(fn *facts.Func, use *ast.Ident) bool {
	sel, ok := fn.Parent(use).(*ast.SelectorExpr)
	if !ok || fn.Info.Selections[sel].Kind() != types.FieldVal || !fn.RunsWithStatement(sel) {
		return false
	}
	// Neither a constant length nor a range need evaluate its operand.
	stmt := fn.Statement(use)
	return !facts.Any(stmt, func(n ast.Node) bool {
		e, _ := n.(ast.Expr)
		_, isRange := n.(*ast.RangeStmt)
		return (isRange || fn.IsConstant(e)) && facts.Contains(n, use)
	})
}
