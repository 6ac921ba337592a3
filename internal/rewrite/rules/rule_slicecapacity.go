package rules

// slice-capacity makes room in a slice for the loop that fills it:
//
//	var s []T                     or []T{}, make([]T, 0), or a named result
//	for … range items {           or "i := 0; i < n; i++", or "range n"
//		s = append(s, x)          perhaps under a condition, or in a nested loop
//	}

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var sliceCapacity = newRule("slice-capacity", "make the slice with its final capacity", findGrowingSlices,
	mayLose("where the loop leaves the room unused").except("where the capacity is exact"))

func findGrowingSlices(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[*ast.AssignStmt](fn.Body) {
		g, ok := asGrowingSlice(fn, stmt)
		if !ok {
			continue
		}
		if why := g.whyNot(fn); why != "" {
			found = append(found, refuse(g.v.Name(), stmt, why))
		} else {
			found = append(found, offer(g.v.Name(), g.writes, g.rewrite(fn)))
		}
	}
	return found
}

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
	size, ok := sizeOf(fn, fn.Loop(stmt), loop)
	if !ok || !fn.Visible(empty.typ, stmt.Pos()) || !fn.Visible(empty.typ, loop.Pos()) {
		return growingSlice{}, false
	}
	g := growingSlice{emptyVariable: empty, loop: loop, writes: writes}
	g.size = hintFor(fn, size, v, loop, stmt, true, g.elementType(fn))
	return g, true
}

// A growingSlice is an empty slice and the loop that fills it.
type growingSlice struct {
	emptyVariable
	loop   ast.Stmt
	size   hint
	writes []ast.Node
}

func (g growingSlice) whyNot(fn *facts.Func) string {
	for _, write := range g.writes {
		assign, _ := selfAppend(fn, write)
		if assign == nil || fn.Loop(write) != fn.Loop(g.writes[0]) || !fn.Listed(write) {
			return "the loop does more to " + g.v.Name() + " than append one element at a time"
		}
	}
	switch {
	case !capacityUnseen(fn, g.v):
		return becauseCapacity
	case !g.size.inMemory && !g.reachesBound(fn):
		return "the bound may be huge, and the loop may stop long before it"
	case g.size.limit == 1:
		return becauseRoom
	case g.isNil && !g.sizableAhead(fn) && !g.sizableAtAppend(fn):
		return "a nil slice could become an empty one"
	}
	if h, ok := g.handover(fn); !ok || !h.sees(fn, g.typ) {
		return becauseHandedOver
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
	mayRace := g.size.varying != nil && fn.Effects(g.loop)&facts.Unknown != 0
	undisturbed := g.size.keptBy(fn, g.loop) && !mayRace
	isReadable := undisturbed || measurableAround(fn, g.size.varying, g.loop)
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
	c, name := newChange(fn), g.v.Name()
	room, lines := g.size.expression(g.size.code), ""
	if !g.size.isExpression(fn) {
		room, lines = g.size.variable(c, g.v)
	}
	made := func(room string) string { return fmt.Sprintf("make(%s, 0, %s)", c.text(g.typ), room) }
	switch {
	case !g.isNil && g.size.inMemory, g.size.varying == nil && g.sizableAhead(fn) && g.size.portable(fn):
		c.declareSized(g.emptyVariable, g.loop, lines, made(room))
	case !g.isNil || g.sizableAhead(fn):
		c.above(g.loop, lines+fmt.Sprintf("if %s > 0 {\n%s = %s\n}", g.size.code, name, made(room)))
	default:
		if lines == "" {
			room = g.size.expression(g.sizeAtAppend(c))
		} else {
			c.above(g.loop, strings.TrimSpace(lines))
		}
		c.before(g.writes[0], fmt.Sprintf("if %s == nil {\n%s = %s\n}", name, name, made(room)))
	}
	h, _ := g.handover(fn)
	h.fit(c, fn.File.Text(g.typ))
	return c.winsIf(g.size.exact).titled("give %s a capacity of %s", name, g.size)
}
