package rules

// This file sizes a new slice for a fixed run of appends, each of which might move it:
//
//	append(append([]T{}, prefix...), last)
//	append([]T{first}, rest...)
//	var s []T; s = append(s, a...); s = append(s, b)

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// An appendRun is a new slice and the appends that follow at once.
type appendRun struct {
	start   ast.Expr // a literal, a conversion of nil or an empty make; nil for "var s []T"
	typ     ast.Expr
	isNil   bool
	appends []*ast.CallExpr
	v       *types.Var // that it is declared as, or nil
	nodes   []ast.Node // its statements, or its one expression
}

func findAppendRuns(fn *facts.Func) (found []finding) {
	for e := range facts.All[ast.Expr](fn.Body) {
		r, ok := asAppendRun(fn, e)
		if !ok || !r.mayMoveTwice() || !r.isMeasurable(fn) {
			continue
		}
		detail := abridged(fn.File.Text(r.appends[0]))
		switch {
		case r.isNil && r.singles() == 0:
			found = append(found, refuse(detail, r.nodes[0], "a nil slice could become an empty one"))
		case !r.capacityUnseen(fn):
			found = append(found, refuse(detail, r.nodes[0], becauseCapacity))
		default:
			found = append(found, offer(detail, r.nodes, r.rewrite(fn)))
		}
	}
	return found
}

// asAppendRun matches from the expression that makes the slice, or from the name in "var s []T".
func asAppendRun(fn *facts.Func, e ast.Expr) (r appendRun, ok bool) {
	if r, ok = runStart(fn, e); !ok {
		return r, false
	}
	whole := e
	for r.start != nil && fn.Callee(fn.Parent(whole)) == "append" && fn.Parent(whole).(*ast.CallExpr).Args[0] == whole {
		whole = fn.Parent(whole).(ast.Expr)
		r.appends = append(r.appends, whole.(*ast.CallExpr))
	}
	r.nodes = []ast.Node{whole}
	if r.start != nil {
		r.v = fn.Declared(fn.Target(whole))
	}
	if r.v == nil {
		// The inner append of an insertion is slice-insert's.
		return r, fn.Callee(fn.Parent(whole)) != "append"
	}
	def, _ := fn.Definition(r.v)
	if !def.Alone || !types.Identical(r.v.Type(), fn.Info.TypeOf(r.typ)) || fn.Captured(r.v) || fn.HasGoto() {
		return r, false
	}
	r.nodes = []ast.Node{def.Stmt}
	for next := fn.Next(def.Stmt); appendsTo(fn, next, r.v); next = fn.Next(next) {
		r.nodes = append(r.nodes, next)
		r.appends = append(r.appends, next.(*ast.AssignStmt).Rhs[0].(*ast.CallExpr))
	}
	return r, true
}

func runStart(fn *facts.Func, e ast.Expr) (r appendRun, ok bool) {
	switch e := e.(type) {
	case *ast.Ident:
		spec, isSpec := fn.Parent(e).(*ast.ValueSpec)
		if isSpec && spec.Values == nil && fn.Declared(e) != nil {
			r = appendRun{typ: spec.Type, isNil: true, v: fn.Declared(e)}
		}
	case *ast.CompositeLit:
		isKeyed := slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
			_, hasKey := element.(*ast.KeyValueExpr)
			literal, isLiteral := element.(*ast.CompositeLit)
			return hasKey || isLiteral && literal.Type == nil
		})
		if !isKeyed {
			r = appendRun{start: e, typ: e.Type}
		}
	case *ast.CallExpr:
		if operand := fn.Converted(e); operand != nil && fn.IsNil(operand) {
			r = appendRun{start: e, typ: ast.Unparen(e.Fun), isNil: true}
		} else if fn.Call(e, "make") != nil && len(e.Args) == 2 && fn.IsInt(e.Args[1], 0) {
			r = appendRun{start: e, typ: e.Args[0]}
		}
	}
	return r, r.typ != nil && isSlice(fn, r.typ) && roughSize(sliceElement(fn, r.typ)) > 0
}

func (r appendRun) elements() []ast.Expr {
	if literal, ok := r.start.(*ast.CompositeLit); ok {
		return literal.Elts
	}
	return nil
}

func (r appendRun) mayMoveTwice() bool { return len(r.appends)+min(len(r.elements()), 1) >= 2 }

// operands returns what is added one at a time, and what is spread.
func (r appendRun) operands() (singles, spreads []ast.Expr) {
	singles = slices.Clone(r.elements())
	for _, call := range r.appends {
		if call.Ellipsis.IsValid() {
			spreads = append(spreads, call.Args[1])
		} else {
			singles = append(singles, call.Args[1:]...)
		}
	}
	return singles, spreads
}

func (r appendRun) singles() int {
	singles, _ := r.operands()
	return len(singles)
}

// isMeasurable reports whether the lengths of the spread operands can be read first, with nobody able to tell.
func (r appendRun) isMeasurable(fn *facts.Func) bool {
	singles, spreads := r.operands()
	var effects facts.Effect
	for _, operand := range slices.Concat(singles, spreads) {
		_, isSeveral := fn.Info.TypeOf(operand).(*types.Tuple)
		if isSeveral || r.v != nil && fn.Mentions(operand, r.v) {
			return false
		}
		effects |= fn.Effects(operand)
	}
	hasNoEffects := effects&^(facts.Varies|facts.NilPanic) == 0
	// Elements that move from a literal into a call are then read ahead of the calls that follow them.
	isSettled := func(e ast.Expr) bool { return fn.Harmless(e) && fn.Region(r.nodes...).Keeps(e) }
	if !hasNoEffects && !every(r.elements(), isSettled) {
		return false
	}
	return every(spreads, func(spread ast.Expr) bool {
		if fn.IsNil(spread) || !isCheap(fn, spread) || !fn.Visible(spread, r.nodes[0].Pos()) {
			return false
		}
		return hasNoEffects || fn.IsConstant(spread) || fn.Private(fn.Local(spread), spread) && fn.Region(r.nodes...).Keeps(spread)
	})
}

// capacityUnseen also requires that a slice which leaves the function is full.
func (r appendRun) capacityUnseen(fn *facts.Func) bool {
	if r.v == nil {
		whole := r.nodes[0].(ast.Expr)
		target := fn.Local(fn.Target(whole))
		isAppendedTo := target != nil && slices.ContainsFunc(fn.Uses(target), func(use *ast.Ident) bool {
			call, ok := fn.Parent(use).(*ast.CallExpr)
			return ok && appendedTo(fn, call) == ast.Expr(use)
		})
		return !isAppendedTo && valueCapacityUnseen(fn, whole)
	}
	isFull := len(writesIn(fn, r.v, fn.Body)) == len(r.nodes)-1
	return capacityUnseen(fn, r.v) && (isFull || exitsOf(fn, r.v) == nil)
}

func (r appendRun) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	singles, spreads := r.operands()
	var terms []string
	for _, spread := range spreads {
		terms = append(terms, "len("+c.text(spread)+")")
	}
	if len(singles) > 0 {
		terms = append(terms, strconv.Itoa(len(singles)))
	}
	size := strings.Join(terms, "+")
	made := fmt.Sprintf("make(%s, 0, %s)", c.text(r.typ), size)
	switch literal, _ := r.start.(*ast.CompositeLit); {
	case r.start == nil:
		c.replace(r.nodes[0], r.v.Name()+" := "+made)
	case len(r.elements()) > 0:
		c.replaceSpan(literal.Pos(), literal.Lbrace+1, "append("+made+", ")
		c.replaceSpan(literal.Rbrace, literal.End(), ")")
	default:
		c.replace(r.start, made)
	}
	return c.winsIf(true).titled("make the slice with a capacity of %s", abridged(size))
}
