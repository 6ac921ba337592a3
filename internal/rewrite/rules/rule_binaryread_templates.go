package rules

// This file writes the functions that binary-read calls.

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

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
	var buf [%[2]d]byte
	n, err := r.Read(buf[:])
	if err != nil {
		return err
	}
	if n < len(buf) {$drained
		return $io.ErrUnexpectedEOF
	}
	*v = %[3]s
	return nil
}`
	readByteInMemory = `// $name reads a %[1]s, with the errors of binary.Read.
func $name(r $reader, v *%[1]s) error {
	var buf [%[2]d]byte
	if _, err := r.Read(buf[:]); err != nil {
		return err
	}
	*v = %[3]s
	return nil
}`
	readScalarUnshared = `// $name reads a %[4]s%[1]s, with the errors of binary.Read.
func $name(r $io.Reader, v *%[1]s) error {
	var buf [%[2]d]byte
	if err := $fill(r, buf[:]); err != nil {
		return err
	}
	*v = %[3]s
	return nil
}`
	readScalar = `// $name reads a %[4]s%[1]s by way of buf, with the errors of binary.Read.
func $name(r $io.Reader, $order buf []byte, v *%[1]s) error {
	buf = buf[:%[2]d:%[2]d]
	if _, err := $io.ReadFull(r, buf); err != nil {
		return err
	}
	*v = %[3]s
	return nil
}`
)

// The function takes the place of io.ReadFull in the stack, too.
const fillFromAny = `// $name is io.ReadFull, but lets buf stay on the caller's stack.
func $name(r $io.Reader, buf []byte) error {
	if r, ok := r.(*$bytes.Reader); ok && r.Len() >= len(buf) {
		_, err := r.Read(buf)
		return err
	}
	if r, ok := r.(*$bytes.Buffer); ok && r.Len() >= len(buf) {
		_, err := r.Read(buf)
		return err
	}
	escaping := make([]byte, len(buf))
	_, err := $io.ReadAtLeast(r, escaping, len(escaping))
	copy(buf, escaping)
	return err
}`

// slice returns the bytes of a reader that is made just for this read, or nil.
func (r scalarRead) slice(fn *facts.Func) ast.Expr {
	fresh := fn.Call(r.Args[0], "bytes.NewReader", "bytes.NewBuffer")
	if fresh != nil && r.order != "" && fn.Settled(fresh.Args[0]) {
		return fresh.Args[0]
	}
	return nil
}

// memoryReader returns "Reader" or "Buffer" if the reader is that type of package bytes.
func (r scalarRead) memoryReader(fn *facts.Func) string {
	name := pointee(fn, r.Args[0])
	isInMemory := name == "bytes.Reader" || name == "bytes.Buffer"
	if isInMemory && r.order != "" {
		return strings.TrimPrefix(name, "bytes.")
	}
	return ""
}

// rewrite replaces the read. The buffer is "" if it is to do without one.
func (r scalarRead) rewrite(c *change, buffer string) {
	verb, from, args := "read", r.memoryReader(c.fn), []string{c.text(r.Args[0])}
	var template string
	switch slice := r.slice(c.fn); {
	case slice != nil:
		verb, from, args = "decode", "bytes", []string{c.text(slice)}
		template = strings.Replace(decodeScalar, "$short", choice(r.size > 1, shortSlice, ""), 1)
	case from != "":
		// At the end of a Buffer, the second read of io.ReadFull resets it.
		drained := choice(from == "Buffer", "\n\t\tr.Reset()", "")
		template = strings.NewReplacer("$reader", "*$bytes."+from, "$drained", drained).
			Replace(choice(r.size > 1, readScalarInMemory, readByteInMemory))
	case buffer == "":
		fill := c.helper(fillFromAny, "readFull", "fillBuffer")
		from, template = "any", strings.Replace(readScalarUnshared, "$fill", fill, 1)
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
	decoding := r.decoding(choice(strings.Contains(template, "var buf"), "buf[:]", "buf"))
	code := strings.ReplaceAll(fmt.Sprintf(template, r.kind, r.size, decoding, adjective), " a int", " an int")
	helper := c.helper(code, name, camel(name, choice(from == "order", "in", "from"), from))
	c.replace(r, fmt.Sprintf("%s(%s, %s)", helper, strings.Join(args, ", "), target))
}

// decoding returns code for the value that is in buf, given code for buf as a slice.
func (r scalarRead) decoding(slice string) string {
	bits := "buf[0]"
	if r.size > 1 {
		bits = fmt.Sprintf("%s.Uint%d(%s)", choice(r.order == "", "order", "$binary."+r.order), 8*r.size, slice)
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
