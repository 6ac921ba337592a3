package rules

// This file has what the guard rules share. A guard is a cheap test that knows the
// result of a dear call for common operands, and leaves the others to that call.

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// guardWith turns a call that gives a bool into "test && call".
func (c *change) guardWith(test string, call *ast.CallExpr) {
	code := test + " && " + c.text(call)
	if parent, ok := c.fn.Parent(call).(*ast.BinaryExpr); ok && facts.IsLogical(parent.Op) {
		c.replace(call, code)
	} else {
		c.replaceWithOperation(call, token.LAND, code)
	}
}

// conditionOf returns the condition under which a call runs, or nil. That is the left side
// of its "&&", or the condition of an if that only returns the call.
func conditionOf(fn *facts.Func, call *ast.CallExpr) ast.Expr {
	switch parent := fn.Parent(call).(type) {
	case *ast.BinaryExpr:
		if parent.Op == token.LAND && ast.Unparen(parent.Y) == call {
			return parent.X
		}
	case *ast.ReturnStmt:
		if branch, ok := fn.Parent(fn.Parent(parent)).(*ast.IfStmt); ok && len(branch.Body.List) == 1 {
			return branch.Cond
		}
	}
	return nil
}

// isTestedBy reports whether the condition of a call has a part that is of the wanted kind and
// looks at the operand. Another rule may have moved that part into a variable.
func isTestedBy(fn *facts.Func, call *ast.CallExpr, operand ast.Expr, wanted func(ast.Expr) bool) bool {
	isOperand := func(e ast.Expr) bool { return fn.Same(e, operand) || fn.Same(fn.Resolve(e), fn.Resolve(operand)) }
	isTest := func(e ast.Expr) bool { return wanted(e) && facts.Any(e, isOperand) }
	condition := conditionOf(fn, call)
	return condition != nil && facts.Any(condition, func(e ast.Expr) bool { return isTest(e) || isTest(fn.Resolve(e)) })
}

// A global is one of the package's variables, with the value that it is declared with.
type global struct {
	*types.Var
	use   ast.Expr
	value ast.Expr
}

// globalOf matches the name of such a variable.
func globalOf(fn *facts.Func, e ast.Expr) (global, bool) {
	v := fn.Var(e)
	if v == nil || facts.IsLocal(v) {
		return global{}, false
	}
	value := declaredValue(fn, v)
	return global{v, e, value}, value != nil
}

// whyNotConstant says why the variable may have another value when the function runs, or returns "".
func (g global) whyNotConstant(fn *facts.Func) string {
	switch {
	case !fn.Fixed(g.Var):
		return g.Name() + " may be changed elsewhere"
	case !fn.PortableType(g.use):
		return becauseBuilds
	case fn.StartupWithout(g.Var) != facts.Ordered:
		return "it may run before " + g.Name() + " is initialised"
	}
	return ""
}

// relyOn puts the change in the second tier if code that is not in view could assign the variable.
func (c *change) relyOn(g global) *change {
	if ownsGlobal(c.fn, g.Var) {
		return c
	}
	return c.assuming("no test, other build or other package changes %s", g.Name())
}

// emptyInterface spells the type for the function's file.
func emptyInterface(fn *facts.Func) string {
	return choice(fn.File.Allows("go1.18") && !fn.Hides("any"), "any", "interface{}")
}

func holdsAnyValue(fn *facts.Func, e ast.Expr) bool {
	_, isParameter := types.Unalias(fn.Info.TypeOf(e)).(*types.TypeParam)
	methods, ok := fn.Info.TypeOf(e).Underlying().(*types.Interface)
	return ok && !isParameter && methods.Empty()
}
