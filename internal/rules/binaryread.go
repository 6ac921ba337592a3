package rules

// binary-read replaces each binary.Read of one number by a call of a small typed
// function, which neither allocates nor makes its arguments escape:
//
//	binary.Read(r, binary.BigEndian, &x)                      readUint16BE(r, buf[:], &x)
//	binary.Read(bytesReader, binary.BigEndian, &x)            readUint16BE(bytesReader, &x)
//	binary.Read(bytes.NewReader(b), binary.BigEndian, &x)     decodeUint16BE(b, &x)
//
// A call stays a call with the same arguments in the same order, so the handling
// of its error is untouched.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/rules/facts"
)

var binaryRead = newRule("binary-read", "decode the numbers without binary.Read", findBinaryReads)

// These take the type, its size, the decoding of buf, and a word on the byte order.
const (
	decodeScalar = `// $name decodes a %[4]s%[1]s from the start of buf, with the errors of binary.Read.
func $name(buf []byte, v *%[1]s) error {
	if len(buf) == 0 {
		return $io.EOF
	}$short
	*v = %[3]s
	return nil
}`
	shortSlice = `
	if len(buf) < %[2]d {
		return $io.ErrUnexpectedEOF
	}`
	readScalarInMemory = `// $name reads a %[4]s%[1]s, with the errors of binary.Read.
func $name(r $reader, v *%[1]s) error {
	buf := make([]byte, %[2]d)
	if n, err := r.Read(buf); err != nil {
		return err
	} else if n < len(buf) {$drained
		return $io.ErrUnexpectedEOF
	}
	*v = %[3]s
	return nil
}`
	readByteInMemory = `// $name reads a %[1]s, with the errors of binary.Read.
func $name(r $reader, v *%[1]s) error {
	buf := make([]byte, %[2]d)
	if _, err := r.Read(buf); err != nil {
		return err
	}
	*v = %[3]s
	return nil
}`
	readScalar = `// $name reads a %[4]s%[1]s by way of buf, with the errors of binary.Read.
func $name(r $io.Reader, $order buf []byte, v *%[1]s) error {
	buf = buf[:%[2]d]
	if _, err := $io.ReadFull(r, buf); err != nil {
		return err
	}
	*v = %[3]s
	return nil
}`
)

// A scalarRead is a binary.Read of one fixed-size number or bool.
type scalarRead struct {
	*ast.CallExpr
	kind  *types.Basic
	size  int
	named bool
	order string // "LittleEndian", or "" if it is known only at run time
}

func findBinaryReads(fn *facts.Func) (found []finding) {
	var reads []scalarRead
	var costly []ast.Node
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "encoding/binary.Read") == nil {
			continue
		}
		if read, why := asScalarRead(fn, call); why != "" {
			found = append(found, refuse(fn.File.Text(call.Args[2]), call, why))
		} else {
			reads, costly = append(reads, read), append(costly, call)
		}
	}
	if len(reads) == 0 {
		return found
	}
	for _, read := range reads {
		costly = append(costly, escapedByRead(fn, read)...)
	}
	return append(found, offer("", costly, rewriteReads(fn, reads)))
}

func asScalarRead(fn *facts.Func, call *ast.CallExpr) (read scalarRead, refusal string) {
	read.CallExpr = call
	target := call.Args[2]
	if pointer, ok := types.Unalias(fn.Info.TypeOf(target)).(*types.Pointer); ok {
		read.kind, _ = pointer.Elem().Underlying().(*types.Basic)
		read.named = read.kind != types.Unalias(pointer.Elem())
	}
	if read.kind != nil {
		read.kind = types.Typ[read.kind.Kind()] // uint8 for byte
		read.size = scalarSize(read.kind.Kind())
	}
	address, _ := ast.Unparen(target).(*ast.UnaryExpr)
	_, started := fn.Parent(call).(*ast.GoStmt)
	switch {
	case read.size == 0:
		return read, "it reads something other than one fixed-size number"
	case read.named && read.kind.Kind() == types.Float32:
		return read, "binary.Read changes the bits of some NaNs in a named float32"
	case read.named && (address == nil || address.Op != token.AND):
		return read, "the pointer may be nil"
	case started:
		return read, "it runs in a goroutine of its own"
	}
	if sel, ok := ast.Unparen(call.Args[1]).(*ast.SelectorExpr); ok {
		if v, ok := fn.Info.Uses[sel.Sel].(*types.Var); ok && v.Pkg().Path() == "encoding/binary" {
			read.order = v.Name()
		}
	}
	return read, ""
}

func scalarSize(kind types.BasicKind) int {
	switch kind {
	case types.Bool, types.Int8, types.Uint8:
		return 1
	case types.Int16, types.Uint16:
		return 2
	case types.Int32, types.Uint32, types.Float32:
		return 4
	case types.Int64, types.Uint64, types.Float64:
		return 8
	}
	return 0
}

// escapedByRead returns the declarations whose allocation the rewrite may save.
func escapedByRead(fn *facts.Func, read scalarRead) (names []ast.Node) {
	for id := range facts.All[*ast.Ident](read.CallExpr) {
		if def, ok := fn.Definition(fn.Info.Uses[id]); ok && !facts.Contains(read.Args[1], id) {
			names = append(names, def.Name)
		}
	}
	return names
}

func rewriteReads(fn *facts.Func, reads []scalarRead) *change {
	c := newChange(fn)
	buffers := map[ast.Node]string{} // a function literal may run concurrently, so it has its own
	slices.SortFunc(reads, func(a, b scalarRead) int { return int(a.End() - b.End()) })
	for _, read := range reads {
		owner := fn.Owner(read.CallExpr)
		if read.needsBuffer(fn) && buffers[owner] == "" {
			buffers[owner] = declareReadBuffer(c, owner, reads)
		}
		read.rewrite(c, buffers[owner])
	}
	return c.titled("decode %s without binary.Read", count(len(reads), "number"))
}

// declareReadBuffer declares the buffer in the innermost block that holds all
// its uses and is outside their loops, as it is allocated each time.
func declareReadBuffer(c *change, owner ast.Node, reads []scalarRead) string {
	fn, size := c.fn, 0
	var first, last ast.Node
	for _, read := range reads {
		if fn.Owner(read.CallExpr) == owner && read.needsBuffer(fn) {
			if size, last = max(size, read.size), read.CallExpr; first == nil {
				first = read.CallExpr
			}
		}
	}
	at := fn.Statement(first)
	for fn.Loop(at) != nil || !facts.Contains(fn.Parent(at), last) {
		at = fn.Statement(fn.Parent(at))
	}
	if fn.HasGoto() {
		at = facts.Body(owner).List[0]
	}
	name := c.local("buf", "scratch", "readBuf")
	c.above(at, fmt.Sprintf("var %s [%d]byte", name, size))
	return name
}

// slice returns the bytes of a reader that is made just for this read, or nil.
func (r scalarRead) slice(fn *facts.Func) ast.Expr {
	if fresh := fn.Call(r.Args[0], "bytes.NewReader", "bytes.NewBuffer"); fresh != nil && r.order != "" && fn.Settled(fresh.Args[0]) {
		return fresh.Args[0]
	}
	return nil
}

// memoryReader returns "Reader" or "Buffer" if the reader is that type of package bytes.
func (r scalarRead) memoryReader(fn *facts.Func) string {
	if pointer, ok := types.Unalias(fn.Info.TypeOf(r.Args[0])).(*types.Pointer); ok && r.order != "" {
		if name := types.Unalias(pointer.Elem()).String(); name == "bytes.Reader" || name == "bytes.Buffer" {
			return strings.TrimPrefix(name, "bytes.")
		}
	}
	return ""
}

func (r scalarRead) needsBuffer(fn *facts.Func) bool { return r.memoryReader(fn) == "" }

func (r scalarRead) rewrite(c *change, buffer string) {
	verb, from, args := "read", r.memoryReader(c.fn), []string{c.text(r.Args[0])}
	var template string
	switch slice := r.slice(c.fn); {
	case slice != nil:
		verb, from, args = "decode", "bytes", []string{c.text(slice)}
		template = strings.Replace(decodeScalar, "$short", choice(r.size > 1, shortSlice, ""), 1)
	case from != "":
		// At the end of a Buffer, the second read of io.ReadFull resets it.
		template = strings.NewReplacer("$reader", "*$bytes."+from, "$drained", choice(from == "Buffer", "\n\t\tr.Reset()", "")).
			Replace(choice(r.size > 1, readScalarInMemory, readByteInMemory))
	case r.order == "":
		from, args = "order", append(args, c.text(r.Args[1]), buffer+"[:]")
		template = strings.Replace(readScalar, "$order", choice(r.size > 1, "order", "_")+" $binary.ByteOrder,", 1)
	default:
		from, args = "stream", append(args, buffer+"[:]")
		template = strings.Replace(readScalar, "$order ", "", 1)
	}
	target := c.text(r.Args[2])
	if r.named {
		target = fmt.Sprintf("(*%s)(%s)", r.kind, target)
	}
	suffix, adjective := r.orderWords()
	name := camel(verb, r.kind.Name()) + suffix
	code := strings.ReplaceAll(fmt.Sprintf(template, r.kind, r.size, r.decoding(), adjective), " a int", " an int")
	helper := c.helper(code, name, camel(name, choice(from == "order", "in", "from"), from))
	c.replace(r, fmt.Sprintf("%s(%s, %s)", helper, strings.Join(args, ", "), target))
}

func (r scalarRead) orderWords() (suffix, adjective string) {
	if r.size == 1 || r.order == "" {
		return "", ""
	}
	return r.order[:1] + "E", strings.ToLower(strings.TrimSuffix(r.order, "Endian")) + "-endian "
}

// decoding returns code for the value that is in buf.
func (r scalarRead) decoding() string {
	bits := "buf[0]"
	if r.size > 1 {
		bits = fmt.Sprintf("%s.Uint%d(buf)", choice(r.order == "", "order", "$binary."+r.order), 8*r.size)
	}
	switch info := r.kind.Info(); {
	case info&types.IsBoolean != 0:
		return bits + " != 0"
	case info&types.IsFloat != 0:
		return fmt.Sprintf("$math.Float%dfrombits(%s)", 8*r.size, bits)
	case info&types.IsUnsigned == 0:
		return fmt.Sprintf("%s(%s)", r.kind, bits)
	}
	return bits
}

func choice(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}
