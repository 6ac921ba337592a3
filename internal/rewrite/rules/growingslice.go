package rules

// This file makes room in a local slice for a loop of known size that fills it.

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// asGrowingSlice matches the first append, in a loop of known size, to a slice that starts empty.
func asGrowingSlice(fn *facts.Func, stmt *ast.AssignStmt) (growingSlice, bool) {
	v := fn.Local(stmt.Lhs[0])
	loop := fillingLoop(fn, v, stmt)
	if assign, _ := selfAppend(fn, stmt); assign == nil || loop == nil || !fn.Listed(stmt) {
		return growingSlice{}, false
	}
	empty, ok := emptyAt(fn, v, loop)
	writes := writesIn(fn, v, loop)
	if !ok || empty.room != nil || writes[0] != stmt {
		return growingSlice{}, false
	}
	g := growingSlice{emptyVariable: empty, loop: loop, writes: writes}
	size, ok := sizeOf(fn, fn.Loop(stmt), loop)
	if !ok && fn.Loop(stmt) == loop {
		size, g.source, ok = sizeFromCall(fn, loop)
	}
	if !ok || !fn.Visible(empty.typ, stmt.Pos()) || !fn.Visible(empty.typ, loop.Pos()) {
		return growingSlice{}, false
	}
	g.size = hintFor(fn, size, v, loop, stmt, true, g.elementType(fn))
	return g, true
}

// A growingSlice is an empty slice and the loop that fills it.
type growingSlice struct {
	emptyVariable
	loop   ast.Stmt
	size   hint
	writes []ast.Node
	source string // a new variable for the result of the call that the loop ranges over, or ""
}

// sizeFromCall bounds a loop that ranges over the result of a call, which can go in a
// variable first, or that counts up to the result of a pure one.
func sizeFromCall(fn *facts.Func, loop ast.Stmt) (size loopSize, source string, ok bool) {
	if _, limit := fn.Counter(loop); limit != nil {
		counted, _ := loop.(*ast.ForStmt)
		startsPlainly := counted == nil || fn.Harmless(counted.Init)
		size = loopSize{code: fn.File.Text(limit), names: []ast.Expr{limit}, varying: limit, factor: 1}
		return size, "", startsPlainly && isPlainInt(fn, limit) && !fn.IsConstant(limit) && fn.Pure(limit) && !fn.Costly(limit) &&
			size.visibleAt(fn, loop)
	}
	over, ok := loop.(*ast.RangeStmt)
	if !ok {
		return size, "", false
	}
	call, isCall := over.X.(*ast.CallExpr)
	// The rules about splitting do better, as they make no slice of parts at all.
	splitsText := strings.HasPrefix(fn.Callee(over.X), "strings.") || strings.HasPrefix(fn.Callee(over.X), "bytes.")
	if !isCall || splitsText || !isSlice(fn, call) || fn.Converted(call) != nil {
		return size, "", false
	}
	source = newChange(fn).local(camel(strings.TrimPrefix(subject(fn, call.Fun), "Get")), "items")
	return loopSize{code: "len(" + source + ")", varying: call, factor: 1, inMemory: true}, source, true
}

// appendsTo reports whether n is a listed "v = append(v, …)", with any arguments.
func appendsTo(fn *facts.Func, n ast.Node, v *types.Var) bool {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || fn.Var(assign.Lhs[0]) != v || !fn.Listed(n) {
		return false
	}
	return fn.Callee(assign.Rhs[0]) == "append" && fn.Var(appendedTo(fn, assign.Rhs[0])) == v
}

func (g growingSlice) whyNot(fn *facts.Func) string {
	switch why := g.whyNoRoom(fn); {
	case why != "":
		return why
	case !capacityUnseen(fn, g.v):
		return becauseCapacity
	}
	if h, ok := g.handover(fn); !ok || !h.sees(fn, g.typ) {
		return becauseHandedOver
	}
	return ""
}

// whyNoRoom has the reasons that hold even if nobody can see the capacity.
func (g growingSlice) whyNoRoom(fn *facts.Func) string {
	isCapped := g.size.limit > 0 && g.size.varying != nil && isPlainInt(fn, g.size.varying)
	switch {
	case !every(g.writes, func(write ast.Node) bool { return appendsTo(fn, write, g.v) }):
		return "the loop does more to " + g.v.Name() + " than append to it"
	case !g.size.inMemory && !g.reachesBound(fn) && !isCapped:
		return "the bound may be huge, and the loop may stop long before it"
	case g.size.limit == 1:
		return becauseRoom
	case g.isNil && !g.sizableAhead(fn) && !g.sizableAtAppend(fn):
		return "a nil slice could become an empty one"
	}
	return ""
}

// handover has no places if the loop fills the room and nothing else changes the slice.
func (g growingSlice) handover(fn *facts.Func) (handover, bool) {
	isFull := g.size.exact && len(writesIn(fn, g.v, facts.Body(fn.Owner(g.loop)))) == 1
	returnsOnPanic := g.stmt == nil && mayRecover(fn) && !g.reachesBound(fn)
	if isFull && !returnsOnPanic {
		return handover{v: g.v}, true
	}
	return handoverOf(fn, g.v, g.loop)
}

func (g growingSlice) elementType(fn *facts.Func) types.Type {
	assign, value := selfAppend(fn, g.writes[0])
	if slice, ok := fn.Underlying(assign.Lhs[0]).(*types.Slice); ok {
		return slice.Elem()
	}
	return fn.Info.TypeOf(value)
}

// alwaysAppends reports whether the slice ends up with as many elements as the bound says.
func (g growingSlice) alwaysAppends(fn *facts.Func) bool {
	return g.size.stride == 0 && fn.Parent(g.writes[0]) == facts.LoopBody(g.loop) && !facts.MayStopEarly(g.loop)
}

// reachesBound reports whether the old code would have needed all the room too.
func (g growingSlice) reachesBound(fn *facts.Func) bool {
	mayPanic := fn.Effects(facts.LoopBody(g.loop))&^(facts.Varies|facts.Stores) != 0
	return g.size.exact && g.alwaysAppends(fn) && !mayPanic && g.size.keptBy(fn, g.loop)
}

// sizableAhead reports whether nothing sees the slice between the start of the
// loop and an append. A named result can be seen after a panic.
func (g growingSlice) sizableAhead(fn *facts.Func) bool {
	_, value := selfAppend(fn, g.writes[0])
	appendsFirst := facts.Contains(g.writes[0], fn.Uses(g.v)[0]) && !fn.Mentions(value, g.v)
	return g.alwaysAppends(fn) && !g.seenAfterPanic(fn) && appendsFirst
}

// sizableAtAppend reports whether the slice can be made just before the first append.
func (g growingSlice) sizableAtAppend(fn *facts.Func) bool {
	_, value := selfAppend(fn, g.writes[0])
	panicWouldShow := g.seenAfterPanic(fn) && !fn.Harmless(value)
	return !fn.Mentions(value, g.v) && !panicWouldShow
}

// sizeAtAppend returns code for the bound that works inside the loop.
func (g growingSlice) sizeAtAppend(c *change) string {
	fn := c.fn
	if g.source != "" {
		return g.size.code
	}
	mayRace := g.size.varying != nil && fn.Effects(g.loop)&facts.Unknown != 0
	undisturbed := g.size.keptBy(fn, g.loop) && !mayRace
	// A bound that is no length may have become negative by then.
	isReadable := undisturbed || g.size.inMemory && measurableAround(fn, g.size.varying, g.loop)
	if g.size.visibleAt(fn, g.writes[0]) && isReadable {
		return g.size.code
	}
	name := c.local(camel("max", g.v.Name()), "capacity")
	c.above(g.loop, name+" := "+g.size.code)
	return name
}

func (g growingSlice) seenAfterPanic(fn *facts.Func) bool {
	return g.stmt == nil && facts.Has[*ast.DeferStmt](fn.Body)
}

func (g growingSlice) rewrite(fn *facts.Func) *change {
	c := g.makeRoom(fn)
	h, _ := g.handover(fn)
	h.fit(c, fn.File.Text(g.typ))
	return c
}

// makeRoom is rewrite without the handover.
func (g growingSlice) makeRoom(fn *facts.Func) *change {
	c, name, first := newChange(fn), g.v.Name(), ""
	if g.source != "" {
		first = c.local(g.source) + " := " + c.text(g.size.varying) + "\n"
		c.replace(g.size.varying, g.source)
	}
	room, lines := g.size.expression(g.size.code), ""
	if !g.size.isExpression(fn) {
		room, lines = g.size.variable(c, g.v)
	}
	made := func(room string) string { return fmt.Sprintf("make(%s, 0, %s)", c.text(g.typ), room) }
	switch {
	case !g.isNil && g.size.inMemory, g.size.varying == nil && g.sizableAhead(fn) && g.size.portable(fn):
		c.declareSized(g.emptyVariable, g.loop, first+lines, made(room))
	case !g.isNil || g.sizableAhead(fn):
		c.above(g.loop, first+lines+fmt.Sprintf("if %s > 0 {\n%s = %s\n}", g.size.code, name, made(room)))
	default:
		if first+lines != "" {
			c.above(g.loop, strings.TrimSpace(first+lines))
		}
		if lines == "" {
			room = g.size.expression(g.sizeAtAppend(c))
		}
		c.before(g.writes[0], fmt.Sprintf("if %s == nil {\n%s = %s\n}", name, name, made(room)))
	}
	return c.winsIf(g.size.exact).titled("give %s a capacity of %s", name, g.size)
}
