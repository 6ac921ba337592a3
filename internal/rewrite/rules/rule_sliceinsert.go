package rules

// slice-insert inserts into a slice without a temporary copy of its tail:
//
//	append(s[:i], append([]T{x}, s[i:]...)...)

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var sliceInsert = newRule("slice-insert", "insert without copying the tail twice", findInsertions,
	winsAtAnySize())

type insertion struct {
	call         *ast.CallExpr
	head         *ast.SliceExpr
	slice, index ast.Expr
	values       *ast.CompositeLit
}

func findInsertions(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		in, ok := asInsertion(fn, call)
		if !ok {
			continue
		}
		detail := fn.File.Text(in.slice)
		if why := in.whyNot(fn); why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call}, in.rewrite(fn)))
		}
	}
	return found
}

// spreadAppend matches "append(to, from...)".
func spreadAppend(fn *facts.Func, e ast.Expr) (to, from ast.Expr) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && fn.Callee(call) == "append" && call.Ellipsis.IsValid() {
		return ast.Unparen(call.Args[0]), ast.Unparen(call.Args[1])
	}
	return nil, nil
}

func asInsertion(fn *facts.Func, call *ast.CallExpr) (insertion, bool) {
	to, inner := spreadAppend(fn, call)
	middle, rest := spreadAppend(fn, inner)
	head, _ := to.(*ast.SliceExpr)
	tail, _ := rest.(*ast.SliceExpr)
	values, _ := middle.(*ast.CompositeLit)
	isHead := head != nil && !head.Slice3 && head.High != nil
	isTail := tail != nil && tail.Low != nil && tail.High == nil
	if !isHead || !isTail || values == nil || len(values.Elts) == 0 {
		return insertion{}, false
	}
	fromStart := head.Low == nil || fn.IsInt(head.Low, 0)
	meet := isSlice(fn, head.X) && fn.Same(head.X, tail.X) && fn.Same(head.High, tail.Low)
	return insertion{call, head, head.X, head.High, values}, fromStart && meet
}

func (in insertion) whyNot(fn *facts.Func) string {
	values := fn.Region(in.values)
	switch {
	case !isCheap(fn, in.head) || !values.Keeps(in.slice) || !values.Keeps(in.index):
		return "the slice or the index may differ between its two uses"
	case !fn.Leads(in.head, in.assignedBack(fn)):
		return becauseOrder
	case !fn.File.Allows("go1.21") && !in.canShift(fn):
		return "it needs go 1.21 or later in go.mod"
	}
	return ""
}

// assignedBack returns the left side of "s = append(s[:i], …)", or nil.
func (in insertion) assignedBack(fn *facts.Func) ast.Node {
	assign, ok := fn.Statement(in.call).(*ast.AssignStmt)
	assignsCall := ok && assign.Tok == token.ASSIGN && len(assign.Lhs) == 1 && ast.Unparen(assign.Rhs[0]) == in.call
	if !assignsCall || !fn.Same(assign.Lhs[0], in.slice) {
		return nil
	}
	return assign.Lhs[0]
}

// canShift matches the insertion in place of one value that the shift cannot change.
func (in insertion) canShift(fn *facts.Func) bool {
	if in.assignedBack(fn) == nil || !isPlainInt(fn, in.index) {
		return false
	}
	value, whole := in.values.Elts[0], fn.Region(fn.Statement(in.call))
	isOneSteadyValue := len(in.values.Elts) == 1 && in.listsValues(fn) && fn.Harmless(value) && whole.Keeps(value)
	mayMove := func(at *ast.IndexExpr) bool { return !whole.Keeps(at.Index) }
	sliceStays := fn.Region().Storing(in.slice).Keeps(in.slice) && !facts.Any(in.slice, mayMove)
	return isOneSteadyValue && whole.Keeps(in.index) && sliceStays
}

// listsValues reports whether the values have the type of an element outside their literal too.
func (in insertion) listsValues(fn *facts.Func) bool {
	return !slices.ContainsFunc(in.values.Elts, func(value ast.Expr) bool {
		_, keyed := value.(*ast.KeyValueExpr)
		literal, ok := value.(*ast.CompositeLit)
		elidesType := ok && literal.Type == nil
		return keyed || elidesType || !types.Identical(fn.Info.TypeOf(value), sliceElement(fn, in.slice))
	})
}

// foundBySearch reports whether the index is within the slice, because it is
// the result of a binary search of it.
func (in insertion) foundBySearch(fn *facts.Func) bool {
	def, _ := fn.Definition(fn.Local(in.index))
	search := fn.Call(fn.Resolve(in.index), "sort.Search", "sort.SearchInts", "sort.SearchStrings")
	if search == nil || !def.Alone || fn.Owner(def.Stmt) != fn.Owner(in.call) {
		return false
	}
	return fn.Same(measured(fn, search.Args[0]), in.slice) && fn.Until(in.head, def.Stmt).Keeps(in.slice)
}

func (in insertion) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	slice, index := c.text(in.slice), c.text(in.index)
	if !fn.File.Allows("go1.21") {
		const shift = `_, _ = %[2]s[:%[3]s], %[2]s[%[3]s:] // bounds checks
%[1]s = append(%[1]s, %[4]s)
copy(%[2]s[%[3]s+1:], %[2]s[%[3]s:])
%[2]s[%[3]s] = %[4]s`
		code := fmt.Sprintf(shift, slice, c.primary(in.slice), index, c.text(in.values.Elts[0]))
		c.replace(fn.Statement(in.call), code)
		return c.titled("insert into %s with copy", abridged(slice))
	}
	// Insert would panic too, but with another message.
	if !in.foundBySearch(fn) && !fn.IsInt(in.index, 0) {
		c.before(in.call, "_ = "+c.text(in.head)+" // bounds check")
	}
	if !isPlainInt(fn, in.index) {
		index = "int(" + index + ")"
	}
	values := c.text(in.values) + "..."
	if in.listsValues(fn) {
		values = fn.File.Span(in.values.Elts[0].Pos(), in.values.Elts[len(in.values.Elts)-1].End())
	}
	c.replace(in.call, fmt.Sprintf("%s.Insert(%s, %s, %s)", c.pkg("slices"), slice, index, values))
	return c.titled("insert into %s with slices.Insert", abridged(slice))
}
