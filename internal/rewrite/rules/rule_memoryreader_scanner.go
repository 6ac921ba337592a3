package rules

// This file has the part of memory-reader that stands in for a bufio.Scanner.

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// Each field is assigned a plain slice of another, which is the form in which the compiler
// sees that the text does not escape. After too long a line, a Scanner gives what it has
// buffered as a last one.
const (
	lineScannerTemplate = `// A $name is a bufio.Scanner of lines for text that is in memory, and needs no buffer.
type $name struct {
	line, rest $text
	limit      int // as given to Scanner.Buffer
	tooLong    bool
}

func $new(text $text, limit int) $name { return $name{rest: text, limit: limit} }

func (s *$name) Scan() bool {
	end := $$pkg.IndexByte(s.rest, '\n')
	next := end + 1
	if end < 0 {
		end, next = len(s.rest), len(s.rest)
	}
	if end >= s.limit && !s.tooLong {
		s.rest, s.tooLong, next = s.rest[:s.limit], true, 0
	}
	if next == 0 {
		s.line = $none
		return false
	}
	if end > 0 && s.rest[end-1] == '\r' {
		end--
	}
	s.line = s.rest[:end$clip]
	s.rest = s.rest[next:]
	return true
}

func (s *$name) Err() error {
	if s.tooLong {
		return $bufio.ErrTooLong
	}
	return nil
}

`
	lineOfBytes = `func (s *$name) Bytes() []byte { return s.line }

func (s *$name) Text() string { return string(s.line) }`
	lineOfString = `func (s *$name) Text() string { return $strings.Clone(s.line) }`

	// A Scanner stops doubling its buffer past this, where int has 32 bits.
	largestLimit = 1 << 30
)

// scanLines returns nil unless the Scanner is only used to scan lines.
func (m memoryRead) scanLines(fn *facts.Func) (*change, []ast.Node) {
	calls := m.methodCalls(fn)
	setUp, limit := m.setUp(fn, calls)
	reads := calls[len(setUp):]
	isOffered := func(call *ast.CallExpr) bool {
		name := methodName(call)
		return name == "Scan" || name == "Text" || name == "Err" || name == "Bytes" && m.isBytes
	}
	if len(reads) == 0 || !every(reads, isOffered) || !m.isBytes && !fn.File.Allows("go1.18") {
		return nil, nil
	}
	c, text := newChange(fn), abridged(fn.File.Text(m.text))
	if limit == "" {
		limit = c.pkg("bufio") + ".MaxScanTokenSize"
	}
	m.replaceCall(c, m.scannerType(c), limit)
	for _, stmt := range setUp {
		c.cutInto(stmt, fn.Statement(m.call))
	}
	switch {
	case !every(reads, func(call *ast.CallExpr) bool { return methodName(call) != "Bytes" || isGlance(fn, call, reads) }):
		c.assuming("nothing changes the bytes of %s or of its lines, and no line is kept past the next Scan", text)
	case !m.staysUnchanged(fn, calls):
		c.assuming("nothing changes the bytes of %s while they are being read", text)
	}
	scans := slices.DeleteFunc(slices.Clone(calls), func(call *ast.CallExpr) bool { return methodName(call) == "Err" })
	return c.titled("cut %s into lines without a bufio.Scanner", text), nodesOf(scans)
}

func (m memoryRead) scannerType(c *change) string {
	if m.isBytes {
		fill := strings.NewReplacer("$pkg", "bytes", "$text", "[]byte", "$none", "nil", "$clip", ":end")
		return c.helperType(fill.Replace(lineScannerTemplate)+lineOfBytes, "lineScanner", "bytesScanner")
	}
	fill := strings.NewReplacer("$pkg", "strings", "$text", "string", "$none", `""`, "$clip", "")
	return c.helperType(fill.Replace(lineScannerTemplate)+lineOfString, "stringScanner")
}

// setUp returns the statements just after the Scanner's declaration that ask for lines or
// set a constant limit, and code for that limit, or "". They make the first of the calls.
func (m memoryRead) setUp(fn *facts.Func, calls []*ast.CallExpr) (statements []ast.Stmt, limit string) {
	last := fn.Statement(m.call)
	for _, call := range calls {
		stmt, ok := fn.Parent(call).(*ast.ExprStmt)
		if !ok || fn.Next(last) != stmt {
			break
		}
		if methodName(call) == "Buffer" && limit == "" && bufferLimit(fn, call) != "" {
			limit = bufferLimit(fn, call)
		} else if methodName(call) != "Split" || !namesScanLines(fn, call.Args[0]) {
			break
		}
		statements, last = append(statements, stmt), stmt
	}
	return statements, limit
}

func namesScanLines(fn *facts.Func, e ast.Expr) bool {
	sel, ok := ast.Unparen(e).(*ast.SelectorExpr)
	if !ok {
		return false
	}
	function, ok := fn.Info.Uses[sel.Sel].(*types.Func)
	return ok && function.FullName() == "bufio.ScanLines"
}

// bufferLimit returns code for the length that no line may reach after a call of
// Scanner.Buffer, or "" unless it has constant sizes and no buffer that other code can see.
func bufferLimit(fn *facts.Func, call *ast.CallExpr) string {
	if fn.Spreads(call) {
		return ""
	}
	sizes := []ast.Expr{call.Args[1]}
	if made := fn.Call(call.Args[0], "make"); made != nil {
		sizes = append(sizes, made.Args[1:]...)
	} else if !fn.IsNil(call.Args[0]) {
		return ""
	}
	var limit int64
	for _, size := range sizes {
		n, ok := fn.Int(size)
		if !ok || !fn.Portable(size) {
			return ""
		}
		limit = max(limit, n)
	}
	switch {
	case limit == 0 || limit > largestLimit:
		return ""
	case fn.IsInt(call.Args[1], limit):
		return fn.File.Text(call.Args[1])
	}
	return strconv.FormatInt(limit, 10)
}

// isGlance reports whether the result of a call of Bytes is only read, and before the next Scan.
func isGlance(fn *facts.Func, line *ast.CallExpr, calls []*ast.CallExpr) bool {
	var scope ast.Node = fn.Statement(line)
	if fn.Target(line) != nil {
		scope = fn.Parent(scope)
	}
	scansLater := slices.ContainsFunc(calls, func(call *ast.CallExpr) bool {
		comesLater := call.Pos() > line.Pos() && facts.Contains(scope, call)
		return methodName(call) == "Scan" && (comesLater || fn.Owner(call) != fn.Owner(line))
	})
	mayBeCaptured := facts.Reaches(fn.Package, scope, func(*ast.FuncLit) bool { return true })
	return newReadCheck(fn).value(line) && !scansLater && !mayBeCaptured
}
