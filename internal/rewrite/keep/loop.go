package keep

// This file places the loops that are to be timed. Until a draft is finished each is
//
//	for whetLoop() {
//		func() { … }()
//	}
//
// so that a return or a defer in it means what it did in the test.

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

// A layout says where a draft's loops go.
type layout struct {
	// entersHelpers puts the loop inside a helper that a test leaves all its work to.
	entersHelpers bool
	hoistsSetUp   bool
	// fresh holds the variables that each iteration must make anew, by where they are declared.
	fresh map[token.Pos]bool
}

// leaves returns the functions that get a loop: the subtests that have none of their own.
func (d *draft) leaves(l layout) (leaves []*ast.BlockStmt) {
	bodies := []*ast.BlockStmt{d.root().Body}
	for run := range facts.All[*ast.CallExpr](d.file) {
		if d.isRun(run) {
			bodies = append(bodies, d.subtestBody(run))
		}
	}
	for _, body := range bodies {
		if body != nil && !d.reaches(body, d.isRun) && !slices.Contains(leaves, body) {
			leaves = append(leaves, body)
		}
	}
	// One that hands over to another has its loop there.
	leaves = subset.Where(leaves, func(leaf *ast.BlockStmt) bool {
		call := d.delegation(leaf)
		return call == nil || !slices.Contains(leaves, d.function(call.Fun))
	})
	if l.entersHelpers {
		return d.enterHelpers(leaves)
	}
	return leaves
}

// enterHelpers replaces the leaves that end in a call of a helper by that helper, if it has no other caller.
func (d *draft) enterHelpers(leaves []*ast.BlockStmt) (entered []*ast.BlockStmt) {
	callers := map[types.Object]int{}
	for _, leaf := range leaves {
		if call := d.delegation(leaf); call != nil {
			callers[d.named(call.Fun)]++
		}
	}
	for _, leaf := range leaves {
		if call := d.delegation(leaf); call != nil && callers[d.named(call.Fun)] == len(d.uses(d.named(call.Fun))) {
			leaf = d.function(call.Fun)
		}
		if !slices.Contains(entered, leaf) {
			entered = append(entered, leaf)
		}
	}
	return entered
}

// delegation returns a function's last call, if that hands t to a helper and does all the work.
func (d *draft) delegation(body *ast.BlockStmt) *ast.CallExpr {
	last := len(body.List) - 1
	if last < 0 || d.workStart(body.List) != last {
		return nil
	}
	call := callIn(body.List[last])
	if call == nil || d.named(call.Fun) == nil || d.function(call.Fun) == nil {
		return nil
	}
	takesT := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isOfTestingT(d.typeOf(arg)) })
	isGivenWork := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return facts.Any(arg, d.isWork) })
	if !takesT || isGivenWork {
		return nil
	}
	return call
}

func (d *draft) isWork(call *ast.CallExpr) bool {
	return d.kindOf(call) == work && !d.isConstructor(call)
}

// workStart returns the index of the first statement that is no set-up. That is the first
// to call what the test is named after, or else to make a request of a handler, or else to do
// more than make values.
func (d *draft) workStart(list []ast.Stmt) int {
	first := func(test func(*ast.CallExpr) bool) int {
		return slices.IndexFunc(list, func(stmt ast.Stmt) bool {
			_, isPostponed := stmt.(*ast.DeferStmt)
			return !isPostponed && !d.declaresOnlyExpected(stmt) && slices.ContainsFunc(own[*ast.CallExpr](stmt), test)
		})
	}
	reachesSubject := func(call *ast.CallExpr) bool {
		return !d.hasConstructorName(call) && !isHandler(d.typeOf(call)) && d.reaches(call, d.callsSubject)
	}
	reachesHandler := func(call *ast.CallExpr) bool { return !d.hasConstructorName(call) && d.reaches(call, d.isRequest) }
	isAnyWork := func(call *ast.CallExpr) bool { return d.kindOf(call) == work }
	for _, test := range []func(*ast.CallExpr) bool{reachesSubject, reachesHandler, d.isWork, isAnyWork} {
		if i := first(test); i >= 0 {
			return i
		}
	}
	return 0
}

func (d *draft) declaresOnlyExpected(stmt ast.Stmt) bool {
	vars := d.declaredBy(stmt)
	return len(vars) == 1 && expectedName().MatchString(vars[0].Name())
}

// split parts a leaf's statements into those before its loop and those in it.
func (d *draft) split(leaf *ast.BlockStmt, l layout) (setUp, timed []ast.Stmt) {
	start := 0
	if l.hoistsSetUp {
		start = d.workStart(leaf.List)
	}
	inLoop := map[*types.Var]bool{}
	for i, stmt := range leaf.List {
		if i < start && d.resetsState(stmt) {
			start = i
		}
		isFresh := func(v *types.Var) bool { return inLoop[v] || l.fresh[v.Pos()] && declares(leaf, v) }
		recovers := d.reaches(stmt, func(call *ast.CallExpr) bool { return calleeName(call) == "recover" })
		mayBeSetUp := i < start || d.tempDirOf(stmt) != ""
		if mayBeSetUp && !recovers && !d.readsClock(stmt) && !slices.ContainsFunc(d.variables(stmt), isFresh) {
			setUp = append(setUp, stmt)
			continue
		}
		timed = append(timed, stmt)
		for _, assign := range own[*ast.AssignStmt](stmt) {
			for _, target := range assign.Lhs {
				if v, ok := d.named(target).(*types.Var); ok {
					inLoop[v] = true
				}
			}
		}
		for _, v := range d.declaredBy(stmt) {
			inLoop[v] = true
		}
	}
	return setUp, timed
}

// resetsState reports whether a statement can only be there for what it does to package
// variables or files, which the work may then use up unseen.
func (d *draft) resetsState(stmt ast.Stmt) bool {
	isLocal := func(v *types.Var) bool { return v.Kind() != types.PackageVar && !isOfTestingT(v.Type()) }
	switch stmt := stmt.(type) {
	case *ast.ExprStmt:
		isOfTest := d.testingMethod(callIn(stmt)) != ""
		return !isOfTest && d.kindUnder(stmt) != idle && !slices.ContainsFunc(d.variables(stmt), isLocal)
	case *ast.AssignStmt:
		targets := d.variables(stmt.Lhs[0])
		return len(targets) > 0 && targets[0].Kind() == types.PackageVar
	}
	return false
}

// withLoops places the loops. head gives each its first line, from the variables that outlive an iteration.
func (d *draft) withLoops(l layout, head func(outliving []*types.Var) string) *draft {
	return d.apply(func(d *draft) (edits []edit) {
		for _, leaf := range d.leaves(l) {
			setUp, timed := d.split(leaf, l)
			text := fmt.Sprintf("{\n%s\n\n%s {\nfunc() {\n%s\n}()\n}\n}",
				d.join(leaf, setUp), head(d.outliving(leaf, timed)), d.join(leaf, timed))
			edits = append(edits, replace(leaf, text))
		}
		return edits
	})
}

func markedLoop([]*types.Var) string { return "for " + loopMarker + "()" }

// join returns some statements of a block, each with the comments and the space before it.
func (d *draft) join(block *ast.BlockStmt, chosen []ast.Stmt) string {
	var text string
	from := block.Lbrace + 1
	for _, stmt := range block.List {
		_, end := d.extent(stmt)
		if slices.Contains(chosen, stmt) {
			text += strings.TrimRight(d.span(from, end), "\n") + "\n"
		}
		from = end
	}
	return strings.TrimSpace(text)
}

// outliving returns the variables of a leaf that one iteration could leave changed for the next.
func (d *draft) outliving(leaf *ast.BlockStmt, timed []ast.Stmt) []*types.Var {
	var setUp []*types.Var
	for _, stmt := range leaf.List {
		if !slices.Contains(timed, stmt) {
			setUp = append(setUp, d.declaredBy(stmt)...)
		}
	}
	isHidden := func(v *types.Var) bool {
		return slices.ContainsFunc(setUp, func(other *types.Var) bool { return other.Name() == v.Name() })
	}
	outer := slices.DeleteFunc(d.variables(leaf), func(v *types.Var) bool {
		isOfTests := packageOf(v) == d.path && !d.isProduct(v)
		return declares(leaf, v) || !isOfTests || isOfTestingT(v.Type()) || isHidden(v)
	})
	return append(setUp, outer...)
}

func (d *draft) timedLoops() (loops []*ast.ForStmt) {
	for loop := range facts.All[*ast.ForStmt](d.file) {
		if isTimedLoop(loop) {
			loops = append(loops, loop)
		}
	}
	return loops
}

func isTimedLoop(n ast.Node) bool {
	loop, ok := n.(*ast.ForStmt)
	return ok && loop.Cond != nil && types.ExprString(loop.Cond) == loopMarker+"()"
}

// iterationOf returns the body of a timed loop's function. It is empty if that was dropped as idle.
func iterationOf(loop *ast.ForStmt) *ast.BlockStmt {
	if len(loop.Body.List) == 0 {
		return loop.Body
	}
	return callIn(loop.Body.List[0]).Fun.(*ast.FuncLit).Body
}

// isIteration reports whether a node is the function of a timed loop.
func (d *draft) isIteration(n ast.Node) bool {
	loop, ok := d.enclosing(n, isTimedLoop).(*ast.ForStmt)
	return ok && d.parent[iterationOf(loop)] == n
}

func (d *draft) setUpOf(loop *ast.ForStmt) []ast.Stmt {
	list := listOf(d.parent[loop])
	return list[:slices.Index(list, ast.Stmt(loop))]
}

// deferCleanups has an iteration clean up after itself, where t.Cleanup would wait for the last.
func deferCleanups(d *draft) (edits []edit) {
	for _, loop := range d.timedLoops() {
		for _, stmt := range own[*ast.ExprStmt](iterationOf(loop)) {
			if call := callIn(stmt); d.isCleanup(call) {
				edits = append(edits, replace(stmt, "defer "+d.textOf(call.Args[0])+"()"))
			}
		}
	}
	return edits
}

func (d *draft) isCleanup(call *ast.CallExpr) bool { return d.testingMethod(call) == "Cleanup" }
