package rules

// This file rewrites code around a call that gave a value and an error, once the
// error is known to be nil.

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

const becauseResultsPassed = "its results don't go straight to an assignment or a return"

// A pair is a statement that assigns both results of a call.
type pair struct {
	stmt       ast.Stmt
	value, err ast.Expr
}

// pairAssignment matches "value, err := call", with "=" or "var" too, or returns nil.
func pairAssignment(fn *facts.Func, call *ast.CallExpr) *pair {
	switch parent := fn.Parent(call).(type) {
	case *ast.AssignStmt:
		if len(parent.Lhs) == 2 && parent.Rhs[0] == call {
			return &pair{parent, parent.Lhs[0], parent.Lhs[1]}
		}
	case *ast.ValueSpec:
		isGrouped := fn.Parent(parent).(*ast.GenDecl).Lparen.IsValid()
		if len(parent.Names) == 2 && parent.Values[0] == call && parent.Type == nil && !isGrouped {
			return &pair{fn.Statement(call), parent.Names[0], parent.Names[1]}
		}
	}
	return nil
}

// pairReplaceable reports whether call can give way to a list of two expressions.
func pairReplaceable(fn *facts.Func, call *ast.CallExpr) bool {
	if ret, ok := fn.Parent(call).(*ast.ReturnStmt); ok {
		return ret.Results[0] == call
	}
	assign := pairAssignment(fn, call)
	return assign != nil && fn.Pure(assign.value) && fn.Pure(assign.err)
}

// replaceInfallible puts value in place of a call for which pairReplaceable
// holds. The negation of a Boolean value may be given, for a neater condition.
func (c *change) replaceInfallible(call *ast.CallExpr, value, negation string) {
	assign := pairAssignment(c.fn, call)
	switch {
	case assign != nil && negation != "" && c.inlineIntoCondition(assign, value, negation):
	case assign != nil && c.dropError(assign):
		c.assignFirst(assign, value)
	case assign != nil && c.declaresErrorApart(assign, call):
		c.before(assign.stmt, "var "+c.text(assign.err)+" error")
		c.assignFirst(assign, value)
	case assign != nil && c.declared(assign.err) != nil:
		c.replace(call, value+", error(nil)")
	default:
		c.replace(call, value+", nil")
	}
}

// declaresErrorApart reports whether assign declares its error, and that can be done a little earlier.
func (c *change) declaresErrorApart(assign *pair, call *ast.CallExpr) bool {
	if assign == nil || !c.fn.Listed(assign.stmt) {
		return false
	}
	err := c.declared(assign.err)
	return err != nil && !facts.Any(call, func(id *ast.Ident) bool { return id.Name == err.Name() })
}

// assignFirst turns "x, err := f()" into "x := value".
func (c *change) assignFirst(assign *pair, value string) {
	c.replaceSpan(assign.value.End(), assign.stmt.End(), c.operator(assign)+value)
}

// operator returns what goes after the first name of assign once it is alone.
func (c *change) operator(assign *pair) string {
	_, isVar := assign.stmt.(*ast.DeclStmt)
	return choice(isVar || c.fn.Declared(assign.value) == nil, " = ", " := ")
}

// inlineIntoCondition turns "if ok, _ := f(); ok" and "if ok, err := f(); err == nil && ok"
// into "if value", and their opposites into "if negation". On an error, value must be false.
func (c *change) inlineIntoCondition(assign *pair, value, negation string) bool {
	stmt, ok := c.fn.Parent(assign.stmt).(*ast.IfStmt)
	v, err := c.fn.Declared(assign.value), c.fn.Declared(assign.err)
	errorCanGo := facts.IsBlank(assign.err) || len(c.fn.Uses(err)) == 1
	if !ok || len(c.fn.Uses(v)) != 1 || !errorCanGo {
		return false
	}
	cond, op := stmt.Cond, token.ILLEGAL
	if err != nil {
		logic, rest := decidedByRest(c.fn, c.fn.Uses(err)[0])
		if logic == nil || logic != cond {
			return false
		}
		cond, op = rest, logic.Op
	}
	not, isUnary := cond.(*ast.UnaryExpr)
	negated := isUnary && not.Op == token.NOT
	if negated {
		cond, value = not.X, negation
	}
	// Only "err == nil && ok" and "err != nil || !ok" say no more than ok does.
	errorDecides := op != token.ILLEGAL && negated != (op == token.LOR)
	if c.fn.Var(cond) != v || errorDecides {
		return false
	}
	c.replaceSpan(assign.stmt.Pos(), stmt.Cond.End(), value)
	return true
}

// dropError removes the checks of the error that assign sets, and reports
// whether that leaves its value unused. If not, it changes nothing.
func (c *change) dropError(assign *pair) bool {
	err, reused := c.declared(assign.err), c.reusesError(assign)
	if reused {
		err = c.fn.Var(assign.err)
	}
	if err == nil {
		return facts.IsBlank(assign.err)
	}
	var edits []func()
	var dead ast.Node
	for _, use := range c.fn.Uses(err) {
		isDead := dead != nil && facts.Contains(dead, use)
		if use.Pos() < assign.stmt.End() || isDead {
			continue
		}
		if reused && overwrites(c.fn, use, assign.stmt) {
			break
		}
		if !reused && redeclares(c.fn, use, err) {
			edits = append(edits, func() { c.heirs = append(c.heirs, use) })
			break
		}
		tidy, branch := c.withoutErrorAt(use, assign, err)
		if tidy == nil {
			return false
		}
		dead = cmp.Or(branch, dead)
		edits = append(edits, tidy, func() { c.dropped = append(c.dropped, use) })
	}
	// The first variable may be read only in code that is going.
	if v := c.fn.Declared(assign.value); v != nil && dead != nil && !c.readElsewhere(v, dead) {
		return false
	}
	for _, apply := range edits {
		apply()
	}
	return true
}

// withoutErrorAt returns the edit that takes out one use of an error that is nil, or
// nil if there is none. If that removes a branch, the branch is returned too.
func (c *change) withoutErrorAt(use *ast.Ident, assign *pair, err *types.Var) (tidy func(), dead ast.Node) {
	if branch := errorBranch(c.fn, use); branch != nil {
		switch {
		case branch == c.fn.Next(assign.stmt) && isPlainIf(branch) && c.canDrop(branch, err):
			return func() { c.remove(branch) }, branch
		case branch.Init == assign.stmt && continuesPlainly(branch) && c.canDrop(branch, err):
			return func() { c.dropFirstBranch(branch) }, branch.Body
		}
	}
	if logic, rest := decidedByRest(c.fn, use); logic != nil {
		return func() { c.keepOperand(logic, rest) }, nil
	}
	if _, returned := c.fn.Parent(use).(*ast.ReturnStmt); returned {
		return func() { c.replace(use, "nil") }, nil
	}
	return nil, nil
}

// reusesError reports whether assign is a ":=" that sets an error of its own
// block, which nothing else can see and which stays in use without it.
func (c *change) reusesError(assign *pair) bool {
	fn, err := c.fn, c.fn.Local(assign.err)
	stmt, ok := assign.stmt.(*ast.AssignStmt)
	if !ok || stmt.Tok != token.DEFINE || err == nil || c.declared(assign.err) != nil {
		return false
	}
	readEarlier := slices.ContainsFunc(fn.Uses(err), func(use *ast.Ident) bool {
		return use.Pos() < stmt.Pos() && fn.Access(use) == facts.Read && !c.isDropped(use)
	})
	return readEarlier && err.Kind() == types.LocalVar && !fn.Captured(err) && fn.Private(err, stmt) && !fn.HasGoto() &&
		types.Identical(err.Type(), types.Universe.Lookup("error").Type())
}

// overwrites reports whether use is set, without being read, by a statement in the same list as first.
func overwrites(fn *facts.Func, use *ast.Ident, first ast.Stmt) bool {
	assign, ok := fn.Parent(use).(*ast.AssignStmt)
	return ok && fn.Access(use) == facts.Write && fn.Parent(assign) == fn.Parent(first) &&
		!slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool { return fn.Mentions(e, fn.Var(use)) })
}

// continuesPlainly reports whether stmt goes on with an "else if" that has only a condition.
func continuesPlainly(stmt *ast.IfStmt) bool {
	next, ok := stmt.Else.(*ast.IfStmt)
	return ok && next.Init == nil
}

// dropFirstBranch turns "if init; a { … } else if b" into "if init; b".
func (c *change) dropFirstBranch(stmt *ast.IfStmt) {
	c.dropped = append(c.dropped, stmt.Body)
	from, to := stmt.Cond.Pos(), stmt.Else.(*ast.IfStmt).Cond.Pos()
	c.add(edit.Edit{Start: c.fn.File.Offset(from), End: c.fn.File.Offset(to)})
}

func (c *change) keepOperand(logic *ast.BinaryExpr, kept ast.Expr) {
	if kept == logic.Y {
		c.replaceSpan(logic.Pos(), kept.Pos(), "")
	} else {
		c.replaceSpan(kept.End(), logic.End(), "")
	}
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
func redeclares(fn *facts.Func, use *ast.Ident, err *types.Var) bool {
	assign, ok := fn.Parent(use).(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || len(assign.Rhs) != 1 || fn.HasGoto() || fn.Captured(err) {
		return false
	}
	i := slices.Index(assign.Lhs, ast.Expr(use))
	results, ok := fn.Info.TypeOf(assign.Rhs[0]).(*types.Tuple)
	readLater := slices.ContainsFunc(fn.Uses(err), func(id *ast.Ident) bool {
		return id.Pos() > assign.End() && fn.Access(id) == facts.Read
	})
	getsSameType := i >= 0 && ok && types.Identical(results.At(i).Type(), err.Type())
	return getsSameType && !fn.Mentions(assign.Rhs[0], err) && readLater
}

// errorBranch returns the if statement whose condition is "err != nil", or nil.
func errorBranch(fn *facts.Func, err *ast.Ident) *ast.IfStmt {
	if test, ok := fn.Parent(err).(*ast.BinaryExpr); ok && test.Op == token.NEQ && fn.IsNil(test.Y) {
		stmt, _ := fn.Parent(test).(*ast.IfStmt)
		return stmt
	}
	return nil
}

// decidedByRest matches "err != nil || rest" and "err == nil && rest", either way round.
func decidedByRest(fn *facts.Func, err *ast.Ident) (logic *ast.BinaryExpr, rest ast.Expr) {
	test, ok := fn.Parent(err).(*ast.BinaryExpr)
	if !ok || !fn.IsNil(test.Y) {
		return nil, nil
	}
	logic, ok = fn.Parent(test).(*ast.BinaryExpr)
	defersToRest := map[token.Token]token.Token{token.NEQ: token.LOR, token.EQL: token.LAND}
	if !ok || logic.Op != defersToRest[test.Op] {
		return nil, nil
	}
	rest = logic.Y
	if ast.Unparen(rest) == test {
		rest = logic.X
	}
	if rest != ast.Unparen(rest) || fn.Mentions(rest, fn.Var(err)) {
		return nil, nil
	}
	return logic, rest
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
			mayGo := slices.Contains([]string{"errors", "fmt", "log", "os"}, obj.Imported().Path())
			return !mayGo && !c.readElsewhere(obj, branch.Body)
		case *types.Var:
			if facts.IsLocal(obj) {
				mustBeRead := obj != err && obj.Kind() == types.LocalVar && obj.Pos() < branch.Pos()
				return mustBeRead && !c.readElsewhere(obj, branch.Body)
			}
		}
		_, qualified := c.fn.Parent(id).(*ast.SelectorExpr)
		from := c.fn.Info.Uses[id].Pkg()
		return from != nil && from != c.fn.Types && !qualified // a dot import, perhaps
	})
}

// readElsewhere leaves out the arguments of compilations, which may be going too.
func (c *change) readElsewhere(obj types.Object, dead ast.Node) bool {
	return slices.ContainsFunc(c.fn.Uses(obj), func(use *ast.Ident) bool {
		call, _ := c.fn.Parent(use).(ast.Expr)
		_, compiled := asCompilation(c.fn, call)
		return !facts.Contains(dead, use) && !c.isDropped(use) && !compiled && c.fn.Access(use) == facts.Read
	})
}
