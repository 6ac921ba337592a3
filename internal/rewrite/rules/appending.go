package rules

// This file serves the rules that turn the writes to a local Builder or Buffer into appends.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

// stackText is the bytes that a text gets on the stack. Most names, keys and messages fit, and clearing it takes a few stores.
const stackText = 128

// A localText is a new Builder or Buffer that a slice of bytes could stand in for.
type localText struct {
	fn      *facts.Func
	v       *types.Var
	def     facts.Definition
	typ     string
	writes  []write
	grow    *ast.CallExpr // of a Builder, straight after its declaration; it may be nil
	lengths []*ast.CallExpr
	resets  []*ast.CallExpr
	strings []*ast.CallExpr
}

// localTextOf matches a buffer that is only written, measured, emptied and turned into a string, all by name.
func localTextOf(fn *facts.Func, v *types.Var) (t localText, ok bool) {
	if !isFreshBuffer(fn, v) || fn.Captured(v) {
		return t, false
	}
	t = localText{fn: fn, v: v}
	t.def, _ = fn.Definition(v)
	t.typ = methodOwner(fn, t.def.Name, "Write")
	ok = t.def.Alone && fn.PortableType(t.def.Name) && every(fn.Uses(v), t.add)
	return t, ok && len(t.writes) > 0 && len(t.strings) > 0
}

func (t *localText) add(id *ast.Ident) bool {
	fn := t.fn
	use, call := bufferUse(fn, id)
	if use == "" {
		return false
	}
	stmt, isStatement := fn.Parent(call).(*ast.ExprStmt)
	switch use {
	case "Write":
		w, _ := writeOf(fn, call)
		t.writes = append(t.writes, w)
		return w.statement(fn) != nil && fn.File.Allows(appendRelease(fn, w))
	case "Grow":
		isFirst := isStatement && t.typ == builderType && fn.Next(t.def.Stmt) == ast.Stmt(stmt)
		t.grow = call
		return isFirst && !fn.Mentions(call.Args[0], t.v)
	case "Len":
		t.lengths = append(t.lengths, call)
		return !isStatement
	case "Reset":
		t.resets = append(t.resets, call)
		return isStatement
	case "String":
		t.strings = append(t.strings, call)
		return !isStatement
	}
	return false
}

// appendRelease returns the version of Go that has the appending form of a write.
func appendRelease(fn *facts.Func, w write) string {
	switch {
	case w.method == "":
		return "go1.19"
	case w.method == "WriteRune" && !isASCIIConstant(fn, w.arg):
		return "go1.18"
	}
	return "go1"
}

// isASCIIConstant matches a literal that is a byte as well as a rune.
func isASCIIConstant(fn *facts.Func, e ast.Expr) bool {
	_, isSpelt := e.(*ast.BasicLit)
	r, ok := fn.Int(e)
	return isSpelt && ok && 0 <= r && r < utf8.RuneSelf
}

// toAppends rewrites every use but the declaration, Grow and String.
func (t localText) toAppends(c *change) {
	name := t.v.Name()
	for _, call := range t.lengths {
		c.replace(call, "len("+name+")")
	}
	for _, call := range t.resets {
		c.replace(call, fmt.Sprintf("%s = %[1]s[:0]", name))
	}
	for _, w := range t.writes {
		c.replace(w.statement(t.fn), name+" = "+t.appended(c, w))
	}
}

func (t localText) appended(c *change, w write) string {
	fn, name := t.fn, t.v.Name()
	switch {
	case w.method == "":
		function := ast.Unparen(w.call.Fun).(*ast.SelectorExpr).Sel
		c.replace(function, strings.Replace(function.Name, "Fprint", "Append", 1))
		c.replace(w.call.Args[0], name)
		return c.text(w.call)
	case w.method == "WriteByte", w.method == "WriteRune" && isASCIIConstant(fn, w.arg):
		return fmt.Sprintf("append(%s, %s)", name, c.text(w.arg))
	case w.method == "WriteRune":
		return fmt.Sprintf("%s.AppendRune(%s, %s)", c.pkg("unicode/utf8"), name, c.text(w.arg))
	}
	return fmt.Sprintf("append(%s, %s...)", name, c.text(w.arg))
}

// repeats reports whether n may run more than once in the buffer's life.
func (t localText) repeats(n ast.Node) bool {
	for ; n != nil && n.Pos() > t.v.Pos(); n = t.fn.Parent(n) {
		if facts.LoopBody(n) != nil {
			return true
		}
	}
	return false
}

func appendScaling() Scaling {
	return mayLose("on long strings, which are copied once more").except("where each write adds a few bytes")
}

// winsAtAnySize leaves out a Grow that may be far larger than the input, since make clears what Grow does not.
func (t localText) winsAtAnySize() bool {
	return t.writesLittleAtOnce() && (t.grow == nil || t.fn.IsConstant(t.grow.Args[0]) || t.fn.Callee(t.grow.Args[0]) == "len")
}

// writesLittleAtOnce reports whether each write adds only a few bytes.
func (t localText) writesLittleAtOnce() bool {
	const fewBytes = 8 // a Builder's own checks cost more than copying these again
	return !slices.ContainsFunc(t.writes, func(w write) bool {
		if w.method == "WriteByte" || w.method == "WriteRune" {
			return false
		}
		if w.method != "WriteString" {
			return true
		}
		text, ok := t.fn.String(w.arg)
		return !ok || len(text) > fewBytes
	})
}

// costly returns the code that allocates the buffer and its strings.
func (t localText) costly() []ast.Node {
	var nodes []ast.Node
	for _, w := range t.writes {
		nodes = append(nodes, w.call)
	}
	if t.grow != nil {
		nodes = append(nodes, t.grow)
	}
	return append(nodes, t.def.Stmt)
}

// textRoomTemplate takes the room on the stack. It fails as the Builder's Grow does.
const textRoomTemplate = `// $name returns an empty slice with room for n bytes. It inlines, so a short one can be on the caller's stack.
func $name(n int) []byte {
	if n < 0 {
		panic("strings.Builder.Grow: negative count")
	}
	if n <= %[1]d {
		return make([]byte, 0, %[1]d)
	}
	return make([]byte, n)[:0]
}`
