package rules

// This file rewrites code around a call that gave a value and an error, once the
// error is known to be nil.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/rules/facts"
)

const becauseResultsPassed = "its results don't go straight to an assignment or a return"

// pairAssignment returns the statement that assigns both results of call, or nil.
func pairAssignment(fn *facts.Func, call *ast.CallExpr) *ast.AssignStmt {
	if assign, ok := fn.Parent(call).(*ast.AssignStmt); ok && len(assign.Lhs) == 2 && assign.Rhs[0] == call {
		return assign
	}
	return nil
}

// pairReplaceable reports whether call can give way to a list of two expressions.
func pairReplaceable(fn *facts.Func, call *ast.CallExpr) bool {
	if ret, ok := fn.Parent(call).(*ast.ReturnStmt); ok {
		return ret.Results[0] == call
	}
	assign := pairAssignment(fn, call)
	return assign != nil && fn.Pure(assign.Lhs[0]) && fn.Pure(assign.Lhs[1])
}

// replaceInfallible puts value in place of a call for which pairReplaceable
// holds. The negation of a Boolean value may be given, for a neater condition.
func (c *change) replaceInfallible(call *ast.CallExpr, value, negation string) {
	assign := pairAssignment(c.fn, call)
	switch {
	case assign != nil && negation != "" && c.inlineIntoCondition(assign, value, negation):
	case assign != nil && c.dropError(assign):
		c.assignFirst(assign, value)
	case assign != nil && c.declared(assign.Lhs[1]) != nil:
		c.replace(call, value+", error(nil)")
	default:
		c.replace(call, value+", nil")
	}
}

// assignFirst turns "x, err := f()" into "x := value".
func (c *change) assignFirst(assign *ast.AssignStmt, value string) {
	op := " = "
	if c.fn.Declared(assign.Lhs[0]) != nil {
		op = " := "
	}
	c.replaceSpan(assign.Lhs[0].End(), assign.End(), op+value)
}

// inlineIntoCondition turns "if ok, _ := f(); ok" into "if value".
func (c *change) inlineIntoCondition(assign *ast.AssignStmt, value, negation string) bool {
	stmt, ok := c.fn.Parent(assign).(*ast.IfStmt)
	v := c.fn.Declared(assign.Lhs[0])
	if !ok || v == nil || !facts.IsBlank(assign.Lhs[1]) || len(c.fn.Uses(v)) != 1 {
		return false
	}
	cond := stmt.Cond
	if not, ok := cond.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		cond, value = not.X, negation
	}
	if c.fn.Var(cond) != v {
		return false
	}
	c.replaceSpan(assign.Pos(), stmt.Cond.End(), value)
	return true
}

// dropError removes the checks of the error that assign declares, and reports
// whether that leaves it unused. If not, it changes nothing.
func (c *change) dropError(assign *ast.AssignStmt) bool {
	err := c.declared(assign.Lhs[1])
	if err == nil {
		return facts.IsBlank(assign.Lhs[1])
	}
	var branches []*ast.IfStmt
	var conditions []*ast.BinaryExpr
	for _, use := range c.fn.Uses(err) {
		if use.Pos() < assign.End() || len(branches) > 0 && facts.Contains(branches[0], use) {
			continue
		}
		if redeclares(c.fn, use, assign) {
			c.heirs = append(c.heirs, use)
			break
		}
		if branch := errorBranch(c.fn, use); branch != nil && branch == c.fn.Next(assign) && c.canDrop(branch, err) {
			branches = append(branches, branch)
		} else if condition := decidedByRest(c.fn, use); condition != nil {
			conditions = append(conditions, condition)
		} else {
			return false
		}
	}
	for _, branch := range branches {
		c.remove(branch)
	}
	for _, condition := range conditions {
		c.replaceSpan(condition.Pos(), condition.Y.Pos(), "")
	}
	return true
}

// declared returns the variable that e declares once the change is made, or nil.
func (c *change) declared(e ast.Expr) *types.Var {
	if slices.Contains(c.heirs, e) {
		return c.fn.Var(e)
	}
	return c.fn.Declared(e)
}

// redeclares reports whether use is in a later ":=" that would declare the same
// variable if the first one didn't.
func redeclares(fn *facts.Func, use *ast.Ident, first *ast.AssignStmt) bool {
	assign, ok := fn.Parent(use).(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Rhs) != 1 || fn.HasGoto() {
		return false
	}
	i := slices.Index(assign.Lhs, ast.Expr(use))
	results, ok := fn.Info.TypeOf(assign.Rhs[0]).(*types.Tuple)
	err := fn.Var(first.Lhs[1])
	readLater := slices.ContainsFunc(fn.Uses(err), func(id *ast.Ident) bool { return id.Pos() > assign.End() && fn.Access(id) == facts.Read })
	return i >= 0 && ok && types.Identical(results.At(i).Type(), err.Type()) && !fn.Mentions(assign.Rhs[0], err) && readLater
}

// errorBranch matches "if err != nil { … }".
func errorBranch(fn *facts.Func, err *ast.Ident) *ast.IfStmt {
	if test, ok := fn.Parent(err).(*ast.BinaryExpr); ok && test.Op == token.NEQ && fn.IsNil(test.Y) {
		if stmt, ok := fn.Parent(test).(*ast.IfStmt); ok && stmt.Init == nil && stmt.Else == nil {
			return stmt
		}
	}
	return nil
}

// decidedByRest matches "err != nil || rest" and "err == nil && rest".
func decidedByRest(fn *facts.Func, err *ast.Ident) *ast.BinaryExpr {
	test, ok := fn.Parent(err).(*ast.BinaryExpr)
	if !ok || !fn.IsNil(test.Y) {
		return nil
	}
	logic, ok := fn.Parent(test).(*ast.BinaryExpr)
	if ok && logic.X == test && logic.Y == ast.Unparen(logic.Y) &&
		(test.Op == token.NEQ && logic.Op == token.LOR || test.Op == token.EQL && logic.Op == token.LAND) {
		return logic
	}
	return nil
}

// canDrop reports whether the code still compiles without a branch that never
// runs, and still initialises the same packages.
func (c *change) canDrop(branch *ast.IfStmt, err *types.Var) bool {
	return !facts.Any(branch.Body, func(id *ast.Ident) bool {
		switch obj := c.fn.Info.Uses[id].(type) {
		case nil:
			return false
		case *types.Label:
			return true
		case *types.PkgName:
			return !slices.Contains([]string{"errors", "fmt", "log", "os"}, obj.Imported().Path()) && !c.readElsewhere(obj, branch)
		case *types.Var:
			if facts.IsLocal(obj) {
				return obj != err && obj.Kind() == types.LocalVar && obj.Pos() < branch.Pos() && !c.readElsewhere(obj, branch)
			}
		}
		_, qualified := c.fn.Parent(id).(*ast.SelectorExpr)
		from := c.fn.Info.Uses[id].Pkg()
		return from != nil && from != c.fn.Types && !qualified // a dot import, perhaps
	})
}

// readElsewhere leaves out the arguments of compilations, which may be going too.
func (c *change) readElsewhere(obj types.Object, branch *ast.IfStmt) bool {
	return slices.ContainsFunc(c.fn.Uses(obj), func(use *ast.Ident) bool {
		call, _ := c.fn.Parent(use).(ast.Expr)
		_, compiled := asCompilation(c.fn, call)
		return !facts.Contains(branch, use) && !c.isDropped(use) && !compiled && c.fn.Access(use) == facts.Read
	})
}
