package rules

// This file hands a writer the pieces of a string without making the string.
//
// The string may go through WriteString, io.WriteString, Write([]byte(…)), or a
// variable that is declared just before. The writes directly in one block are one site.

import (
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// A directWrite is a write that is to be done piece by piece.
type directWrite struct {
	write
	stmt   ast.Stmt // nil if the results are used
	holder ast.Stmt // declares a variable for the source, or nil
	source ast.Expr // makes the text
	pieces []piece
}

func findDirectWrites(fn *facts.Func, how string, matches func(directWrite) bool) (found []finding) {
	var all []directWrite
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		w, ok := directWriteOf(fn, call)
		if !ok || !matches(w) {
			continue
		}
		if why := w.plan(fn); why != "" {
			found = append(found, refuse(fn.File.Text(w.source), w.source, why))
		} else if len(w.pieces) > 0 {
			all = append(all, w)
		}
	}
	for _, writes := range byBlock(fn, all, func(w directWrite) ast.Node { return w.stmt }) {
		found = append(found, offerDirectWrites(fn, writes, how))
	}
	return found
}

func directWriteOf(fn *facts.Func, call *ast.CallExpr) (directWrite, bool) {
	plain, ok := writeOf(fn, call)
	w := directWrite{write: plain, stmt: plain.statement(fn), source: call}
	if ok && w.method != "" {
		w.source, w.holder = heldJustBefore(fn, w.text(fn), w.stmt)
	}
	return w, ok && w.source != nil
}

// plan finds the pieces, or says why they can't be written one by one.
func (w *directWrite) plan(fn *facts.Func) (why string) {
	if w.method == "" {
		w.pieces, why = printedInTurn(fn, w.call)
	} else {
		w.pieces, why = takeApart(fn, w.source)
	}
	switch {
	case why != "" || len(w.pieces) == 0:
		return why
	case w.stmt == nil:
		return "the results of the write are used, or it is not a statement of its own"
	case w.typ == bufioType && !fn.File.Allows("go1.18"):
		return "it needs go 1.18 or later in go.mod"
	case w.staysWhole(fn) && fn.HasGoto():
		return becauseGoto
	case w.inMemory() && w.readsCapacity(fn):
		return "the function reads the buffer's capacity"
	case w.interleaves(fn):
		return ""
	}
	return w.target(fn).whyNot(fn, w.pieces)
}

// staysWhole reports whether the pieces must be put together for one Write. That
// keeps what a bufio.Writer passes on, and when, and the capacity of a Buffer.
func (w directWrite) staysWhole(fn *facts.Func) bool {
	if w.typ == bufioType {
		return true
	}
	isOneWrite := len(w.pieces) == 1 && w.pieces[0].form != formRune
	return w.showsCapacity(fn) && !isOneWrite
}

// lendsRoom reports whether the pieces are put together in the writer's own free space.
func (w directWrite) lendsRoom(fn *facts.Func) bool {
	if w.typ == bufioType {
		return true
	}
	return w.staysWhole(fn) && fn.File.Allows("go1.21") && methodOwner(fn, w.expr, "AvailableBuffer") == bufferType
}

func (w writer) readsCapacity(fn *facts.Func) bool {
	return facts.Any(fn.Body, func(sel *ast.SelectorExpr) bool {
		return slices.Contains([]string{"Cap", "Available"}, sel.Sel.Name) && fn.Same(sel.X, w.expr)
	})
}

// interleaves reports whether operands may be evaluated between the writes.
func (w directWrite) interleaves(fn *facts.Func) bool {
	mentionsWriter := func(n ast.Node) bool { return fn.Mentions(n, fn.Local(w.expr)) }
	return w.unseen(fn, w.stmt) && !slices.ContainsFunc(operandsOf(w.pieces), mentionsWriter)
}

func (w directWrite) target(fn *facts.Func) target {
	t := target{
		expr:     w.expr,
		during:   fn.Region(operandsOf(w.pieces)...),
		mayAlias: w.typ != builderType,
		isBusy:   w.lendsRoom(fn),
	}
	if t.mayAlias {
		t.during.StoringBytes()
	}
	return t
}

func offerDirectWrites(fn *facts.Func, writes []directWrite, how string) finding {
	var costly []ast.Node
	numbers := false
	for _, w := range writes {
		costly = append(costly, w.source, w.call)
		if !w.staysWhole(fn) && slices.ContainsFunc(w.pieces, piece.allocates) {
			numbers = true
		}
	}
	detail := fn.File.Text(writes[0].source)
	what := choice(len(writes) == 1, abridged(detail), count(len(writes), "string"))
	found := offer(detail, costly)
	for _, onStack := range numberStyles(numbers) {
		c := newChange(fn)
		for _, w := range writes {
			c.replaceStatements(w.holder, w.stmt, w.lines(c, onStack))
			c.winsIf(!needLongTemporary(fn, w.pieces, w.staysWhole(fn)))
		}
		c.titled("write %s %s%s", what, how, choice(onStack, ", formatting on the stack", ""))
		found.changes = append(found.changes, c)
	}
	return found
}

func directWriteScaling() Scaling {
	return mayLose("on long operands").
		except("where strings and slices go straight to the buffer")
}

// numberStyles returns the values of onStack that are worth a candidate, best first.
func numberStyles(hasNumbers bool) []bool {
	if hasNumbers {
		return []bool{true, false}
	}
	return []bool{false}
}

func (w directWrite) lines(c *change, onStack bool) (lines []string) {
	pieces, receiver := w.pieces, w.receiver(c)
	if !w.interleaves(c.fn) {
		lines, pieces = c.holdEarly(w.target(c.fn), pieces)
	}
	if !w.staysWhole(c.fn) {
		return append(lines, c.writes(receiver, pieces, onStack)...)
	}
	free := choice(w.lendsRoom(c.fn), receiver+".AvailableBuffer()", stackBytes(textRoom))
	if len(pieces) == 1 {
		return append(lines, receiver+".Write("+c.appended(free, pieces[0])+")")
	}
	name := c.local("line", "buf", "out")
	lines = append(lines, name+" := "+c.appended(free, pieces[0]))
	return slices.Concat(lines, c.appends(name, pieces[1:]), []string{receiver + ".Write(" + name + ")"})
}
