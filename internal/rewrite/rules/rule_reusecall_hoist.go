package rules

// This file has the part of reuse-call that moves calls out of loops.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// invariants is what can leave one loop.
type invariants struct {
	fn          *facts.Func
	loop        ast.Stmt
	region      *facts.Region
	definitions []facts.Definition // that could move, in order
	inPlace     bool               // nothing will move, so only the values matter
}

func (r *reuse) hoist(loop ast.Stmt) {
	best := newInvariants(r.fn, loop, loop, false)
	calls := slices.DeleteFunc(slices.Clone(r.calls), func(call *ast.CallExpr) bool {
		return r.fn.OnWayOut(call, loop) || !best.holds(call) || mayBeWasted(r.fn, call, loop)
	})
	if len(calls) == 0 {
		return
	}
	for outer := r.fn.Loop(loop); outer != nil; outer = r.fn.Loop(outer) {
		further := newInvariants(r.fn, loop, outer, false)
		// A test on the way to the inner loop may be there to keep a call's work small.
		mayGo := func(call *ast.CallExpr) bool {
			return further.holds(call) && (isListedCall(r.fn, call) || !mayBeSkipped(r.fn, best.loop, outer))
		}
		if !every(calls, mayGo) {
			break
		}
		best = further
	}
	definitions := best.neededBy(calls)
	for _, call := range calls {
		holdsCall := func(def facts.Definition) bool { return facts.Contains(def.Value, call) }
		if slices.ContainsFunc(definitions, holdsCall) {
			r.note(call)
		}
	}
	r.moveDefinitions(definitions, best.loop)
	r.moveCalls(calls, best.loop)
}

// mayBeWasted reports whether a turn of loop may skip a call whose work has no bound.
func mayBeWasted(fn *facts.Func, call *ast.CallExpr, loop ast.Stmt) bool {
	if isListedCall(fn, call) && !fn.IsBasic(call, types.IsString) {
		return false
	}
	if !isListedCall(fn, call) && (!fn.RunsWithStatement(call) || isLastTurn(fn, call)) {
		return true
	}
	return mayBeSkipped(fn, call, loop)
}

// mayBeSkipped reports whether a turn of loop may fail to reach the statement of n.
func mayBeSkipped(fn *facts.Func, n ast.Node, loop ast.Stmt) bool {
	body := facts.LoopBody(loop)
	skips := func(earlier ast.Node) bool { return mayLeave(fn, earlier) }
	return fn.Parent(fn.Statement(n)) != body || slices.ContainsFunc(fn.Before(n, body.List[0]), skips)
}

// isLastTurn reports whether the function ends soon after call, so that no loop repeats it.
func isLastTurn(fn *facts.Func, call *ast.CallExpr) bool {
	list, _ := fn.Siblings(fn.Statement(call))
	_, isReturned := fn.Statement(call).(*ast.ReturnStmt)
	return isReturned || endsFunction(fn, list)
}

// newInvariants finds the definitions in the body of inner that can move ahead
// of loop, which is inner or lies around it.
func newInvariants(fn *facts.Func, inner, loop ast.Stmt, inPlace bool) *invariants {
	inv := &invariants{fn: fn, loop: loop, region: fn.Repeated(loop, inner), inPlace: inPlace}
	for _, stmt := range facts.LoopBody(inner).List {
		assign, ok := stmt.(*ast.AssignStmt)
		if !ok || len(assign.Lhs) != len(assign.Rhs) {
			continue
		}
		for i, target := range assign.Lhs {
			name, ok := target.(*ast.Ident)
			isPlainLocal := ok && fn.Local(name) != nil && fn.IsBasic(name, types.IsConstType)
			if isPlainLocal && inv.canMove(assign, name, assign.Rhs[i]) {
				def := facts.Definition{Stmt: assign, Name: name, Value: assign.Rhs[i]}
				inv.definitions = append(inv.definitions, def)
				inv.region.Ignore(fn.Local(name))
			}
		}
	}
	return inv
}

// canMove reports whether the part of assign that gives value to name can leave the loop.
func (inv *invariants) canMove(assign *ast.AssignStmt, name *ast.Ident, value ast.Expr) bool {
	fn, v := inv.fn, inv.fn.Local(name)
	switch assign.Tok {
	case token.DEFINE:
		allNew := !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return fn.Declared(e) == nil })
		wouldClash := !inv.inPlace && fn.Mentioned(v.Name(), v)
		return allNew && fn.Fixed(v) && !wouldClash && inv.holds(value)
	case token.ASSIGN:
		// Each of these leaves its own result as it is.
		again := fn.Call(value, "strings.ToLower", "strings.ToUpper", "strings.TrimSpace")
		settles := again != nil && fn.Var(again.Args[0]) == v && fn.Visible(again, inv.loop.Pos())
		if !fn.Visible(name, inv.loop.Pos()) || !onlyReadAfter(fn, assign, name, value) {
			return false
		}
		return settles || inv.holds(value)
	}
	return false
}

// onlyReadAfter reports whether, once the loops around assign have started, the
// variable is set nowhere else and is read only by value and the rest of that
// turn. Nobody can then tell if it is set earlier, or by a loop that makes no turn.
func onlyReadAfter(fn *facts.Func, assign *ast.AssignStmt, name *ast.Ident, value ast.Expr) bool {
	v := fn.Local(name)
	outermost := fillingLoop(fn, v, assign)
	declarer := fn.Declarer(v)
	if outermost == nil || declarer == nil || !facts.Contains(fn.Owner(assign), declarer) {
		return false
	}
	isLoopVariable := facts.LoopBody(fn.Parent(fn.Parent(declarer))) != nil
	if isLoopVariable || v.Kind() == types.ResultVar || fn.Captured(v) || !fn.Private(v, assign) {
		return false
	}
	return !slices.ContainsFunc(fn.Uses(v), func(use *ast.Ident) bool {
		later := use.Pos() > assign.End() && facts.Contains(fn.Parent(assign), use) && fn.Access(use) == facts.Read
		return !later && use != name && !facts.Contains(value, use) && use.Pos() > outermost.Pos()
	})
}

// holds reports whether e can be evaluated before the loop in place of inside it.
func (inv *invariants) holds(e ast.Expr) bool {
	unseen := facts.Any(e, func(id *ast.Ident) bool {
		return inv.definitionOf(id) < 0 && !inv.fn.Visible(id, inv.loop.Pos())
	})
	if inv.inPlace {
		return inv.region.KeepsInputs(e)
	}
	return !unseen && inv.region.KeepsInputs(e) && inv.fn.SelfContained(e) && inv.fn.SafeBefore(e, inv.loop)
}

func (inv *invariants) definitionOf(id *ast.Ident) int {
	return slices.IndexFunc(inv.definitions, func(def facts.Definition) bool {
		return inv.fn.Var(def.Name) == inv.fn.Var(id)
	})
}

// neededBy returns the definitions that hold one of the calls or lead up to one.
func (inv *invariants) neededBy(calls []*ast.CallExpr) (needed []facts.Definition) {
	for _, def := range slices.Backward(inv.definitions) {
		v := inv.fn.Var(def.Name)
		servesCall := func(call *ast.CallExpr) bool {
			return facts.Contains(def.Value, call) || inv.fn.Mentions(call, v)
		}
		servesLater := func(later facts.Definition) bool { return inv.fn.Mentions(later.Value, v) }
		if slices.ContainsFunc(calls, servesCall) || slices.ContainsFunc(needed, servesLater) {
			needed = append(needed, def)
		}
	}
	slices.Reverse(needed)
	return needed
}

func (r *reuse) moveDefinitions(definitions []facts.Definition, loop ast.Stmt) {
	for len(definitions) > 0 {
		assign := definitions[0].Stmt.(*ast.AssignStmt)
		var moving []ast.Expr
		for ; len(definitions) > 0 && definitions[0].Stmt == assign; definitions = definitions[1:] {
			moving = append(moving, definitions[0].Name)
		}
		if len(moving) == len(assign.Lhs) {
			r.above(loop, r.fn.File.Span(r.startWithComment(assign), r.endWithComment(assign)))
			r.removeDeclaration(assign)
			continue
		}
		for i, name := range assign.Lhs {
			if slices.Contains(moving, name) {
				r.above(loop, r.text(name)+" "+assign.Tok.String()+" "+r.text(assign.Rhs[i]))
				r.dropped = append(r.dropped, assign.Rhs[i])
			}
		}
		r.keepOnly(assign, func(i int) bool { return !slices.Contains(moving, assign.Lhs[i]) })
	}
}

// keepOnly removes from both sides of assign the pairs that are not kept. Some must be.
func (c *change) keepOnly(assign *ast.AssignStmt, kept func(i int) bool) {
	for _, list := range [][]ast.Expr{assign.Lhs, assign.Rhs} {
		leading := true
		for i, e := range list {
			switch {
			case kept(i):
				leading = false
			case leading:
				c.replaceSpan(e.Pos(), list[i+1].Pos(), "")
			default:
				c.replaceSpan(list[i-1].End(), e.End(), "")
			}
		}
	}
}

func (r *reuse) moveCalls(calls []*ast.CallExpr, loop ast.Stmt) {
	for i, first := range calls {
		if !r.open(first) {
			continue
		}
		name := r.nameFor(first)
		r.above(loop, name+" := "+r.text(first))
		for _, call := range calls[i:] {
			if r.open(call) && r.fn.Same(call, first) {
				r.note(call)
				r.replace(call, name)
			}
		}
	}
}

// hoistLimits moves calls out of the conditions of loops, which evaluate them at least once.
func (r *reuse) hoistLimits() {
	fn := r.fn
	for _, call := range r.calls {
		test, _ := fn.Parent(call).(*ast.BinaryExpr)
		loop, ok := fn.Statement(call).(*ast.ForStmt)
		if !ok || test == nil || loop.Cond != test || facts.IsLogical(test.Op) || !r.open(call) {
			continue
		}
		init, _ := loop.Init.(*ast.AssignStmt)
		startsQuietly := loop.Init == nil || init != nil && init.Tok == token.DEFINE && fn.Harmless(init)
		if !startsQuietly || !fn.Harmless(otherOperand(test, call)) || !fn.Visible(call, loop.Pos()) {
			continue
		}
		if fn.Repeated(loop, call).KeepsInputs(call) {
			name := r.nameFor(call)
			r.above(loop, name+" := "+r.text(call))
			r.replace(call, name)
			r.note(call)
		}
	}
}
