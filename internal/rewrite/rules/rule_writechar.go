package rules

// write-char writes one character to a Builder or Buffer as a character:
//
//	b.WriteString(string(r))            b.WriteRune(r); r may be a byte
//	b.WriteString(",")                  b.WriteByte(','); also Write([]byte(","))
//	b.WriteRune(',')                    b.WriteByte(',')
//	b.WriteString(string([]byte{c}))    b.WriteByte(c)
//
// The writes of a function are one site.

import (
	"go/ast"
	"slices"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

var writeChar = newRule("write-char", "write one character with WriteByte, or WriteRune if it may be wider", findCharacterWrites,
	winsAtAnySize())

func findCharacterWrites(fn *facts.Func) []finding {
	c := newChange(fn)
	var calls []ast.Node
	for _, call := range slices.Backward(slices.Collect(facts.All[*ast.CallExpr](fn.Body))) {
		w, ok := writeOf(fn, call)
		if !ok || !w.inMemory() || w.method == "" {
			continue
		}
		if code := characterWrite(c, w); code != "" {
			c.replace(call, w.receiver(c)+"."+code)
			calls = slices.Insert(calls, 0, ast.Node(call))
		}
	}
	if calls == nil {
		return nil
	}
	return []finding{offer("", calls, c.titled("use WriteRune or WriteByte for %s", count(len(calls), "write")))}
}

// characterWrite returns a call of the method to use in place of w, or "".
func characterWrite(c *change, w write) string {
	fn, text := c.fn, w.text(c.fn)
	inner := droppableConversion(fn, text)
	if p, ok := convertedPiece(fn, text); ok && p.form == formRune && !fn.IsConstant(text) && fn.Settled(inner) {
		// WriteRune makes room for the longest rune, so a Buffer may grow sooner.
		return choice(w.showsCapacity(fn), "", c.written(p, false))
	}
	// WriteByte has other results.
	if _, ok := fn.Parent(w.call).(*ast.ExprStmt); !ok {
		return ""
	}
	if r, ok := fn.Int(w.arg); ok && w.method == "WriteRune" && 0 <= r && r < utf8.RuneSelf && isLiteral(w.arg) {
		return "WriteByte(" + c.text(w.arg) + ")"
	}
	if isLiteral(text) && stringPiece(text).asByte() != "" {
		return c.written(stringPiece(text), false)
	}
	if list, ok := inner.(*ast.CompositeLit); ok && fn.HoldsBytes(list) && len(list.Elts) == 1 && isPlainList(list) {
		return "WriteByte(" + c.text(list.Elts[0]) + ")"
	}
	return ""
}
