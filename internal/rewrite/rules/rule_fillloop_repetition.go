package rules

// This file has the part of fill-loop that adds the same text again and again.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A repetition adds the same text to something, a number of times.
type repetition struct {
	loop   ast.Stmt
	start  ast.Expr // nil for zero
	limit  ast.Expr
	target ast.Expr
	unit   string // code for the text
	form   string // the new statement, given the target and the repeated text
}

func asRepetition(fn *facts.Func, loop ast.Stmt) (repetition, bool) {
	body := facts.LoopBody(loop).List
	_, start, limit := fn.CounterFrom(loop)
	if limit == nil || len(body) != 1 {
		return repetition{}, false
	}
	if !isPlainInt(fn, limit) || !isCheap(fn, limit) || !fn.Region(loop).Keeps(limit) {
		return repetition{}, false
	}
	r := repetition{loop: loop, limit: limit}
	if start != nil && !fn.IsInt(start, 0) {
		r.start = start
		hasConstantBounds := fn.IsConstant(start) && fn.IsConstant(limit)
		if !isCheap(fn, start) || hasConstantBounds {
			return r, false
		}
	}
	value, isRune := r.match(fn, body[0])
	switch {
	case value == nil || !steadyIn(fn, value, loop) || !isCheap(fn, r.target) || !fn.Visible(r.target, loop.Pos()):
		return r, false
	case types.Identical(types.Default(fn.Info.TypeOf(value)), types.Typ[types.String]):
		r.unit = fn.File.Text(value)
	case fn.IsConstant(value) && fn.IsBasic(value, types.IsInteger) && fn.Portable(value):
		r.unit = constantText(fn, value, isRune)
	}
	return r, r.unit != ""
}

// match notes what stmt adds to, and returns what it adds.
func (r *repetition) match(fn *facts.Func, stmt ast.Stmt) (value ast.Expr, isRune bool) {
	if assign, value := selfAppend(fn, stmt); assign != nil && hasByteElements(fn, assign.Lhs[0]) {
		r.target, r.form = assign.Lhs[0], "%[1]s = append(%[1]s, %[2]s...)"
		return value, false
	}
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if stmt.Tok == token.ADD_ASSIGN && fn.Local(stmt.Lhs[0]) != nil && hasType(fn, stmt.Lhs[0], "string") {
			r.target, r.form = stmt.Lhs[0], "%s += %s"
			return stmt.Rhs[0], false
		}
	case *ast.ExprStmt:
		call := fn.Call(stmt.X,
			"(*strings.Builder).WriteString", "(*strings.Builder).WriteByte", "(*strings.Builder).WriteRune",
			"(*bytes.Buffer).WriteString", "(*bytes.Buffer).WriteByte", "(*bytes.Buffer).WriteRune")
		if call == nil {
			break
		}
		// A type that embeds the buffer may have a WriteString of its own.
		if method := ast.Unparen(call.Fun).(*ast.SelectorExpr); len(fn.Info.Selections[method].Index()) == 1 {
			r.target, r.form = method.X, "%s.WriteString(%s)"
			return call.Args[0], strings.HasSuffix(method.Sel.Name, "Rune")
		}
	}
	return nil, false
}

func (r repetition) finding(fn *facts.Func) finding {
	target := fn.File.Text(r.target)
	c := newChange(fn).winsIf(fn.IsBasic(r.target, types.IsString))
	if isSlice(fn, r.target) {
		if !ownsItsArray(fn, fn.Local(r.target)) {
			return refuse(target, r.loop, becauseArrayShared)
		}
		h, ok := bulkHandover(fn, fn.Local(r.target), r.loop, nil)
		if !ok {
			return refuse(target, r.loop, becauseHandedOver)
		}
		h.clip(c)
	} else if writerOf(fn, r.target).showsCapacity(fn) {
		return refuse(target, r.loop, becauseBufferShown)
	}
	times, guard := r.count(c)
	code := fmt.Sprintf(r.form, target, fmt.Sprintf("%s.Repeat(%s, %s)", c.pkg("strings"), r.unit, times))
	if guard != "" {
		code = fmt.Sprintf("if %s {\n%s\n}", guard, code)
	}
	c.replace(r.loop, code)
	return offer(target, []ast.Node{r.loop}, c.titled("add to %s with strings.Repeat", abridged(target)))
}

// count returns code for the number of turns, and for the test that there are
// any, which is empty if there must be.
func (r repetition) count(c *change) (times, guard string) {
	limit := c.text(r.limit)
	switch n, _ := c.fn.Int(r.limit); {
	case r.start == nil && n > 0 && c.fn.Portable(r.limit):
		return limit, ""
	case r.start == nil:
		return limit, limit + " > 0"
	case c.fn.IsConstant(r.start):
		guard = limit + " > " + c.text(r.start)
	default:
		guard = c.text(r.start) + " < " + limit
	}
	return limit + "-" + c.primary(r.start), guard
}
