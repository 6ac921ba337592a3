package rules

// strconv-append formats straight into the bytes that were to get a copy:
//
//	append(b, strconv.Itoa(n)...)               strconv.AppendInt(b, int64(n), 10)
//	append(b, string(r)...)                     utf8.AppendRune(b, r)
//	b = append(b, fmt.Sprintf("%s=%d", k, n)...)    a statement for each piece; also k + "=" + v
//	b = fmt.Appendf(b, "%s=%d", k, n)           likewise; also with return
//	[]byte(strconv.Itoa(n))                     strconv.AppendInt(nil, int64(n), 10)
//	buf.WriteString(strconv.Itoa(n))            through bytes on the stack
//
// The calls directly in one block are one site.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/rules/facts"
)

var strconvAppend = newRule("strconv-append", "format into the bytes without making a string", findFormattedCopies)

const becausePrefix = "the slice may have elements past its length that are in use"

func findFormattedCopies(fn *facts.Func) []finding {
	return findCallEdits(fn, "make no string in %s", appendedText, convertedNumber, writtenNumber)
}

func convertedNumber(fn *facts.Func, call *ast.CallExpr) callEdit {
	inner := fn.Converted(call)
	if inner == nil || !isPlainBytes(fn, call) || !fn.Ordered(inner) || !fn.IsBasic(inner, types.IsString) {
		return callEdit{}
	}
	pieces := piecesOf(fn, inner)
	if len(pieces) != 1 || !pieces[0].allocates() {
		return callEdit{}
	}
	if !valueCapacityUnseen(fn, call) {
		return callEdit{why: becauseCapacity}
	}
	return callEdit{apply: func(c *change) { c.replace(call, c.appended("nil", pieces[0])) }}
}

func isPlainBytes(fn *facts.Func, e ast.Expr) bool {
	_, unnamed := types.Unalias(fn.Info.TypeOf(e)).(*types.Slice)
	return unnamed && fn.HoldsBytes(e)
}

func writtenNumber(fn *facts.Func, call *ast.CallExpr) callEdit {
	w, ok := directWriteOf(fn, call)
	if !ok || !w.inMemory() || w.method != "WriteString" || w.holder != nil {
		return callEdit{}
	}
	p, ok := convertedPiece(fn, w.source)
	if !ok || !p.allocates() || !isCheap(fn, w.expr) || fn.Effects(w.expr)&facts.Panic != 0 {
		return callEdit{}
	}
	return callEdit{apply: func(c *change) { c.replace(call, w.receiver(c)+"."+c.written(p, true)) }}
}

// A textAppend appends pieces to a slice of bytes.
type textAppend struct {
	call   *ast.CallExpr
	dst    ast.Expr
	pieces []piece
	stmt   ast.Stmt // assigns the result to dst or returns it, or is nil
	holder ast.Stmt // declares a variable for the text, or is nil
}

func appendedText(fn *facts.Func, call *ast.CallExpr) callEdit {
	a, why := textAppendOf(fn, call)
	switch {
	case why != "" || len(a.pieces) == 0:
		return callEdit{why: why}
	case len(a.pieces) == 1 && a.holder == nil:
		return a.inPlace(fn)
	case a.stmt == nil:
		return callEdit{why: "the result is neither assigned to the same slice nor returned"}
	}
	return callEdit{why: a.whyNotSteps(fn), apply: a.inSteps, also: operandsOf(a.pieces)}
}

// textAppendOf leaves out the pieces if there is nothing to gain.
func textAppendOf(fn *facts.Func, call *ast.CallExpr) (a textAppend, why string) {
	isAppend := fn.Callee(call) == "append" && call.Ellipsis.IsValid()
	if !isAppend && fn.Call(call, "fmt.Append", "fmt.Appendf", "fmt.Appendln") == nil || !fn.HoldsBytes(call.Args[0]) {
		return a, ""
	}
	a = textAppend{call: call, dst: call.Args[0], stmt: growingStatement(fn, call)}
	if !isAppend {
		a.pieces, why = printedInTurn(fn, call)
		return a, why
	}
	text := call.Args[1]
	if inner := fn.Converted(text); inner != nil && fn.HoldsBytes(text) {
		text = inner
	}
	if text, a.holder = heldJustBefore(fn, text, a.stmt); !fn.IsBasic(text, types.IsString) {
		return a, ""
	}
	a.pieces, why = takeApart(fn, text)
	if len(a.pieces) == 1 && !a.pieces[0].allocates() && (a.pieces[0].form != formRune || !fn.File.Allows("go1.18")) {
		a.pieces = nil
	}
	return a, why
}

// growingStatement matches "b = f(b, …)", and "return f(b, …)" where b can be assigned unseen.
func growingStatement(fn *facts.Func, call *ast.CallExpr) ast.Stmt {
	switch stmt := fn.Parent(call).(type) {
	case *ast.AssignStmt:
		if fn.Listed(stmt) && stmt.Tok == token.ASSIGN && len(stmt.Lhs) == 1 && fn.Same(stmt.Lhs[0], call.Args[0]) {
			return stmt
		}
	case *ast.ReturnStmt:
		v := fn.Local(call.Args[0])
		if fn.Listed(stmt) && len(stmt.Results) == 1 && fn.Private(v, stmt) && !fn.Captured(v) && isPlainBytes(fn, call.Args[0]) {
			return stmt
		}
	}
	return nil
}

func (a textAppend) inPlace(fn *facts.Func) callEdit {
	p := a.pieces[0]
	switch {
	case a.stmt == nil && (!isPlainBytes(fn, a.dst) || isWholeStatement(fn, a.call)):
		return callEdit{}
	case (p.form == formFloat || p.form == formQuote || p.form == formQuoteRune) && isPrefix(fn, a.dst):
		// strconv appends these bit by bit, and so writes to the old array before it outgrows it.
		return callEdit{why: becausePrefix}
	case p.operand != nil && (!p.usesStrconv() && !fn.Settled(p.operand) || fn.Effects(a.dst)&facts.Panic != 0 && !fn.Harmless(p.operand)):
		return callEdit{why: becauseOrder}
	}
	return callEdit{apply: func(c *change) { c.replace(a.call, c.appended(c.text(a.dst), p)) }}
}

// isPrefix reports whether e is, or is a variable that is given, the start of another slice.
func isPrefix(fn *facts.Func, e ast.Expr) bool {
	if prefix, ok := ast.Unparen(e).(*ast.SliceExpr); ok {
		_, isSlice := fn.Underlying(prefix.X).(*types.Slice)
		return isSlice && prefix.High != nil && !prefix.Slice3 && !fn.IsInt(prefix.High, 0)
	}
	v := fn.Local(e)
	return v != nil && facts.Any(fn.Body, func(prefix *ast.SliceExpr) bool {
		return fn.Var(fn.Target(prefix)) == v && fn.Var(prefix.X) != v && isPrefix(fn, prefix)
	})
}

func (a textAppend) target(fn *facts.Func) target {
	during := operandsOf(a.pieces)
	if assign, ok := a.stmt.(*ast.AssignStmt); ok {
		during = append(during, assign)
	}
	return target{expr: a.dst, during: fn.Region(during...), mayAlias: true, grows: fn.Local(a.dst)}
}

func (a textAppend) whyNotSteps(fn *facts.Func) string {
	switch {
	case isPrefix(fn, a.dst):
		return becausePrefix
	case facts.Any(fn.Body, func(call *ast.CallExpr) bool { return fn.Callee(call) == "cap" && fn.Same(call.Args[0], a.dst) }):
		return becauseCapacity
	}
	return a.target(fn).whyNot(fn, a.pieces)
}

func (a textAppend) inSteps(c *change) {
	dst := c.text(a.dst)
	lines, pieces := c.holdEarly(a.target(c.fn), a.pieces)
	last := len(pieces) - 1
	_, returns := a.stmt.(*ast.ReturnStmt)
	lines = slices.Concat(lines, c.appends(dst, pieces[:last]), []string{choice(returns, "return ", dst+" = ") + c.appended(dst, pieces[last])})
	c.replaceStatements(a.holder, a.stmt, lines)
}
