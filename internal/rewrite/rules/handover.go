package rules

// This file takes the spare capacity off a slice that has grown in a new way,
// before other code gets it. Two appends to it then can't share an element, and
// it doesn't keep a far larger array alive.

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

const becauseHandedOver = "the slice would leave the function with other spare capacity; " +
	"that is safe only if nothing appends to it twice or keeps it"

// A handover is the places where a slice is complete and about to leave its function.
type handover struct {
	v       *types.Var
	after   ast.Stmt // holds the last write; nil if the slice doesn't leave after it
	returns []*ast.ReturnStmt
}

// exitsOf returns the mentions and bare returns that let other code keep the slice in v.
func exitsOf(fn *facts.Func, v *types.Var) (exits []ast.Node) {
	for _, id := range fn.Uses(v) {
		if letsOut(fn, id) {
			exits = append(exits, id)
		}
	}
	for ret := range facts.All[*ast.ReturnStmt](fn.Body) {
		if ret.Results == nil && givesBack(fn, ret, v) {
			exits = append(exits, ret)
		}
	}
	return exits
}

// letsOut reports whether other code may get the array of the slice that e yields.
func letsOut(fn *facts.Func, e ast.Expr) bool {
	switch parent := fn.Parent(e).(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.RangeStmt:
		return false
	case *ast.SliceExpr:
		return !goesBackTo(fn, parent, e) && letsOut(fn, parent)
	case *ast.CallExpr:
		if base := appendedTo(fn, parent); base != nil && ast.Unparen(base) == e {
			return !goesBackTo(fn, parent, e) && letsOut(fn, parent)
		}
		if fn.Converted(parent) != nil {
			return !fn.IsBasic(parent, types.IsString) && letsOut(fn, parent)
		}
		if w, ok := writeOf(fn, parent); ok && w.method == "Write" {
			return false
		}
	}
	shared, ok := newCapacityCheck(fn).use(e)
	return shared || !ok
}

// goesBackTo reports whether value is assigned to the variable that e names.
func goesBackTo(fn *facts.Func, value, e ast.Expr) bool {
	return fn.Var(e) != nil && fn.Var(fn.Target(value)) == fn.Var(e)
}

// handoverOf plans for the slice in v, whose growth changes from the start of
// loop. Its capacity must be unseen. It reports false if it can't be fitted in time.
func handoverOf(fn *facts.Func, v *types.Var, loop ast.Stmt) (handover, bool) {
	h, last := handover{v: v}, lastWriter(fn, v)
	leavesOnPanic := v.Kind() == types.ResultVar && mayRecover(fn)
	leavesInAnyOrder := fn.HasGoto() && exitsOf(fn, v) != nil
	if leavesOnPanic || leavesInAnyOrder {
		return h, false
	}
	for _, exit := range exitsOf(fn, v) {
		ret, returns := fn.Statement(exit).(*ast.ReturnStmt)
		switch {
		case !fn.MayRunBefore(loop, exit, v):
		case exit.Pos() > last.End():
			h.after = last
		case returns:
			h.returns = appendNew(h.returns, ret)
		default:
			return h, false
		}
	}
	return h, true
}

// lastWriter returns the last statement of the block that declares v to assign it.
func lastWriter(fn *facts.Func, v *types.Var) ast.Stmt {
	var block ast.Node = facts.Body(fn.Owner(fn.Declarer(v)))
	if def, ok := fn.Definition(v); ok {
		block = fn.Parent(fn.Statement(def.Stmt))
	}
	var last ast.Node
	for _, id := range fn.Uses(v) {
		if fn.Access(id) == facts.Write {
			last = id
		}
	}
	for fn.Parent(last) != block {
		last = fn.Parent(last)
	}
	return last.(ast.Stmt)
}

// sees reports whether n means the same at every place of the handover.
func (h handover) sees(fn *facts.Func, n ast.Node) bool {
	if h.after != nil && !fn.Visible(n, h.after.End()) {
		return false
	}
	return every(h.returns, func(ret *ast.ReturnStmt) bool { return fn.Visible(n, ret.Pos()) })
}

// clip leaves the slice no spare capacity.
func (h handover) clip(c *change) { h.insert(c, "") }

// fit is clip for a slice of type typ that may fill little of its array.
func (h handover) fit(c *change, typ string) {
	const shrink = `if %[3]d*len(%[1]s) < cap(%[1]s) {
%[1]s = append(%[2]s{}, %[1]s...) // let go of the unused room
}
`
	h.insert(c, fmt.Sprintf(shrink, h.v.Name(), typ, sparseRatio))
}

func (h handover) insert(c *change, first string) {
	if h.returns == nil && h.after == nil {
		return
	}
	name := h.v.Name()
	code := first + name + " = " + c.clipped(name, "len("+name+")")
	for _, ret := range h.returns {
		c.above(ret, code)
	}
	if h.after != nil {
		c.insert(c.endWithComment(h.after), "\n"+code)
	}
}

// clipped returns code for a slice with no spare capacity, given code for it and for its length.
func (c *change) clipped(slice, length string) string {
	if c.fn.File.Allows("go1.21") {
		return c.pkg("slices") + ".Clip(" + slice + ")"
	}
	return slice + "[:" + length + ":" + length + "]"
}

// bulkHandover plans for a loop of appends to v that becomes one append. If the
// loop adds as many elements as src has, src is not nil.
func bulkHandover(fn *facts.Func, v *types.Var, loop ast.Stmt, src ast.Expr) (handover, bool) {
	var reserved []*ast.CallExpr
	appends := 0
	for _, id := range append([]*ast.Ident{fn.Declarer(v)}, fn.Uses(v)...) {
		for call := range facts.All[*ast.CallExpr](statementOrNothing(fn, id)) {
			switch {
			case fn.Target(call) != ast.Expr(id):
			case fn.Callee(call) == "append":
				appends++
			case fn.Callee(call) == "make" && len(call.Args) == 3:
				reserved = append(reserved, call)
			}
		}
	}
	if reserved == nil || exitsOf(fn, v) == nil {
		return handoverOf(fn, v, loop)
	}
	// Room that the author reserved must stay, so the capacity has to come out the same.
	fits := src != nil && every(reserved, func(made *ast.CallExpr) bool {
		length := fn.Call(made.Args[2], "len")
		isForSource := length != nil && fn.IsInt(made.Args[1], 0) && fn.Same(length.Args[0], src)
		return isForSource && keptBetween(fn, src, made, loop)
	})
	return handover{v: v}, fits && appends == 1 && fillingLoop(fn, v, loop) == nil
}

// statementOrNothing returns the statement around id, or id itself if it is in a signature.
func statementOrNothing(fn *facts.Func, id *ast.Ident) ast.Node {
	if stmt := fn.Statement(id); stmt != nil {
		return stmt
	}
	return id
}

// keptBetween reports whether e has the same value at first as at a later node.
func keptBetween(fn *facts.Func, e ast.Expr, first, later ast.Node) bool {
	stmt := fn.Statement(first)
	for !facts.Contains(fn.Parent(stmt), later) {
		stmt = fn.Statement(fn.Parent(stmt))
	}
	return stmt.Pos() <= later.Pos() && fn.Region(fn.Before(later, stmt)...).Keeps(e)
}
