package rules

// copy-runs cuts the cost of a loop that writes one character at a time:
//
//	for _, r := range s { … b.WriteRune(r) … }
//	for i := 0; i < len(s); i++ { … b.WriteByte(s[i]) … }
//
// One candidate writes ASCII with WriteByte, which the compiler inlines. The other notes
// which characters of s are kept, and writes each run of neighbours at once.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

var copyRuns = newRule("copy-runs", "write characters in runs, or ASCII as bytes", findWritingLoops,
	mayLose("where the runs are short").except("where it writes ASCII as bytes"))

// A loopWrite is a statement that calls WriteRune or WriteByte on a Builder or Buffer.
type loopWrite struct {
	*ast.CallExpr
	out     ast.Expr
	outType string // "strings.Builder" or "bytes.Buffer"
	isRune  bool
}

func findWritingLoops(fn *facts.Func) (found []finding) {
	var loops []ast.Stmt
	writes := map[ast.Stmt][]loopWrite{}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if write, ok := asLoopWrite(fn, call); ok && fn.Loop(call) != nil {
			loop := fn.Loop(call)
			loops, writes[loop] = appendNew(loops, loop), append(writes[loop], write)
		}
	}
	for _, loop := range loops {
		var changes []*change
		var costly []ast.Node
		for _, rewrite := range []func(*facts.Func, ast.Stmt, []loopWrite) (*change, []loopWrite){writeASCIIAsBytes, writeInRuns} {
			if c, rewritten := rewrite(fn, loop, writes[loop]); c != nil {
				changes = append(changes, c)
				for _, write := range rewritten {
					costly = appendNew(costly, ast.Node(write.CallExpr))
				}
			}
		}
		if len(changes) > 0 {
			found = append(found, offer(abridged(fn.File.Text(costly[0])), costly, changes...))
		}
	}
	return found
}

func asLoopWrite(fn *facts.Func, call *ast.CallExpr) (w loopWrite, ok bool) {
	stmt, isStatement := fn.Parent(call).(*ast.ExprStmt)
	sel, isMethod := call.Fun.(*ast.SelectorExpr)
	if !isStatement || !isMethod || sel.Sel.Name != "WriteRune" && sel.Sel.Name != "WriteByte" || fn.Info.Selections[sel] == nil {
		return w, false
	}
	w = loopWrite{CallExpr: call, out: sel.X, isRune: sel.Sel.Name == "WriteRune"}
	w.outType = strings.TrimPrefix(types.Unalias(fn.Info.TypeOf(sel.X)).String(), "*")
	isBuffer := w.outType == "strings.Builder" || w.outType == "bytes.Buffer"
	return w, isBuffer && fn.Listed(stmt) && fn.PortableType(sel.X) && !hasASCIIBranch(fn, stmt)
}

// hasASCIIBranch reports whether stmt is in an if statement that is one of the two ways to write a rune.
func hasASCIIBranch(fn *facts.Func, stmt ast.Stmt) bool {
	test, ok := fn.Parent(fn.Parent(stmt)).(*ast.IfStmt)
	if !ok {
		return false
	}
	comparison, ok := test.Cond.(*ast.BinaryExpr)
	return ok && fn.IsInt(comparison.Y, utf8.RuneSelf)
}

// writeASCIIAsBytes returns nil if no write would gain. A Buffer's WriteRune has this shortcut itself.
func writeASCIIAsBytes(fn *facts.Func, _ ast.Stmt, writes []loopWrite) (*change, []loopWrite) {
	writes = slices.DeleteFunc(slices.Clone(writes), func(w loopWrite) bool {
		return !w.isRune || w.outType != "strings.Builder" || !w.canBranch(fn)
	})
	if !slices.ContainsFunc(writes, func(w loopWrite) bool { return !fn.IsConstant(w.Args[0]) }) {
		return nil, nil
	}
	c, held := newChange(fn).winsIf(true), ""
	for _, w := range writes {
		out, r, init := c.text(w.out), c.text(w.Args[0]), ""
		if fn.IsConstant(w.Args[0]) {
			c.replace(w.CallExpr, fmt.Sprintf("%s.WriteByte(%s)", out, r))
			continue
		}
		if fn.Var(w.Args[0]) == nil {
			if held == "" {
				held = c.local("r", "char")
			}
			r, init = held, held+" := "+c.unwrapped(w.Args[0])+"; "
		}
		const code = "if %[1]suint32(%[2]s) < %[3]s.RuneSelf {\n%[4]s.WriteByte(byte(%[2]s))\n} else {\n%[4]s.WriteRune(%[2]s)\n}"
		c.replace(w.CallExpr, fmt.Sprintf(code, init, r, c.pkg("unicode/utf8"), out))
	}
	return c.titled("write ASCII to %s as bytes", abridged(fn.File.Text(writes[0].out))), writes
}

// canBranch reports whether the rune is an ASCII literal, or can be evaluated ahead of the buffer.
func (w loopWrite) canBranch(fn *facts.Func) bool {
	r := w.Args[0]
	if n, ok := fn.Int(r); ok {
		return isLiteral(r) && n < utf8.RuneSelf
	}
	if fn.TypedByContext(r) || facts.Has[*ast.CompositeLit](r) || facts.Has[*ast.FuncLit](r) || !isCheap(fn, w.out) {
		return false
	}
	return fn.Var(r) != nil || fn.Harmless(w.out) && staysPut(fn, w.out, fn.Region(r))
}
