package keep

// This file drops a test's assertions. The test passes, so a branch that fails it is never
// taken, and only the calls on the way to that branch need stay.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/facts"
)

// withoutAssertions drops the assertions and what only they need. Checks of errors stay,
// so that the benchmark never times a failure unawares.
func (d *draft) withoutAssertions() *draft {
	return d.repeat(dropAssertions).try(dropExpected).repeat(dropAssertions, dropUnused, dropEmpty).try(stopAtErrors).try(joinErrorChecks)
}

func dropAssertions(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		switch stmt := stmt.(type) {
		case *ast.ExprStmt:
			edits = append(edits, d.dropIdleCall(stmt)...)
		case *ast.IfStmt:
			edits = append(edits, d.dropFailingBranch(stmt)...)
		}
	}
	return edits
}

func (d *draft) dropIdleCall(stmt *ast.ExprStmt) []edit {
	call := callIn(stmt)
	if call == nil || d.kindOf(call) != idle || d.fails(stmt) || d.testingMethod(call) == "Helper" {
		return nil
	}
	if check := d.asErrorCheck(call); check != "" {
		return []edit{replace(stmt, check)}
	}
	// Such a helper may hold the only check of an error.
	if body := d.bodyOf(call.Fun); body != nil && slices.ContainsFunc(call.Args, d.isError) && facts.Any(body, d.isErrorCheck) {
		return nil
	}
	r := d.residue(true).add(call)
	if r.isTangled {
		return nil
	}
	return []edit{d.become(stmt, r.lines)}
}

// asErrorCheck spells out an assertion such as require.NoError(t, err), and gives "" for any other.
func (d *draft) asErrorCheck(call *ast.CallExpr) string {
	i := slices.IndexFunc(call.Args, d.isError)
	wantsNil := slices.Contains([]string{"NoError", "NoErrorf", "NoErr", "NilError", "Nil"}, calleeName(call))
	if i < 0 || !wantsNil || !d.isAssertion(call) || !d.isOnTestGoroutine(call) {
		return ""
	}
	if id, ok := call.Args[i].(*ast.Ident); ok {
		return fmt.Sprintf("if %[1]s != nil {\n%[2]s.Fatal(%[1]s)\n}", id.Name, d.b)
	}
	return fmt.Sprintf("if err := %s; err != nil {\n%s.Fatal(err)\n}", d.textOf(call.Args[i]), d.b)
}

// isOnTestGoroutine reports whether the function around a node takes a *testing.T.
func (d *draft) isOnTestGoroutine(n ast.Node) bool {
	fn := d.enclosing(n, func(n ast.Node) bool { return isFunction(n) && !d.isIteration(n) })
	if fn == nil {
		return false
	}
	takesT := func(t *ast.FuncType) bool {
		return t.End() <= facts.Body(fn).Pos() && facts.Any(t, func(id *ast.Ident) bool { return id.Name == d.b })
	}
	return facts.Any(fn, takesT)
}

func (d *draft) isError(e ast.Expr) bool {
	return types.Identical(d.typeOf(e), types.Universe.Lookup("error").Type())
}

// fails reports whether a statement is a call that fails the test.
func (d *draft) fails(stmt ast.Stmt) bool {
	call := callIn(stmt)
	if call == nil {
		return false
	}
	name := calleeName(call)
	isFailure := strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Fail")
	switch {
	case d.testingMethod(call) != "":
		return name != "Failed" && (isFailure || strings.HasPrefix(name, "Error"))
	case d.isAssertion(call), packageOf(d.named(call.Fun)) == "log":
		return isFailure
	}
	return false
}

func (d *draft) alwaysFails(stmt ast.Stmt) bool {
	list := listOf(stmt)
	last := slices.IndexFunc(list, d.fails)
	mayLeave := func(s ast.Stmt) bool {
		leaves := func(jump *ast.BranchStmt) bool { return jump.Label != nil || !isLoop(s) }
		return len(own[*ast.ReturnStmt](s)) > 0 || slices.ContainsFunc(own[*ast.BranchStmt](s), leaves) || d.reaches(s, d.skips)
	}
	return last >= 0 && !slices.ContainsFunc(list[:last], mayLeave)
}

func (d *draft) skips(call *ast.CallExpr) bool {
	return strings.HasPrefix(d.testingMethod(call), "Skip")
}

// isErrorCheck reports whether a condition costs next to nothing, and asks whether there is an error.
func (d *draft) isErrorCheck(cond ast.Expr) bool {
	asksOfError := facts.Any(cond, func(e *ast.BinaryExpr) bool {
		name := lastName(e.Y)
		return name != nil && name.Name == "nil" && d.isError(e.X)
	})
	return asksOfError && !facts.Has[*ast.CallExpr](cond)
}

func (d *draft) dropFailingBranch(stmt *ast.IfStmt) []edit {
	isCheck := d.isErrorCheck(stmt.Cond)
	switch next, isChained := stmt.Else.(*ast.IfStmt); {
	case isChained && d.alwaysFails(stmt.Body) && isCheck:
		return d.unchain(stmt, next)
	case isCheck:
		return nil
	case stmt.Else != nil && d.alwaysFails(stmt.Else):
		return []edit{{stmt.Body.End(), stmt.End(), ""}}
	case !d.alwaysFails(stmt.Body):
		return nil
	}
	r := d.residue(true).addFalse(stmt.Cond)
	if r.isTangled {
		return nil
	}
	if stmt.Else != nil {
		r.lines = append(r.lines, d.textOf(stmt.Else))
	}
	return []edit{d.become(stmt, d.afterInit(stmt.Init, r.lines))}
}

// unchain makes a statement of what follows the else of a check that stays.
func (d *draft) unchain(stmt, next *ast.IfStmt) []edit {
	check := "if " + d.span(stmt.Cond.Pos(), stmt.Body.End())
	return []edit{d.become(stmt, d.afterInit(stmt.Init, []string{check, d.textOf(next)}))}
}

// afterInit puts some lines in the scope of a statement's initialiser, which may be nil.
func (d *draft) afterInit(init ast.Stmt, lines []string) []string {
	if init == nil {
		return lines
	}
	return slices.Concat([]string{"{", d.textOf(init)}, lines, []string{"}"})
}

// stopAtErrors has the checks that remain end the benchmark, and not report on every iteration.
func stopAtErrors(d *draft) (edits []edit) {
	for check := range facts.All[*ast.IfStmt](d.file) {
		list := check.Body.List
		if !d.isErrorCheck(check.Cond) || len(list) == 0 || !d.isOnTestGoroutine(check) {
			continue
		}
		call := callIn(list[0])
		suffix, isError := strings.CutPrefix(d.testingMethod(call), "Error")
		if isError && (len(list) == 1 || isJump(list[1])) {
			edits = append(edits, replace(lastName(call.Fun), "Fatal"+suffix), edit{call.End(), list[len(list)-1].End(), ""})
		}
	}
	return edits
}

// joinErrorChecks moves a call whose error is all that is left of its results into the check of that.
func joinErrorChecks(d *draft) (edits []edit) {
	for _, stmt := range d.statements() {
		list := listOf(d.parent[stmt])
		check, isIf := stmt.(*ast.IfStmt)
		i := slices.Index(list, stmt)
		if !isIf || i == 0 || check.Init != nil || !d.isErrorCheck(check.Cond) {
			continue
		}
		assign, isAssignment := list[i-1].(*ast.AssignStmt)
		if !isAssignment || len(d.declaredBy(assign)) != 1 || strings.TrimSpace(d.span(assign.End(), check.Pos())) != "" {
			continue
		}
		isElsewhere := func(id *ast.Ident) bool { return !facts.Contains(check, id) }
		isNamed := func(e ast.Expr) bool { return !facts.IsBlank(e) }
		isShort := !strings.Contains(d.textOf(assign), "\n") && len(subset.Where(assign.Lhs, isNamed)) == 1
		if isShort && !slices.ContainsFunc(d.uses(d.declaredBy(assign)[0]), isElsewhere) {
			edits = append(edits, edit{assign.Pos(), check.Cond.Pos(), "if " + d.textOf(assign) + "; "})
		}
	}
	return edits
}

// isJump reports whether a statement only ends a function or a turn of a loop.
func isJump(stmt ast.Stmt) bool {
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		return len(stmt.Results) == 0
	case *ast.BranchStmt:
		return stmt.Tok == token.CONTINUE && stmt.Label == nil
	}
	return false
}
