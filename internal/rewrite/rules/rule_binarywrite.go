package rules

// binary-write replaces each binary.Write of one number by a call of a small
// typed function, which makes the same single Write:
//
//	binary.Write(w, binary.BigEndian, x)     writeUint16BE(w, x)
//	binary.Write(w, binary.BigEndian, &x)    writeUint16BE(w, x)
//	binary.Write(w, order, x)                writeUint16(w, order, x)

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var binaryWrite = newRule("binary-write", "encode the numbers without binary.Write", findBinaryWrites,
	winsAtAnySize())

const (
	writeScalar = `// $name writes a $kind as binary.Write does.
func $name(w $writer, $order v $type) error {
	var buf [$size]byte
	$encode
	$write
}`
	// An order of the user's own gets the same call, with bytes that it may keep.
	encodeInAnyOrder = `switch order {
	case $binary.BigEndian:
		$binary.BigEndian.$put(buf[:], $bits)
	case $binary.LittleEndian:
		$binary.LittleEndian.$put(buf[:], $bits)
	default:
		escaping := make([]byte, $size)
		order.$put(escaping, $bits)
		_, err := w.Write(escaping)
		return err
	}`
	// The Write is made from here, so that a writer has its caller as far up the stack as before.
	writeToAny = `if w, ok := w.(*$bytes.Buffer); ok {
		_, err := w.Write(buf[:])
		return err
	}
	escaping := buf // so that buf stays on the stack
	_, err := w.Write(escaping[:])
	return err`
)

// A scalarWrite is a binary.Write of one fixed-size number or bool.
type scalarWrite struct {
	*ast.CallExpr
	scalar
	value ast.Expr
}

func findBinaryWrites(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "encoding/binary.Write") == nil {
			continue
		}
		if write, why := asScalarWrite(fn, call); why != "" {
			b.refuse(call, why)
		} else {
			b.add(call, write.rewrite)
		}
	}
	return b.findings("replace %s with typed code", "binary.Write call")
}

func asScalarWrite(fn *facts.Func, call *ast.CallExpr) (write scalarWrite, refusal string) {
	write = scalarWrite{CallExpr: call, value: call.Args[2]}
	address, isUnary := ast.Unparen(write.value).(*ast.UnaryExpr)
	byAddress := isUnary && address.Op == token.AND
	if byAddress {
		write.value = address.X
	}
	write.scalar = scalarOf(fn.Info.TypeOf(write.value))
	write.order = byteOrder(fn, call.Args[1])
	switch {
	case write.size == 0:
		return write, "it writes something other than one fixed-size number"
	case !fn.PortableType(write.value):
		return write, becauseBuilds
	case write.named && write.kind.Kind() == types.Float32:
		return write, "binary.Write changes the bits of some NaNs in a named float32"
	case byAddress && fn.IsPostponed(call):
		return write, "the number is read later, through the pointer"
	case !write.orderFree(fn):
		return write, becauseOrder
	}
	return write, ""
}

// orderFree reports whether no argument can change another or race it to a panic.
// Go fixes only the order of calls, and a conversion to an interface can move the rest.
func (w scalarWrite) orderFree(fn *facts.Func) bool {
	if raceToPanic(fn, w.Args...) {
		return false
	}
	for i, arg := range w.Args {
		for j, other := range []ast.Expr{w.Args[0], w.Args[1], w.value} {
			if dropped := j == 1 && w.order != ""; i != j && !dropped && !unchangedBy(fn, other, arg) {
				return false
			}
		}
	}
	return true
}

func (w scalarWrite) rewrite(c *change) {
	args := []string{c.text(w.Args[0]), c.text(w.Args[1]), c.text(w.value)}
	if w.named {
		args[2] = fmt.Sprintf("%s(%s)", w.kind, args[2])
	}
	if w.order != "" {
		args = []string{args[0], args[2]}
	}
	toBuffer := pointee(c.fn, w.Args[0]) == "bytes.Buffer" && c.fn.PortableType(w.Args[0])
	suffix, _ := w.orderWords()
	name := camel("write", w.kind.Name()) + suffix
	to := camel(name, choice(toBuffer, "toBuffer", "toStream"))
	helper := c.helper(w.template(toBuffer), name, to, camel(to, choice(w.order == "", "inOrder", "")), to)
	c.replace(w, fmt.Sprintf("%s(%s)", helper, strings.Join(args, ", ")))
}

func (w scalarWrite) template(toBuffer bool) string {
	write := choice(toBuffer, "_, err := w.Write(buf[:])\n\treturn err", writeToAny)
	_, adjective := w.orderWords()
	code := strings.NewReplacer(
		"$kind", adjective+w.kind.Name(), "$type", w.kind.Name(), "$encode", w.encoding(),
		"$writer", choice(toBuffer, "*$bytes.Buffer", "$io.Writer"), "$write", write,
		"$order ", choice(w.order != "", "", choice(w.size > 1, "order", "_")+" $binary.ByteOrder, "),
	).Replace(writeScalar)
	return strings.NewReplacer("$size", fmt.Sprint(w.size), " a int", " an int").Replace(code)
}

// encoding returns the statements that put v in buf.
func (w scalarWrite) encoding() string {
	bits := "v"
	switch info := w.kind.Info(); {
	case info&types.IsBoolean != 0:
		return "if v {\n\t\tbuf[0] = 1\n\t}"
	case info&types.IsFloat != 0:
		bits = fmt.Sprintf("$math.Float%dbits(v)", 8*w.size)
	case info&types.IsUnsigned == 0:
		bits = fmt.Sprintf("uint%d(v)", 8*w.size)
	}
	if w.size == 1 {
		return "buf[0] = " + bits
	}
	code := choice(w.order == "", encodeInAnyOrder, "$binary."+w.order+".$put(buf[:], $bits)")
	return strings.NewReplacer("$put", fmt.Sprintf("PutUint%d", 8*w.size), "$bits", bits).Replace(code)
}
