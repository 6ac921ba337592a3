package rules

// This file rules out a queue's index panics, whose messages would show that its positions have moved.
//
// The head starts at zero, and each step of it must follow a test that an element is waiting. So it
// never passes the length, and "head != len(items)" is such a test too. Each index must follow a
// test that leaves enough elements after it. The slice only grows, so a test holds until the head,
// or the counter that stands for it, changes.

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// staysInRange reports whether no index of the queue can panic.
func (q headedQueue) staysInRange() bool {
	startsAtZero := q.SetOnlyByName(q.head) && len(q.selections(q.head)) == len(q.Uses(q.head))
	isSafeStep := func(head *ast.SelectorExpr) bool { return !q.isStepped(head) || q.hasElementAt(head, head.X) }
	isSafeIndex := func(items *ast.SelectorExpr) bool {
		at, isIndexed := q.Parent(items).(*ast.IndexExpr)
		return !isIndexed || q.hasElementAt(at.Index, items.X)
	}
	return startsAtZero && every(q.selections(q.head), isSafeStep) && every(q.selections(q.items), isSafeIndex)
}

// hasElementAt reports whether a test shows that a position is below the length of owner's queue.
func (q headedQueue) hasElementAt(position, owner ast.Expr) bool {
	fn := q.Around(position)
	if fn == nil || fn.HasGoto() {
		return false
	}
	b := queueBound{q, owner, ast.Unparen(position)}
	offset := int64(0)
	if sum, ok := b.base.(*ast.BinaryExpr); ok {
		b.base = sum.X
		offset, _ = q.Int(sum.Y)
	}
	return slices.ContainsFunc(testsBefore(fn, position), func(t passedTest) bool {
		keeps := func(r *facts.Region) bool { return r.Keeps(b.base) && r.Keeps(owner) }
		return b.leastWaiting(t.cond, t.was) > offset && keeps(q.Region(t.cond)) && keeps(q.Until(position, t.since))
	})
}

// A passedTest is a condition that had a known value just before a listed statement.
type passedTest struct {
	cond  ast.Expr
	was   bool
	since ast.Stmt
}

// testsBefore returns the conditions of the branches and loops around e, and of the early exits above it.
func testsBefore(fn *facts.Func, e ast.Expr) (tests []passedTest) {
	for n := ast.Node(e); n != nil && facts.Body(n) == nil; n = fn.Parent(n) {
		switch parent := fn.Parent(n).(type) {
		case *ast.IfStmt:
			if n == parent.Body {
				tests = append(tests, passedTest{parent.Cond, true, parent.Body.List[0]})
			}
		case *ast.ForStmt:
			if n == parent.Body && parent.Cond != nil {
				tests = append(tests, passedTest{parent.Cond, true, parent.Body.List[0]})
			}
		}
		list, at := fn.Siblings(n)
		for i := 0; list != nil && i < at; i++ {
			if exit, ok := list[i].(*ast.IfStmt); ok && isPlainIf(exit) && leaves(fn, exit.Body) {
				tests = append(tests, passedTest{exit.Cond, false, list[i+1]})
			}
		}
	}
	return tests
}

// A queueBound asks how many elements of owner's queue lie at or after base, which is the head or a counter.
type queueBound struct {
	headedQueue
	owner, base ast.Expr
}

// leastWaiting returns how many there are at least, if cond has the given value.
func (b queueBound) leastWaiting(cond ast.Expr, was bool) int64 {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok {
		return 0
	}
	if facts.IsLogical(test.Op) {
		if bothAreKnown := was == (test.Op == token.LAND); !bothAreKnown {
			return 0
		}
		return max(b.leastWaiting(test.X, was), b.leastWaiting(test.Y, was))
	}
	greater, lesser, op := test.X, test.Y, test.Op
	if !was {
		op = oppositeComparison[op]
	}
	if op == token.LSS || op == token.LEQ {
		greater, lesser = lesser, greater
	}
	var sum positionSum
	if !b.add(&sum, greater, 1) || !b.add(&sum, lesser, -1) || sum.lengths != -sum.bases {
		return 0
	}
	switch {
	case op == token.NEQ && sum.lengths != 0 && sum.constant == 0 && b.fieldOf(b.base) == b.head:
		return 1
	case sum.lengths != 1:
		return 0
	case op == token.LSS || op == token.GTR:
		return 1 - sum.constant
	case op == token.LEQ || op == token.GEQ:
		return -sum.constant
	}
	return 0
}

var oppositeComparison = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// A positionSum counts the terms of an expression.
type positionSum struct{ lengths, bases, constant int64 }

// add reports false if e has a term other than the length, the base or a small constant.
func (b queueBound) add(sum *positionSum, e ast.Expr, sign int64) bool {
	if n, ok := b.Int(e); ok {
		sum.constant += sign * n
		return b.Portable(e) && 0 <= n && n <= minQueueArray
	}
	operation, _ := ast.Unparen(e).(*ast.BinaryExpr)
	switch {
	case b.Same(e, b.base):
		sum.bases += sign
	case b.isLength(e, b.owner):
		sum.lengths += sign
	case operation != nil && operation.Op == token.ADD:
		return b.add(sum, operation.X, sign) && b.add(sum, operation.Y, sign)
	case operation != nil && operation.Op == token.SUB:
		return b.add(sum, operation.X, sign) && b.add(sum, operation.Y, -sign)
	default:
		return false
	}
	return true
}
