package rules

// This file turns pieces into a statement for each.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// writes returns statements that write pieces to a Builder or Buffer.
func (c *change) writes(buffer string, pieces []piece, onStack bool) (lines []string) {
	for _, p := range pieces {
		lines = append(lines, buffer+"."+c.written(p, onStack))
	}
	return lines
}

// appends returns statements that append pieces to a slice of bytes.
func (c *change) appends(dst string, pieces []piece) (lines []string) {
	for _, p := range pieces {
		lines = append(lines, dst+" = "+c.appended(dst, p))
	}
	return lines
}

// A target is where pieces go, when other code could see it half written.
type target struct {
	expr     ast.Expr      // evaluated again for each piece
	during   *facts.Region // what may change from the first piece to the last
	mayAlias bool          // writing may change the bytes of an operand
	isBusy   bool          // it is in use before the first operand is evaluated
	grows    *types.Var    // a variable that each piece is appended to, or nil
}

// whyNot checks that pieces can go to the target one by one.
func (t target) whyNot(fn *facts.Func, pieces []piece) string {
	isRepeatable := isCheap(fn, t.expr) && fn.Effects(t.expr)&facts.Panic == 0
	switch {
	case !isRepeatable || !staysPut(fn, t.expr, fn.Region(operandsOf(pieces)...)):
		return abridged(fn.File.Text(t.expr)) + " would be evaluated more than once, and might differ"
	case fn.HasGoto() && slices.Contains(t.early(fn, pieces), true):
		return becauseGoto
	}
	return ""
}

// staysPut reports whether a struct stays the same struct, and anything else the same value.
func staysPut(fn *facts.Func, e ast.Expr, during *facts.Region) bool {
	if _, ok := fn.Underlying(e).(*types.Struct); ok {
		switch e := ast.Unparen(e).(type) {
		case *ast.SelectorExpr:
			return staysPut(fn, e.X, during)
		case *ast.StarExpr:
			return during.Keeps(e.X)
		case *ast.Ident:
			return true
		}
	}
	return during.Keeps(e)
}

// early says which operands have to be evaluated before the first piece is written.
func (t target) early(fn *facts.Func, pieces []piece) []bool {
	early, done := make([]bool, len(pieces)), []ast.Expr{t.expr}
	for i, p := range pieces {
		if p.operand != nil && !fn.IsConstant(p.operand) {
			mayChange := !t.during.Keeps(p.operand) || t.copies(p) || fn.Mentions(p.operand, t.grows)
			early[i] = mayChange || fn.MayPanicAfter(p.operand, done...)
			done = append(done, p.operand)
		}
	}
	// The first piece's operand is early enough where it is, unless others overtake it.
	if !slices.Contains(early[1:], true) && !t.copies(pieces[0]) && !t.isBusy {
		early[0] = false
	}
	return early
}

func (t target) copies(p piece) bool { return t.mayAlias && p.form == formBytes }

// holdEarly returns statements that put the early operands in variables, and
// pieces that use those variables.
func (c *change) holdEarly(t target, pieces []piece) (lines []string, rest []piece) {
	rest = slices.Clone(pieces)
	for i, early := range t.early(c.fn, pieces) {
		if !early {
			continue
		}
		p := &rest[i]
		code, word := c.text(p.operand), camel(subject(c.fn, p.operand))
		if t.copies(*p) {
			code = c.asString(*p)
			p.form, p.inHex = formString, false
		}
		p.held = c.local(word, camel(word, p.noun(c.fn)), "part")
		lines = append(lines, p.held+" := "+code)
	}
	return lines, rest
}

// noun tells a variable that holds the operand from what it is taken from.
func (p piece) noun(fn *facts.Func) string {
	if name := fn.Callee(p.operand); name == "len" || strings.HasSuffix(name, ").Len") {
		return "len"
	}
	return choice(p.as == "string" || p.as == "", "text", "value")
}

// replaceStatements puts lines in place of stmt, and of the statement before it if that is not nil.
func (c *change) replaceStatements(before, stmt ast.Stmt, lines []string) {
	from := stmt.Pos()
	if before != nil {
		from = before.Pos()
	}
	code := strings.Join(lines, "\n")
	for _, group := range slices.Backward(c.fn.File.Syntax.Comments) {
		isReplaced := from <= group.Pos() && group.Pos() < stmt.End()
		if text := c.fn.File.Text(group); isReplaced && !strings.Contains(code, text) {
			code = text + "\n" + code
		}
	}
	c.replaceSpan(from, stmt.End(), code)
}
