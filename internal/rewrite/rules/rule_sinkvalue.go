package rules

// sink-value computes a costly pure value only where it is needed:
//
//	v := f(x); if c { use(v) }                  in the one branch that uses it
//	v := f(x); if c { return }; use(v)          below the early return
//	v := f(x); for … { if c { return g(v) } }   in each of a few branches that end the function
//	v := f(x); if c { v = y }                   in an else, since the result is otherwise dropped

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var sinkValue = newRule("sink-value", "compute the value only where it is used", findEarlyValues, winsAtAnySize())

// maxHomes is how many copies of a definition a reader would put up with.
const maxHomes = 3

const becauseInputs = "what it is computed from may change before it is used"

// A sinking is a definition on its way down to its uses.
type sinking struct {
	fn  *facts.Func
	v   *types.Var
	def facts.Definition
}

func findEarlyValues(fn *facts.Func) (found []finding) {
	for name := range facts.All[*ast.Ident](fn.Body) {
		v := fn.Declared(name)
		if v == nil || len(fn.Uses(v)) == 0 {
			continue
		}
		def, _ := fn.Definition(v)
		if !def.Alone || def.Value == nil || !isWorthSinking(fn, def.Value) {
			continue
		}
		s := sinking{fn, v, def}
		if override := s.override(); override != nil {
			found = append(found, s.moveToElse(override)...)
			continue
		}
		homes := s.homes()
		if len(homes) == 0 || !every(homes, s.isSometimesSkipped) || !fn.Pure(def.Value) || !fn.Costly(def.Value) {
			continue
		}
		if why := s.obstacle(homes); why != "" {
			found = append(found, refuse(v.Name(), def.Value, why))
		} else {
			found = append(found, offer(v.Name(), []ast.Node{def.Value}, s.moveTo(homes)))
		}
	}
	return found
}

// isWorthSinking leaves out what is there to check its operands, and closures, which cost nothing until called.
func isWorthSinking(fn *facts.Func, value ast.Expr) bool {
	return !fn.IsConstant(value) && !facts.Has[*ast.FuncLit](value) && !strings.HasPrefix(calledNameOf(fn, value), "Must")
}

func calledNameOf(fn *facts.Func, e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		return calledName(fn, call)
	}
	return ""
}

// homes returns the statements to put the definition before.
func (s sinking) homes() []ast.Stmt {
	if exits := s.exits(); len(exits) > 0 && len(exits) <= maxHomes && s.fn.Fixed(s.v) {
		return exits
	}
	list, i := s.fn.Siblings(s.def.Stmt)
	return []ast.Stmt{s.homeIn(list[i+1:], s.fn.Uses(s.v))}
}

// homeIn returns the latest statement, in list or in a branch below it, that comes before all the uses.
func (s sinking) homeIn(list []ast.Stmt, uses []*ast.Ident) ast.Stmt {
	first := list[slices.IndexFunc(list, func(stmt ast.Stmt) bool { return facts.Contains(stmt, uses[0]) })]
	for _, branch := range branchesOf(first) {
		if len(branch) > 0 && branch[0].Pos() <= uses[0].Pos() && uses[len(uses)-1].End() <= branch[len(branch)-1].End() {
			return s.homeIn(branch, uses)
		}
	}
	return first
}

// branchesOf returns the lists of statements of which stmt runs each at most once.
func branchesOf(stmt ast.Stmt) (branches [][]ast.Stmt) {
	switch stmt := stmt.(type) {
	case *ast.BlockStmt:
		return [][]ast.Stmt{stmt.List}
	case *ast.IfStmt:
		return append(branchesOf(stmt.Body), branchesOf(stmt.Else)...)
	case *ast.SwitchStmt:
		return clausesOf(stmt.Body)
	case *ast.TypeSwitchStmt:
		return clausesOf(stmt.Body)
	}
	return nil
}

func clausesOf(body *ast.BlockStmt) (branches [][]ast.Stmt) {
	for _, clause := range body.List {
		branches = append(branches, clause.(*ast.CaseClause).Body)
	}
	return branches
}

// exits returns a home in each branch that uses the variable, if all of them end the
// function. At most one of those runs, and only once, even in a loop.
func (s sinking) exits() (homes []ast.Stmt) {
	fn := s.fn
	for uses := fn.Uses(s.v); len(uses) > 0; {
		stmt := fn.Statement(uses[0])
		list, _ := fn.Siblings(stmt)
		isInner := fn.Parent(stmt) != fn.Parent(s.def.Stmt) && fn.Owner(stmt) == fn.Owner(s.def.Stmt)
		if !isInner || !endsFunction(fn, list) {
			return nil
		}
		homes = append(homes, stmt)
		uses = slices.DeleteFunc(slices.Clone(uses), func(use *ast.Ident) bool { return facts.Contains(fn.Parent(stmt), use) })
	}
	// A branch inside another would declare the variable twice on one path.
	for i, home := range homes {
		if slices.ContainsFunc(homes[:i], func(earlier ast.Stmt) bool { return facts.Contains(fn.Parent(home), earlier) }) {
			return nil
		}
	}
	return homes
}

// isSometimesSkipped reports whether a run that goes well may pass the definition and not reach home.
func (s sinking) isSometimesSkipped(home ast.Stmt) bool {
	fn := s.fn
	for n := ast.Node(home); fn.Parent(n) != fn.Parent(s.def.Stmt); n = fn.Parent(n) {
		switch fn.Parent(n).(type) {
		case *ast.IfStmt, *ast.CaseClause:
			return true
		}
	}
	return slices.ContainsFunc(fn.Before(home, s.def.Stmt), s.mayLeaveEarly)
}

// mayLeaveEarly reports whether n has a way out that is not for an error.
func (s sinking) mayLeaveEarly(n ast.Node) bool {
	fn := s.fn
	return facts.Any(n, func(stmt ast.Stmt) bool {
		switch stmt := stmt.(type) {
		case *ast.ReturnStmt:
			last := len(stmt.Results) - 1
			fails := last >= 0 && !fn.IsNil(stmt.Results[last]) && hasType(fn, stmt.Results[last], "error")
			return fn.Owner(stmt) == fn.Owner(n) && !fails && !isOnFailure(fn, stmt)
		case *ast.BranchStmt:
			loop := fn.Loop(stmt)
			return loop != nil && !facts.Contains(n, loop) && stmt.Tok == token.CONTINUE && !isOnFailure(fn, stmt)
		}
		return false
	})
}

// obstacle says why the definition cannot move, or returns "".
func (s sinking) obstacle(homes []ast.Stmt) string {
	fn := s.fn
	if fn.HasGoto() {
		return becauseGoto
	}
	for _, home := range homes {
		if !s.meansTheSameAt(home) {
			return "a name in it means something else where it is used"
		}
		between := fn.Between(s.def.Stmt, home)
		between.Ignore(s.v)
		if !between.KeepsInputs(s.def.Value) {
			return becauseInputs
		}
	}
	// A clone is there because its operand may be a view, and a candidate states one assumption.
	clones := facts.Any(s.def.Value, func(call *ast.CallExpr) bool { return fn.Callee(call) == "strings.Clone" })
	if s.mayReadStaleView(homes) && (clones || s.mayPanic()) {
		return becauseInputs
	}
	return ""
}

// mayReadStaleView reports whether the value is made from a string that could be a view of a
// buffer, which code on the way to a home could use again.
func (s sinking) mayReadStaleView(homes []ast.Stmt) bool {
	fn := s.fn
	mayBeView := func(id *ast.Ident) bool {
		v := fn.Var(id)
		if v == nil || facts.MadeOf(v.Type(), types.IsNumeric|types.IsBoolean) {
			return false
		}
		return !fn.IsBasic(id, types.IsString) || isBorrowed(fn, fn.Resolve(id))
	}
	return facts.Any(s.def.Value, mayBeView) && !every(homes, func(home ast.Stmt) bool {
		return fn.Between(s.def.Stmt, home).KeepsElements(types.Typ[types.Byte])
	})
}

// mayPanic does not count a nil pointer at which the next statement panics too.
func (s sinking) mayPanic() bool {
	var followed []ast.Expr
	if next, ok := s.fn.Next(s.def.Stmt).(*ast.IfStmt); ok && next.Init == nil {
		followed = followedPointers(s.fn, next.Cond)
	}
	return !panicsOnlyIfNil(s.fn, s.def.Value, followed) && s.fn.MayPanic(s.def.Value)
}

func (s sinking) meansTheSameAt(home ast.Stmt) bool {
	fn := s.fn
	other := fn.Types.Scope().Innermost(home.Pos())
	for other.Pos() >= home.Pos() {
		other = other.Parent() // an if or a for has a scope of its own
	}
	taken := other.Lookup(s.v.Name()) != nil && other.Lookup(s.v.Name()) != s.v
	return !taken && fn.Visible(s.def.Stmt, home.Pos())
}

func (s sinking) moveTo(homes []ast.Stmt) *change {
	c := newChange(s.fn)
	code := s.fn.File.Span(c.startWithComment(s.def.Stmt), c.endWithComment(s.def.Stmt))
	c.removeDeclaration(s.def.Stmt)
	for _, home := range homes {
		c.above(home, code)
	}
	return s.finish(c, homes)
}

func (s sinking) finish(c *change, homes []ast.Stmt) *change {
	switch {
	case s.mayPanic():
		c.assumingNoPanic(s.def.Value)
	case s.mayReadStaleView(homes):
		c.assuming("%s is not made from a string that is a view of a reused buffer", s.v.Name())
	}
	return c.titled("compute %s only where it is used", s.v.Name())
}

// override returns the next statement, if that is "if c { v = y }" and reads v nowhere.
func (s sinking) override() *ast.IfStmt {
	fn := s.fn
	next, ok := fn.Next(s.def.Stmt).(*ast.IfStmt)
	if !ok || next.Else != nil || len(next.Body.List) != 1 || isErrorCheck(fn, next) {
		return nil
	}
	assign, ok := next.Body.List[0].(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || fn.Var(assign.Lhs[0]) != s.v {
		return nil
	}
	if facts.Any(next, func(id *ast.Ident) bool { return id != assign.Lhs[0] && fn.Var(id) == s.v }) {
		return nil
	}
	return next
}

// moveToElse returns no finding unless the value is pure and costly, and its type has a name here.
func (s sinking) moveToElse(override *ast.IfStmt) []finding {
	fn, value := s.fn, s.def.Value
	if !fn.Pure(value) || !fn.Costly(value) || !fn.PortableType(s.def.Name) {
		return nil
	}
	typ, ok := spellType(fn, s.v.Type(), s.def.Stmt.Pos())
	if !ok {
		return nil
	}
	homes := override.Body.List // the same code runs before the else
	if why := s.obstacle(homes); why != "" {
		return []finding{refuse(s.v.Name(), value, why)}
	}
	c := newChange(fn)
	c.insert(override.End(), " else {\n"+s.v.Name()+" = "+c.text(value)+"\n}")
	c.replace(s.def.Stmt, "var "+s.v.Name()+" "+typ)
	return []finding{offer(s.v.Name(), []ast.Node{value}, s.finish(c, homes))}
}
