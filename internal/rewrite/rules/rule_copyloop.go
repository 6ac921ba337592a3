package rules

// copy-loop copies elements in bulk:
//
//	for i := range src { dst[i] = src[i] }           or "i, x", or over dst, or counted
//	for _, x := range src { dst = append(dst, x) }
//	dst := map[K]V{}; for k, v := range src { dst[k] = v }    only as advice

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

var copyLoop = newRule("copy-loop", "copy the elements in bulk", findCopyLoops,
	winsAtAnySize())

func findCopyLoops(fn *facts.Func) (found []finding) {
	for _, loop := range plainLoops(fn) {
		each, ok := asElementLoop(fn, loop)
		if !ok {
			continue
		}
		for _, match := range []func(*facts.Func) (finding, bool){each.asAppend, each.asCopy, each.asClone} {
			if site, ok := match(fn); ok {
				found = append(found, site)
			}
		}
	}
	return found
}

// copiedFrom returns what value is the current element of, or nil.
func (l elementLoop) copiedFrom(fn *facts.Func, value ast.Expr) ast.Expr {
	if l.element != nil && fn.Var(value) == l.element {
		return l.source
	}
	return indexedBy(fn, value, l.index)
}

// copiesInto reports whether copy and append take the elements of src as the loop does.
func (l elementLoop) copiesInto(fn *facts.Func, dst, src ast.Expr) bool {
	if dst == nil || src == nil || !isSlice(fn, dst) {
		return false
	}
	if over, ranges := l.loop.(*ast.RangeStmt); ranges && fn.IsBasic(over.X, types.IsString) {
		return false // it goes by runes
	}
	if fn.IsBasic(src, types.IsString) {
		return hasByteElements(fn, dst) && !fn.IsConstant(src)
	}
	return isSlice(fn, src) && types.Identical(sliceElement(fn, dst), sliceElement(fn, src))
}

func (l elementLoop) asAppend(fn *facts.Func) (finding, bool) {
	assign, value := selfAppend(fn, l.body[0])
	if assign == nil {
		return finding{}, false
	}
	dst, src := assign.Lhs[0], l.copiedFrom(fn, value)
	if !l.copiesInto(fn, dst, src) || !fn.Same(src, l.source) || !fn.Visible(dst, l.loop.Pos()) {
		return finding{}, false
	}
	name := fn.File.Text(dst)
	if !ownsItsArray(fn, fn.Local(dst)) {
		return refuse(name, l.loop, becauseArrayShared), true
	}
	h, ok := bulkHandover(fn, fn.Local(dst), l.loop, src)
	if !ok {
		return refuse(name, l.loop, becauseHandedOver), true
	}
	c := newChange(fn)
	c.replace(l.loop, fmt.Sprintf("%[1]s = append(%[1]s, %s...)", name, c.text(src)))
	h.clip(c)
	return offer(name, []ast.Node{l.loop}, c.titled("append %s at once", abridged(c.text(src)))), true
}

func (l elementLoop) asCopy(fn *facts.Func) (finding, bool) {
	dst, value := assignedElement(fn, l.body[0], l.index)
	src := l.copiedFrom(fn, value)
	if !l.copiesInto(fn, dst, src) {
		return finding{}, false
	}
	// The loop takes its length from one of the two, and the other may be shorter.
	other := dst
	if fn.Same(dst, l.source) {
		other = src
	} else if !fn.Same(src, l.source) {
		return finding{}, false
	}
	detail := fn.File.Text(dst)
	switch {
	case !steadyIn(fn, other, l.loop):
		return refuse(detail, l.loop, "an operand may change in the loop, or fail before it"), true
	case isSlice(fn, src) && !fn.Apart(dst, src, l.loop):
		return refuse(detail, l.loop, "the slices may overlap"), true
	}
	return offer(detail, []ast.Node{l.loop}, l.callCopy(fn, dst, src, other)), true
}

// callCopy keeps the loop's panic if other, which is dst or src, is the shorter.
func (l elementLoop) callCopy(fn *facts.Func, dst, src, other ast.Expr) *change {
	c := newChange(fn)
	code := fmt.Sprintf("copy(%s, %s)", c.text(dst), c.text(src))
	if !madeAsLongAs(fn, dst, src, l.loop) {
		const checked = "if %[1]s := %[2]s; %[1]s < len(%[3]s) {\n_ = %[4]s[%[1]s] // too short: panic\n}"
		code = fmt.Sprintf(checked, c.local("n", "copied"), code, c.text(l.source), c.primary(other))
	}
	c.replace(l.loop, code)
	return c.titled("fill %s with copy", abridged(fn.File.Text(dst)))
}

func madeAsLongAs(fn *facts.Func, dst, src ast.Expr, loop ast.Stmt) bool {
	length := fn.Call(madeLength(fn, dst, loop), "len")
	return length != nil && fn.Same(length.Args[0], src)
}

// asClone matches a copy into a map that is made just before the loop. It is never
// rewritten: maps.Clone copies the whole table, with the slots of deleted entries.
func (l elementLoop) asClone(fn *facts.Func) (finding, bool) {
	dst, value := assignedElement(fn, l.body[0], l.index)
	_, isMap := fn.Underlying(l.source).(*types.Map)
	over, ranges := l.loop.(*ast.RangeStmt)
	copiesValue := ranges && l.element != nil && fn.Declared(over.Value) == l.element && fn.Var(value) == l.element
	if !isMap || dst == nil || !copiesValue {
		return finding{}, false
	}
	empty, ok := emptyBefore(fn, fn.Local(dst), l.loop)
	isJustMade := ok && !empty.isNil && fn.Next(empty.stmt) == l.loop
	if !isJustMade || !types.Identical(empty.v.Type(), fn.Info.TypeOf(l.source)) {
		return finding{}, false
	}
	const why = "maps.Clone would be faster, but keeps the room of deleted entries; " +
		"it is safe only if the map has never been much larger"
	return refuse(empty.v.Name(), l.loop, why), true
}
