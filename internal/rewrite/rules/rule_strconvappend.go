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
// Text that takes several appends is put together on the stack first, unless the
// slice's spare capacity is the function's own. The calls directly in one block are one site.

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

var strconvAppend = newRule("strconv-append", "format into the bytes without making a string", findFormattedCopies,
	mayLose("on long operands").except("where strings and slices go straight into the bytes"))

func findFormattedCopies(fn *facts.Func) []finding {
	return findCallEdits(fn, "make no string in %s", appendedText, convertedNumber, writtenNumber)
}

func convertedNumber(fn *facts.Func, call *ast.CallExpr) callEdit {
	inner := droppableConversion(fn, call)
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
	// A conversion and a single append round a length up alike.
	apply := func(c *change) { c.replace(call, c.appended("nil", pieces[0])) }
	if !pieces[0].appendsAtOnce(fn) && !staysHome(fn, call) {
		apply = func(c *change) { c.replace(call, "append([]byte(nil), "+c.onStack(pieces[0])+"...)") }
	}
	return callEdit{apply: apply, mayLose: pieces[0].mayBeLong(fn)}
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
	apply := func(c *change) { c.replace(call, w.receiver(c)+"."+c.written(p, true)) }
	return callEdit{apply: apply, mayLose: p.mayBeLong(fn)}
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
	if why != "" || len(a.pieces) == 0 {
		return callEdit{why: why}
	}
	e := a.edit(fn)
	e.mayLose = needLongTemporary(fn, a.pieces, !a.isDirect(fn))
	return e
}

func (a textAppend) edit(fn *facts.Func) callEdit {
	switch {
	case len(a.pieces) == 1 && a.holder == nil:
		return a.inPlace(fn)
	case a.stmt == nil:
		return callEdit{why: "the result is neither assigned to the same slice nor returned"}
	}
	if a.isDirect(fn) {
		return callEdit{why: a.target(fn).whyNot(fn, a.pieces), apply: a.inSteps, also: operandsOf(a.pieces)}
	}
	why := cmp.Or(a.target(fn).whyNot(fn, a.pieces), choice(fn.HasGoto(), becauseGoto, ""))
	return callEdit{why: why, apply: a.throughStack, also: operandsOf(a.pieces)}
}

// isDirect reports whether the pieces may go straight into the slice.
func (a textAppend) isDirect(fn *facts.Func) bool {
	isOneAppend := len(a.pieces) == 1 && a.pieces[0].appendsAtOnce(fn)
	return isOneAppend || ownsRoom(fn, a.dst)
}

// appendsAtOnce is false where strconv makes an append for a sign, a quote or a digit.
func (p piece) appendsAtOnce(fn *facts.Func) bool {
	if p.form == formInt {
		return fn.NonNegative(p.operand)
	}
	return !p.allocates() || p.form == formUint
}

// textAppendOf leaves out the pieces if there is nothing to gain.
func textAppendOf(fn *facts.Func, call *ast.CallExpr) (a textAppend, why string) {
	isAppend := fn.Callee(call) == "append" && call.Ellipsis.IsValid()
	appends := isAppend || fn.Call(call, "fmt.Append", "fmt.Appendf", "fmt.Appendln") != nil
	if !appends || !fn.HoldsBytes(call.Args[0]) || !fn.PortableType(call.Args[0]) {
		return a, ""
	}
	a = textAppend{call: call, dst: call.Args[0], stmt: growingStatement(fn, call)}
	if !isAppend {
		a.pieces, why = printedInTurn(fn, call)
		return a, why
	}
	text := call.Args[1]
	if inner := droppableConversion(fn, text); inner != nil && fn.HoldsBytes(text) {
		text = inner
	}
	text, a.holder = heldJustBefore(fn, text, a.stmt)
	if !fn.IsBasic(text, types.IsString) {
		return a, ""
	}
	a.pieces, why = takeApart(fn, text)
	if len(a.pieces) == 1 && !a.pieces[0].gainsByAppending(fn) {
		a.pieces = nil
	}
	return a, why
}

// gainsByAppending reports whether the piece can be appended without the string that it takes otherwise.
func (p piece) gainsByAppending(fn *facts.Func) bool {
	if p.form == formRune {
		return fn.File.Allows("go1.18") // for utf8.AppendRune
	}
	return p.allocates()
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
		isUnseen := fn.Private(v, stmt) && !fn.Captured(v)
		if fn.Listed(stmt) && len(stmt.Results) == 1 && isUnseen && isPlainBytes(fn, call.Args[0]) {
			return stmt
		}
	}
	return nil
}

func (a textAppend) inPlace(fn *facts.Func) callEdit {
	p := a.pieces[0]
	switch {
	case a.stmt == nil && !isPlainBytes(fn, a.dst), a.stmt == nil && isWholeStatement(fn, a.call):
		return callEdit{}
	case p.operand != nil && !a.keepsOrder(fn, p):
		return callEdit{why: becauseOrder}
	case !a.isDirect(fn):
		return callEdit{apply: func(c *change) { c.replace(a.call, "append("+c.text(a.dst)+", "+c.onStack(p)+"...)") }}
	}
	return callEdit{apply: func(c *change) { c.replace(a.call, c.appended(c.text(a.dst), p)) }}
}

// keepsOrder reports whether the operand of p can become an argument of the append itself.
func (a textAppend) keepsOrder(fn *facts.Func, p piece) bool {
	mayBeOvertaken := !p.usesStrconv() && !fn.Settled(p.operand)
	mayRaceToPanic := fn.Effects(a.dst)&facts.Panic != 0 && !fn.Harmless(p.operand)
	return !mayBeOvertaken && !mayRaceToPanic
}

func (a textAppend) target(fn *facts.Func) target {
	during := operandsOf(a.pieces)
	if assign, ok := a.stmt.(*ast.AssignStmt); ok {
		during = append(during, assign)
	}
	return target{expr: a.dst, during: fn.Region(during...), grows: fn.Local(a.dst)}
}

func (a textAppend) inSteps(c *change) {
	dst := c.text(a.dst)
	lines, pieces := c.holdEarly(a.target(c.fn), a.pieces)
	last := len(pieces) - 1
	a.finish(c, append(lines, c.appends(dst, pieces[:last])...), c.appended(dst, pieces[last]))
}

// throughStack keeps the one append of the whole text.
func (a textAppend) throughStack(c *change) {
	text := c.local("text", "part")
	lines := append([]string{text + " := " + stackBytes(textRoom)}, c.appends(text, a.pieces)...)
	a.finish(c, lines, "append("+c.text(a.dst)+", "+text+"...)")
}

// finish replaces the statement by lines and one that assigns or returns result.
func (a textAppend) finish(c *change, lines []string, result string) {
	_, returns := a.stmt.(*ast.ReturnStmt)
	c.replaceStatements(a.holder, a.stmt, append(lines, choice(returns, "return ", c.text(a.dst)+" = ")+result))
}
