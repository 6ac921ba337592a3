package keep

// This file drops the code that builds an expected value and compares it with the result.
// That often calls the user's own functions, so only names tell it from the work.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

func dropExpected(d *draft) (edits []edit) {
	for _, loop := range d.timedLoops() {
		list := slices.Concat(d.setUpOf(loop), iterationOf(loop).List)
		e := expectation{draft: d, list: list, vars: map[*types.Var]bool{}}
		for e.grow() {
		}
		if e.isOnlyExpectation() {
			for _, stmt := range e.about {
				edits = append(edits, d.remove(stmt))
			}
		}
	}
	return edits
}

// An expectation is the statements of a list that are about expected values.
type expectation struct {
	*draft
	list, about []ast.Stmt
	vars        map[*types.Var]bool
}

// grow adds statements and variables, and reports whether it found any.
func (e *expectation) grow() bool {
	before := len(e.about) + len(e.vars)
	for i, stmt := range e.list {
		if slices.Contains(e.about, stmt) {
			continue
		}
		check, isIf := stmt.(*ast.IfStmt)
		checksLast := isIf && check.Init == nil && e.isErrorCheck(check.Cond) && i > 0 && slices.Contains(e.about, e.list[i-1])
		if checksLast || e.isAbout(stmt) {
			e.about = append(e.about, stmt)
			e.adopt(stmt)
		}
	}
	return len(e.about)+len(e.vars) > before
}

func (e *expectation) isAbout(stmt ast.Stmt) bool {
	_, isAssignment := stmt.(*ast.AssignStmt)
	isExpected := func(v *types.Var) bool {
		return e.vars[v] || e.isListed(v) && expectedName().MatchString(v.Name())
	}
	return slices.ContainsFunc(e.variables(stmt), isExpected) || isAssignment && facts.Any(stmt, e.isComparison)
}

// isListed reports whether one of the statements declares a variable for those after it.
func (e *expectation) isListed(v *types.Var) bool {
	return slices.ContainsFunc(e.list, func(s ast.Stmt) bool { return slices.Contains(e.declaredBy(s), v) })
}

// adopt takes in what a statement declares, and the parts that it adds to an expected value.
func (e *expectation) adopt(stmt ast.Stmt) {
	for _, v := range e.declaredBy(stmt) {
		if v.Name() != "err" {
			e.vars[v] = true
		}
	}
	for call := range facts.All[*ast.CallExpr](stmt) {
		if !e.isOnExpected(call) || e.isComparison(call) {
			continue
		}
		for _, arg := range call.Args {
			if v, ok := e.named(arg).(*types.Var); ok && e.isListed(v) {
				e.vars[v] = true
			}
		}
	}
}

// isOnExpected reports whether a call is of a method of an expected value.
func (e *expectation) isOnExpected(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	vars := e.variables(method.X)
	return len(vars) > 0 && e.vars[vars[0]]
}

// isOnlyExpectation reports whether the statements hold none of the work, as they would in
// a round trip that starts from the expected value.
func (e *expectation) isOnlyExpectation() bool {
	first := slices.IndexFunc(e.list, func(s ast.Stmt) bool { return !slices.Contains(e.about, s) && facts.Any(s, e.isWork) })
	if first < 0 {
		return false
	}
	for _, stmt := range e.about {
		isAfterWork := stmt.Pos() > e.list[first].Pos()
		mayBeWork := func(call *ast.CallExpr) bool {
			isBuilding := isAfterWork && e.isOnExpected(call) && !e.callsSubject(call)
			return e.kindOf(call) != idle && !e.isConstructor(call) && !isBuilding
		}
		if facts.Any(stmt, mayBeWork) {
			return false
		}
	}
	return true
}
