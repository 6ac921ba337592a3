package rules

// reuse-interface passes on the interface that a value came out of, and does not box the value again:
//
//	switch s := x.(type) { case string: return s }    return x
//	if n, ok := x.(int); ok { list = append(list, n) }

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var reuseInterface = newRule("reuse-interface", "pass the interface in hand, not a new copy", findReboxings,
	winsAtAnySize()).shallow()

// An unboxing is a statement that takes a value out of an interface.
type unboxing struct {
	fn     *facts.Func
	stmt   ast.Stmt // a type switch, or the assignment of a type assertion
	source ast.Expr
	name   *ast.Ident
	uses   []*ast.Ident // of the name, in every clause
	sure   ast.Node     // where the assertion is known to have succeeded
}

func findReboxings(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[ast.Stmt](fn.Body) {
		u, ok := unboxingOf(fn, stmt)
		if !ok {
			continue
		}
		boxed := slices.DeleteFunc(slices.Clone(u.uses), func(use *ast.Ident) bool { return !u.isBoxedAgain(use) })
		if len(boxed) == 0 || u.mayBeOnStack() {
			continue
		}
		if c := u.rewrite(boxed); c != nil {
			found = append(found, offer(u.name.Name, nodesOf(boxed), c))
		} else {
			found = append(found, refuse(u.name.Name, boxed[0], "the interface may have changed by then"))
		}
	}
	return found
}

func unboxingOf(fn *facts.Func, stmt ast.Stmt) (u unboxing, ok bool) {
	u = unboxing{fn: fn, stmt: stmt}
	switch stmt := stmt.(type) {
	case *ast.TypeSwitchStmt:
		binding, binds := stmt.Assign.(*ast.AssignStmt)
		if !binds {
			return u, false
		}
		u.source, u.name, u.sure = switchedOn(stmt), binding.Lhs[0].(*ast.Ident), stmt.Body
		u.uses = slices.DeleteFunc(slices.Collect(facts.All[*ast.Ident](stmt.Body)), func(id *ast.Ident) bool {
			return !bindsIn(fn, stmt, id)
		})
	case *ast.AssignStmt:
		assertion, asserts := ast.Unparen(stmt.Rhs[0]).(*ast.TypeAssertExpr)
		if !asserts || assertion.Type == nil || len(stmt.Rhs) > 1 || fn.Declared(stmt.Lhs[0]) == nil {
			return u, false
		}
		u.source, u.name, u.sure = assertion.X, stmt.Lhs[0].(*ast.Ident), successOf(fn, stmt)
		u.uses = fn.Uses(fn.Var(u.name))
	}
	return u, u.sure != nil
}

// successOf returns the code that runs only if the type assertion in stmt succeeds, or nil.
func successOf(fn *facts.Func, stmt *ast.AssignStmt) ast.Node {
	if len(stmt.Lhs) == 1 {
		return fn.Body
	}
	ok := fn.Var(stmt.Lhs[1])
	if ok == nil {
		return nil
	}
	if test, isInit := fn.Parent(stmt).(*ast.IfStmt); isInit && fn.Var(test.Cond) == ok {
		return test.Body
	}
	test, isTested := fn.Next(stmt).(*ast.IfStmt)
	if !isTested || test.Init != nil || fn.HasGoto() {
		return nil
	}
	if fn.Var(test.Cond) == ok {
		return test.Body
	}
	not, isNegated := test.Cond.(*ast.UnaryExpr)
	if isNegated && fn.Var(not.X) == ok && leaves(fn, test.Body) && fn.Next(test) != nil {
		return fn.TailFrom(fn.Next(test))
	}
	return nil
}

// mayBeOnStack reports whether the source is a parameter that the function only looks into. Its
// callers may have the box on their stacks, and passing it on would make them all allocate.
func (u unboxing) mayBeOnStack() bool {
	v := u.fn.Local(u.source)
	if v == nil || v.Kind() != types.ParamVar {
		return false
	}
	isPassedOn := func(use *ast.Ident) bool {
		return boxedAs(u.fn, use) != nil && types.IsInterface(u.fn.Info.TypeOf(use))
	}
	return !slices.ContainsFunc(u.fn.Uses(v), isPassedOn) && !slices.ContainsFunc(u.uses, isPassedOn)
}

func (u unboxing) isBoxedAgain(use *ast.Ident) bool {
	fn := u.fn
	if !facts.Contains(u.sure, use) || !boxAllocates(fn.Info.TypeOf(use)) {
		return false
	}
	// Other rules drop a call of fmt, and need the concrete type to do so.
	target, isFormatted := boxedAs(fn, use), strings.HasPrefix(fn.Callee(fn.Parent(use)), "fmt.")
	fits := target != nil && types.AssignableTo(fn.Info.TypeOf(u.source), target)
	return fits && !isFormatted && fn.Fixed(fn.Var(use)) && !u.infersFrom(use)
}

// infersFrom reports whether use is an argument of a generic function, whose type arguments may depend on it.
func (u unboxing) infersFrom(use *ast.Ident) bool {
	call, ok := u.fn.Parent(use).(*ast.CallExpr)
	return ok && facts.Any(call.Fun, func(id *ast.Ident) bool {
		named, isFunction := u.fn.Info.Uses[id].(*types.Func)
		return isFunction && named.Signature().TypeParams().Len() > 0
	})
}

// rewrite returns nil if the interface is not at hand, and cannot be given a name.
func (u unboxing) rewrite(boxed []*ast.Ident) *change {
	c := newChange(u.fn)
	name := c.text(u.source)
	if !every(boxed, u.isAtHand) {
		if !u.canNameSource() {
			return nil
		}
		name = c.local("boxed", camel("boxed", u.name.Name))
		c.before(u.stmt, name+" := "+c.unwrapped(u.source))
		c.replace(u.source, name)
	}
	for _, use := range boxed {
		c.replace(use, name)
	}
	if len(boxed) == len(u.uses) {
		u.dropName(c)
	}
	return c.titled("pass on %s, and do not box %s again", name, u.name.Name)
}

func (u unboxing) isAtHand(use *ast.Ident) bool {
	v := u.fn.Local(u.source)
	return v != nil && u.fn.Fixed(v) && u.fn.Private(v, use) && u.fn.Lookup(v.Name(), use.Pos()) == v
}

// canNameSource reports whether the source is the first thing that a listed statement evaluates.
func (u unboxing) canNameSource() bool {
	listed := u.fn.Statement(u.stmt)
	if on, ok := u.stmt.(*ast.TypeSwitchStmt); ok && on.Init != nil || u.fn.HasGoto() {
		return false
	}
	test, isIf := listed.(*ast.IfStmt)
	return listed == u.stmt || isIf && test.Init == u.stmt
}

// dropName takes out the declaration that would be unused.
func (u unboxing) dropName(c *change) {
	switch stmt := u.stmt.(type) {
	case *ast.TypeSwitchStmt:
		c.replaceSpan(u.name.Pos(), stmt.Assign.(*ast.AssignStmt).Rhs[0].Pos(), "")
	case *ast.AssignStmt:
		c.replace(u.name, "_")
		if len(stmt.Lhs) == 1 || u.fn.Declared(stmt.Lhs[1]) == nil {
			c.replaceSpan(stmt.TokPos, stmt.TokPos+token.Pos(len(":=")), "=")
		}
	}
}
