package rules

// memory-reader reads text that is in memory without copying it to a buffer first:
//
//	s := bufio.NewScanner(bytes.NewReader(b))    used for its lines
//	r := bufio.NewReader(bytes.NewReader(b))     used for bytes, runes or ReadString
//	io.ReadAll(bytes.NewReader(b))
//
// The inner reader may also be of package strings, a new bytes.Buffer, or held in a variable.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var memoryReader = newRule("memory-reader", "read text that is in memory without a buffer", findMemoryReaders,
	winsAtAnySize())

const readAllOf = `// $name is io.ReadAll of a reader over text.
func $name(text %s) ([]byte, error) {
	all := make([]byte, len(text))
	copy(all, text)
	return all, nil
}`

// A memoryRead is a call that is given a reader over text, which nothing else reads.
type memoryRead struct {
	call    *ast.CallExpr
	reader  *ast.CallExpr // makes the inner reader
	text    ast.Expr
	isBytes bool
	held    ast.Stmt // declares a variable for the inner reader, or is nil
}

func findMemoryReaders(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		read, ok := asMemoryRead(fn, call)
		if !ok {
			continue
		}
		rewrite := read.readAll
		switch fn.Callee(call) {
		case "bufio.NewScanner":
			rewrite = read.scanLines
		case "bufio.NewReader":
			rewrite = read.dropBuffer
		}
		detail := abridged(fn.File.Text(read.text))
		switch c, costly := rewrite(fn); {
		case c == nil:
		case !read.textCanMove(fn):
			found = append(found, refuse(detail, call, becauseOrder))
		default:
			found = append(found, offer(detail, append([]ast.Node{call}, costly...), c))
		}
	}
	return found
}

func asMemoryRead(fn *facts.Func, call *ast.CallExpr) (read memoryRead, ok bool) {
	if fn.Call(call, "bufio.NewScanner", "bufio.NewReader", "io.ReadAll", "io/ioutil.ReadAll") == nil {
		return read, false
	}
	source := heldFor(fn, call.Args[0], fn.Statement(call))
	read.call = call
	read.reader = fn.Call(source, "bytes.NewReader", "bytes.NewBuffer", "strings.NewReader", "bytes.NewBufferString")
	if read.reader == nil {
		return read, false
	}
	read.text = read.reader.Args[0]
	read.isBytes = !fn.IsBasic(read.text, types.IsString)
	if def, ok := fn.Definition(fn.Local(call.Args[0])); ok {
		read.held = def.Stmt
		// A second run of the call would find the reader drained.
		runsOnce := fn.Owner(call) == fn.Owner(def.Stmt) && facts.LoopBody(fn.Statement(call)) == nil
		return read, runsOnce && !isLabelled(fn.Statement(call))
	}
	return read, true
}

func isLabelled(stmt ast.Stmt) bool {
	_, ok := stmt.(*ast.LabeledStmt)
	return ok
}

// textCanMove reports whether the text can be evaluated in the call, and not where the reader was made.
func (m memoryRead) textCanMove(fn *facts.Func) bool {
	if m.held == nil {
		return true
	}
	assign, _ := fn.Parent(m.call).(*ast.AssignStmt)
	comesNext := assign != nil && fn.Next(m.held) == assign && assign.Tok == token.DEFINE && len(assign.Rhs) == 1
	if comesNext {
		return fn.Visible(m.text, m.call.Pos())
	}
	return fn.Harmless(m.text) && fn.Visible(m.text, m.call.Pos()) && regionBetween(fn, m.held, m.call).Keeps(m.text)
}

// replaceCall puts a call of function on the text in place of the two calls.
func (m memoryRead) replaceCall(c *change, function string, more ...string) {
	args := append([]string{c.text(m.text)}, more...)
	if m.held != nil {
		c.cutInto(m.held, c.fn.Statement(m.call))
	}
	c.replace(m.call, function+"("+strings.Join(args, ", ")+")")
}

func (m memoryRead) readAll(fn *facts.Func) (*change, []ast.Node) {
	c := newChange(fn)
	template := fmt.Sprintf(readAllOf, choice(m.isBytes, "[]byte", "string"))
	m.replaceCall(c, c.helper(template, choice(m.isBytes, "readAllBytes", "readAllString")))
	return c.titled("copy %s at once", abridged(fn.File.Text(m.text))), nil
}

// dropBuffer returns nil unless the reader's methods do the same without a bufio.Reader.
func (m memoryRead) dropBuffer(fn *facts.Func) (*change, []ast.Node) {
	calls := m.methodCalls(fn)
	readsCharacter := func(call *ast.CallExpr) bool {
		_, dropsError := fn.Parent(call).(*ast.ExprStmt) // each reader words it differently
		name := methodName(call)
		return name == "ReadByte" || name == "ReadRune" || name == "UnreadRune" && dropsError
	}
	readsForward := func(call *ast.CallExpr) bool {
		name := methodName(call)
		return name == "ReadByte" || name == "ReadRune" || name == "ReadString" && fn.IsConstant(call.Args[0])
	}
	c := newChange(fn)
	switch {
	case len(calls) == 0:
		return nil, nil
	case every(calls, readsCharacter):
		m.replaceCall(c, c.pkg(choice(m.isBytes, "bytes", "strings"))+".NewReader")
	case m.isBytes && every(calls, readsForward):
		m.replaceCall(c, c.pkg("bytes")+".NewBuffer")
	default:
		return nil, nil
	}
	if !m.staysUnchanged(fn, calls) {
		c.assuming("nothing changes the bytes of %s while they are being read", abridged(fn.File.Text(m.text)))
	}
	return c.titled("read %s without a bufio.Reader", abridged(fn.File.Text(m.text))), nodesOf(calls)
}

// methodCalls returns the uses of the variable that keeps the call's result, if all are
// calls of its methods, and otherwise nil.
func (m memoryRead) methodCalls(fn *facts.Func) (calls []*ast.CallExpr) {
	v, def := keeperOf(fn, m.call)
	if v == nil || !def.Alone {
		return nil
	}
	for _, use := range fn.Uses(v) {
		call := methodOn(fn, use)
		if call == nil || fn.IsPostponed(call) {
			return nil
		}
		calls = append(calls, call)
	}
	return calls
}

func methodName(call *ast.CallExpr) string { return ast.Unparen(call.Fun).(*ast.SelectorExpr).Sel.Name }

// staysUnchanged reports whether the text is the same from the first of the calls until
// their results are no longer used. A buffer reads ahead, and so would miss a change.
func (m memoryRead) staysUnchanged(fn *facts.Func, calls []*ast.CallExpr) bool {
	if !m.isBytes || textOf(fn, m.text) != m.text && fn.IsBasic(textOf(fn, m.text), types.IsString) {
		return true
	}
	v, def := keeperOf(fn, m.call)
	list, i := fn.Siblings(def.Stmt)
	during := list[i+1:]
	lendsBytes := slices.ContainsFunc(calls, func(call *ast.CallExpr) bool {
		return methodName(call) == "Bytes" && fn.Target(call) != nil
	})
	for !lendsBytes && !fn.HasGoto() && !fn.Mentions(during[len(during)-1], v) {
		during = during[:len(during)-1]
	}
	return !fn.Captured(v) && fn.RegionExcept(nodesOf(during), nodesOf(calls)...).KeepsElements(types.Typ[types.Byte])
}
