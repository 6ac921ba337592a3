package rules

// queue-head stops a queue from keeping, and copying again, all that has been taken from it:
//
//	p.items = append(p.items, item)
//	… p.items[p.head] …
//	p.head++
//
// The rewrite moves the elements from the head on to the start of a new array. That shifts every
// position by one amount: the head, the length, and a counter that starts at the head. Nobody can
// tell if the package only compares positions, subtracts them, and indexes at or after the head.
// No element is overwritten, so copies of the struct are no concern. If the package takes pointers to
// elements, the rewrite waits until the queue is empty. An index panic and reflection would show the
// shift, so the rewrite is in the second tier unless both are ruled out.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var queueHead = newRule("queue-head", "let a queue drop what has been taken from it", findQueues,
	winsAtAnySize())

// minQueueArray is the length from which a new array is spread over enough appends to cost nothing.
const minQueueArray = 64

// A headedQueue is two fields of one struct: a slice, and the index of its first live element.
type headedQueue struct {
	*facts.Package
	items, head *types.Var
}

func findQueues(fn *facts.Func) (found []finding) {
	for assign := range facts.All[*ast.AssignStmt](fn.Body) {
		q, ok := asHeadedQueue(fn, assign)
		if !ok || len(q.pushes()) == 0 || q.pushes()[0] != assign {
			continue
		}
		if why := q.whyNot(); why != "" {
			found = append(found, refuse(q.items.Name(), assign, why))
		} else {
			found = append(found, offer(q.items.Name(), nodesOf(q.pushes()), q.rewrite(fn)))
		}
	}
	return found
}

// asHeadedQueue matches an append to a queue whose head only ever goes up.
func asHeadedQueue(fn *facts.Func, assign *ast.AssignStmt) (q headedQueue, ok bool) {
	q = headedQueue{Package: fn.Package}
	items := q.appendedField(assign)
	if items == nil {
		return q, false
	}
	q.items = q.fieldOf(items)
	for _, use := range q.selections(q.items) {
		at, ok := q.Parent(use).(*ast.IndexExpr)
		if !ok {
			continue
		}
		if head, ok := at.Index.(*ast.SelectorExpr); ok && q.fieldOf(head) != nil && q.inOneStruct(use, head) {
			q.head = q.fieldOf(head)
			writes := slices.DeleteFunc(q.selections(q.head), func(e *ast.SelectorExpr) bool { return q.Access(e) == facts.Read })
			return q, isPlainInt(fn, head) && len(writes) > 0 && every(writes, func(e *ast.SelectorExpr) bool { return q.isStepped(e) })
		}
	}
	return q, false
}

// fieldOf returns the field that e selects, unless its type comes from a type argument.
func (q headedQueue) fieldOf(e ast.Expr) *types.Var {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if field, ok := q.Info.Uses[sel.Sel].(*types.Var); ok && field.IsField() && field.Origin() == field {
			return field
		}
	}
	return nil
}

// selections returns the uses of a field, but for the keys of literals.
func (q headedQueue) selections(field *types.Var) (all []*ast.SelectorExpr) {
	for _, use := range q.Uses(field) {
		if sel, ok := q.Parent(use).(*ast.SelectorExpr); ok {
			all = append(all, sel)
		}
	}
	return all
}

func (q headedQueue) inOneStruct(a, b *ast.SelectorExpr) bool {
	x, y := q.Info.Selections[a].Index(), q.Info.Selections[b].Index()
	return q.Same(a.X, b.X) && slices.Equal(x[:len(x)-1], y[:len(y)-1])
}

// appendedField returns x.f if n is "x.f = append(x.f, …)".
func (q headedQueue) appendedField(n ast.Node) *ast.SelectorExpr {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || q.Callee(assign.Rhs[0]) != "append" || q.fieldOf(assign.Lhs[0]) == nil {
		return nil
	}
	field, _ := assign.Lhs[0].(*ast.SelectorExpr)
	if call, ok := assign.Rhs[0].(*ast.CallExpr); ok && field != nil && q.Same(field, call.Args[0]) {
		return field
	}
	return nil
}

func (q headedQueue) appends() (all []*ast.AssignStmt) {
	for _, use := range q.selections(q.items) {
		if q.appendedField(q.Parent(use)) == use {
			all = append(all, q.Parent(use).(*ast.AssignStmt))
		}
	}
	return all
}

// pushes returns the appends that surely add an element. Only those must leave a full array.
func (q headedQueue) pushes() []*ast.AssignStmt {
	return slices.DeleteFunc(q.appends(), func(assign *ast.AssignStmt) bool {
		call := assign.Rhs[0].(*ast.CallExpr)
		return len(call.Args) < 2 || q.Spreads(call)
	})
}

func (q headedQueue) isStepped(e ast.Expr) bool {
	step, ok := q.Parent(e).(*ast.IncDecStmt)
	return ok && step.Tok == token.INC
}

func (q headedQueue) whyNot() string {
	heads, items := q.selections(q.head), q.selections(q.items)
	switch {
	case !q.Internal(q.items) || !q.Internal(q.head) || q.isConverted():
		return "code that whet cannot see may use the queue"
	case !every(items, q.readsFromHead) || !every(heads, func(e *ast.SelectorExpr) bool { return q.isRelative(e, e.X) }):
		return "an element before " + q.head.Name() + " may be used, or a position may be kept"
	case !every(heads, q.sharesLock):
		return "another goroutine may be using " + q.head.Name()
	case !every(q.pushes(), q.canMoveBefore):
		return becauseOrder
	}
	return ""
}

// isConverted reports whether the fields may go by other objects, in a struct type that is alike.
func (q headedQueue) isConverted() bool {
	for _, obj := range q.Info.Defs {
		if v, ok := obj.(*types.Var); ok && v != q.items && v.IsField() && v.Name() == q.items.Name() && types.Identical(v.Type(), q.items.Type()) {
			return true
		}
	}
	return false
}

// readsFromHead reports whether a use of the slice is blind to the elements before the head.
func (q headedQueue) readsFromHead(use *ast.SelectorExpr) bool {
	switch parent := q.Parent(use).(type) {
	case *ast.AssignStmt:
		return q.appendedField(parent) == use
	case *ast.IndexExpr:
		return q.isFromHead(parent.Index, use.X)
	case *ast.CallExpr:
		if q.Callee(parent) == "len" {
			return q.Settled(parent) && q.isRelative(parent, use.X)
		}
		return q.appendedField(q.Parent(parent)) != nil && parent.Args[0] == use
	}
	return false
}

// isFromHead reports whether e is a position at or after the head of owner's queue.
func (q headedQueue) isFromHead(e, owner ast.Expr) bool {
	if start := q.counterStart(q.Local(e)); start != nil {
		e = start
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return q.fieldOf(e) == q.head && q.Same(e.X, owner) && q.Pure(owner) && !facts.Has[*ast.CallExpr](owner)
	case *ast.BinaryExpr:
		return q.isOffset(e) && q.isFromHead(e.X, owner)
	}
	return false
}

func (q headedQueue) isOffset(e *ast.BinaryExpr) bool {
	offset, isConstant := q.Int(e.Y)
	return e.Op == token.ADD && isConstant && offset >= 0 && offset <= minQueueArray && q.Portable(e.Y)
}

// counterStart returns the first value of v, if v belongs to a for statement and only goes up.
func (q headedQueue) counterStart(v *types.Var) ast.Expr {
	if v == nil {
		return nil
	}
	def, _ := q.Definition(v)
	_, inHeader := q.Parent(def.Stmt).(*ast.ForStmt)
	goesUp := every(q.Uses(v), func(use *ast.Ident) bool { return q.Access(use) == facts.Read || q.isStepped(use) })
	if !inHeader || !goesUp || q.Captured(v) {
		return nil
	}
	return def.Value
}

func (q headedQueue) isPosition(e, owner ast.Expr) bool {
	return q.isLength(e, owner) || q.isFromHead(e, owner)
}

func (q headedQueue) isLength(e, owner ast.Expr) bool {
	length := q.Call(e, "len")
	return length != nil && q.fieldOf(length.Args[0]) == q.items &&
		q.Same(ast.Unparen(length.Args[0]).(*ast.SelectorExpr).X, owner) && !facts.Has[*ast.CallExpr](owner)
}

// isRelative reports whether what is done with a position stays the same when all of them shift.
func (q headedQueue) isRelative(position, owner ast.Expr) bool {
	switch parent := q.Parent(position).(type) {
	case *ast.IncDecStmt:
		return true
	case *ast.IndexExpr:
		return q.fieldOf(parent.X) == q.items && q.isFromHead(position, ast.Unparen(parent.X).(*ast.SelectorExpr).X)
	case *ast.BinaryExpr:
		if q.isOffset(parent) {
			return q.isRelative(parent, owner)
		}
		isComparison := parent.Op.Precedence() == token.EQL.Precedence()
		return (isComparison || parent.Op == token.SUB) && q.isPosition(parent.X, owner) && q.isPosition(parent.Y, owner)
	case *ast.AssignStmt:
		counter := q.Declared(q.Target(position))
		return q.counterStart(counter) != nil && q.staysDuring(q.Parent(parent), owner) &&
			every(q.Uses(counter), func(use *ast.Ident) bool { return q.isRelative(use, owner) })
	}
	return false
}

// staysDuring reports whether a loop neither appends to owner's queue nor changes which that is.
func (q headedQueue) staysDuring(loop ast.Node, owner ast.Expr) bool {
	runs := func(n *ast.AssignStmt) bool { return facts.Contains(loop, n) }
	return q.Effects(loop)&facts.Unknown == 0 && q.Region(loop).Keeps(owner) && !slices.ContainsFunc(q.appends(), runs)
}

// sharesLock reports whether whatever guards the slice also guards a use of the head, which an
// append will now write: the function uses both, and neither it nor what it calls locks or communicates.
func (q headedQueue) sharesLock(head *ast.SelectorExpr) bool {
	owner := q.Owner(head)
	return owner != nil && q.Mentions(owner, q.items) && !facts.Reaches(q.Package, owner, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SendStmt:
			return true
		case *ast.UnaryExpr:
			return n.Op == token.ARROW
		case *ast.RangeStmt:
			_, receives := q.Underlying(n.X).(*types.Chan)
			return receives
		}
		return q.Callee(n) == "close" || strings.Contains(q.Callee(n), "sync")
	})
}

func (q headedQueue) canMoveBefore(assign *ast.AssignStmt) bool {
	fn, call := q.Around(assign), assign.Rhs[0].(*ast.CallExpr)
	if fn == nil || !q.Listed(assign) || !isCheap(fn, call.Args[0]) || q.Effects(call)&facts.Unknown != 0 {
		return false
	}
	_, canSpell := spellType(fn, q.items.Type(), assign.Pos())
	head, _, _ := types.LookupFieldOrMethod(q.Info.TypeOf(q.appendedField(assign).X), true, q.Types, q.head.Name())
	return canSpell && head == q.head && !raceToPanic(fn, call.Args...)
}

// lendsElements reports whether a pointer to a live element may be in use when it is moved.
func (q headedQueue) lendsElements() bool {
	return slices.ContainsFunc(q.selections(q.items), func(use *ast.SelectorExpr) bool {
		at, ok := q.Parent(use).(*ast.IndexExpr)
		return ok && q.Access(at) == facts.Address
	})
}

const (
	whenMostlyTaken = `if $n := len($items); $n == cap($items) && $n >= $least && $n/2 < $head && $head <= $n {
	$items = append(make($type, 0, $n), $items[$head:]...)
	$head = 0
}`
	whenAllTaken = `if $n := len($items); $n == cap($items) && $n >= $least && $n == $head {
	$items, $head = make($type, 0, $n), 0
}`
)

func (q headedQueue) rewrite(fn *facts.Func) *change {
	site := newChange(fn)
	for _, assign := range q.pushes() {
		c, field := site.at(assign), q.appendedField(assign)
		slice, _ := spellType(c.fn, q.items.Type(), assign.Pos())
		names := strings.NewReplacer("$n", c.local("n", "length"), "$items", c.text(field), "$type", slice,
			"$head", c.text(field.X)+"."+q.head.Name(), "$least", strconv.Itoa(minQueueArray))
		c.above(assign, "// Leave behind what has been taken, which append would copy into a larger array.\n"+
			names.Replace(choice(q.lendsElements(), whenAllTaken, whenMostlyTaken)))
	}
	if owner := q.FieldOwner(q.items); owner == nil || !q.Confined(owner) || !q.staysInRange() {
		site.assuming("no code depends on the value of %s, which an index panic or reflection would show", q.head.Name())
	}
	return site.titled("drop the elements of %s that lie before %s", q.items.Name(), q.head.Name())
}
