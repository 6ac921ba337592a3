package rules

// This file replaces a call of the Fprint family by the one Write that it makes.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// writeText takes the place of fmt's frame, so Write is called at the same depth. The
// WriteString of any other writer may not do what its Write does.
const writeText = `// $name hands text to w in one write, as fmt.Fprint does.
func $name(w $io.Writer, text string) (int, error) {
	switch w := w.(type) {
	case *$bytes.Buffer:
		return w.WriteString(text)
	case *$strings.Builder:
		return w.WriteString(text)
	}
	return w.Write([]byte(text))
}`

// A wholeWrite is a call of the Fprint family. Its typ is "" unless the writer is in memory.
type wholeWrite struct {
	writer
	call *ast.CallExpr
	own  bool // Write is the package's own, and may be called directly
}

// wholeWriteOf leaves out files, where the system call is the cost, and a bufio.Writer,
// which has room to lend.
func wholeWriteOf(fn *facts.Func, call *ast.CallExpr) (w wholeWrite, ok bool) {
	if fn.Call(call, "fmt.Fprintf", "fmt.Fprint", "fmt.Fprintln") == nil || fn.IsPostponed(call) {
		return w, false
	}
	dst := ast.Unparen(call.Args[0])
	w = wholeWrite{writer: writerOf(fn, dst), call: call}
	if w.typ != "" {
		return w, w.inMemory()
	}
	w.expr = dst
	if address, ok := dst.(*ast.UnaryExpr); ok && address.Op == token.AND && fn.Var(address.X) != nil {
		w.expr = address.X
	}
	// A method with a value receiver panics in other words when fmt calls it on nil.
	decl := fn.ClosedMethod(fn.Info.TypeOf(dst), "Write")
	w.own = decl != nil && fn.PortableType(dst) && isPointer(fn.Info.Defs[decl.Name].(*types.Func).Signature().Recv().Type())
	return w, true
}

// gains reports whether the write is likely to be cheaper without fmt. Bytes for an unknown
// writer are allocated, which pays only if fmt had to allocate for a string.
func (w wholeWrite) gains(fn *facts.Func, pieces []piece) bool {
	if w.own || w.inMemory() {
		return len(pieces) > 0
	}
	return slices.ContainsFunc(pieces, func(p piece) bool {
		return p.mayBeOperand() && fn.IsBasic(p.operand, types.IsString) && !fn.IsConstant(p.operand)
	})
}

// keepsOrder reports whether the writer and the operands are still evaluated as they were.
func (w wholeWrite) keepsOrder(fn *facts.Func, pieces []piece) bool {
	if !w.own && !w.inMemory() {
		// The writer stays an argument ahead of the operands, as a string stays a term.
		writer := piece{operand: w.call.Args[0], form: formString}
		return allKeepOrder(fn, append([]piece{writer}, pieces...))
	}
	operands := operandsOf(pieces)
	races := slices.ContainsFunc(operands, func(n ast.Node) bool { return fn.Effects(w.expr).Races(fn.Effects(n)) })
	isSteady := isCheap(fn, w.expr) && staysPut(fn, w.expr, fn.Region(operands...))
	return isSteady && !races && allKeepOrder(fn, pieces)
}

func (c *change) writeWhole(w wholeWrite, pieces []piece) {
	sum := strings.Join(c.terms(pieces), " + ")
	switch {
	case w.inMemory():
		c.replace(w.call, w.receiver(c)+".WriteString("+sum+")")
	case w.own:
		c.replace(w.call, w.receiver(c)+".Write([]byte("+sum+"))")
	default:
		c.replace(w.call, c.helper(writeText, "writeText", "writeOnce")+"("+c.text(w.call.Args[0])+", "+sum+")")
	}
}
