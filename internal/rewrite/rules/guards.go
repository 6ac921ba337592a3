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

// testBefore returns the last term of the condition under which a call runs, or nil. That
// is its left neighbour in "&&", or the condition of an if that only returns the call.
func testBefore(fn *facts.Func, call *ast.CallExpr) (test ast.Expr) {
	switch parent := fn.Parent(call).(type) {
	case *ast.BinaryExpr:
		if parent.Op == token.LAND && ast.Unparen(parent.Y) == call {
			test = parent.X
		}
	case *ast.ReturnStmt:
		if branch, ok := fn.Parent(fn.Parent(parent)).(*ast.IfStmt); ok && len(branch.Body.List) == 1 {
			test = branch.Cond
		}
	}
	if and, ok := test.(*ast.BinaryExpr); ok && and.Op == token.LAND {
		return and.Y
	}
	return test
}

// isTested reports whether the term just before a call looks at the operand already.
func isTested(fn *facts.Func, call *ast.CallExpr, operand ast.Expr) bool {
	test := testBefore(fn, call)
	return test != nil && holdsSame(fn, test, operand)
}

func holdsSame(fn *facts.Func, root ast.Node, e ast.Expr) bool {
	return facts.Any(root, func(other ast.Expr) bool { return fn.Same(other, e) })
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
	if v == nil || facts.IsLocal(v) || fn.Declarer(v) == nil {
		return global{}, false
	}
	spec, _ := fn.Parent(fn.Declarer(v)).(*ast.ValueSpec)
	if spec == nil || len(spec.Names) != 1 || len(spec.Values) != 1 {
		return global{}, false
	}
	return global{v, e, spec.Values[0]}, true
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
	if c.fn.Internal(g.Var) {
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
