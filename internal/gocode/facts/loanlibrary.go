package facts

// This file says what the standard library does with a buffer that it is given.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A lentUse is what a call does with a buffer.
type lentUse int

const (
	keeps  lentUse = iota // it may keep the buffer, or show its capacity
	copies                // it only copies bytes in or out
	shows                 // its result is a slice of the buffer
	wraps                 // its result reads from the buffer or writes to it
	passes                // it hands the buffer to code out of view
)

func methodUse(f form, name string) lentUse {
	in := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	const (
		writes = "Write WriteByte WriteRune WriteString "
		reads  = "Read ReadByte ReadBytes ReadRune ReadString "
		// What a bytes.Buffer can unread depends on whether it has had to move its bytes.
		unreads = "UnreadByte UnreadRune "
	)
	var copying, showing, passing string
	switch f {
	case "bytes.Buffer":
		copying, showing, passing = writes+reads+"Grow Len Reset String Truncate", "Bytes Next", "WriteTo"
	case "bufio.Reader":
		copying, showing, passing = reads+unreads+"Buffered Discard Size", "Peek ReadLine ReadSlice", "WriteTo"
	case "bufio.Writer":
		copying, passing = writes+"Available Buffered Flush Size", "ReadFrom"
	case "bytes.Reader":
		copying, passing = reads+unreads+"Len ReadAt Seek Size", "WriteTo"
	case "encoding/csv.Reader":
		copying = "FieldPos InputOffset Read ReadAll"
	case "encoding/csv.Writer":
		copying = "Error Flush Write WriteAll"
	case "compress/gzip.Writer", "compress/zlib.Writer", "text/tabwriter.Writer":
		copying = "Close Flush Write"
	case "encoding/json.Encoder":
		copying = "Encode SetEscapeHTML SetIndent"
	case "encoding/json.Decoder":
		copying = "Decode DisallowUnknownFields More Token UseNumber"
	}
	switch {
	case in(copying):
		return copies
	case in(showing):
		return shows
	case in(passing):
		return passes
	}
	return keeps
}

// argumentUse says what a call of code out of view does with the argument at index.
func (p *Package) argumentUse(call *ast.CallExpr, index int, f form) lentUse {
	callee := p.Callee(call)
	switch {
	case hasAnyPrefix(callee, "(*sync.", "(*sync/atomic.", "(*container/", "context.", "reflect.", "runtime."),
		strings.Contains(callee, ".Set"), strings.HasSuffix(callee, ".Reset"):
		return keeps
	case f.isSlice():
		return p.sliceUse(call, index, f)
	case index > 0:
		return passes
	}
	switch callee {
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString", "io.ReadAll", "io.ReadFull",
		"encoding/binary.Read", "encoding/binary.Write", "encoding/xml.EscapeText",
		"encoding/json.Compact", "encoding/json.HTMLEscape", "encoding/json.Indent",
		"go/format.Node", "go/printer.Fprint", "(*go/printer.Config).Fprint",
		"(*text/template.Template).Execute", "(*text/template.Template).ExecuteTemplate",
		"(*html/template.Template).Execute", "(*html/template.Template).ExecuteTemplate":
		return copies
	case "bufio.NewReader", "bufio.NewWriter", "compress/gzip.NewWriter", "compress/zlib.NewWriter",
		"encoding/csv.NewReader", "encoding/csv.NewWriter", "encoding/json.NewDecoder", "encoding/json.NewEncoder",
		"text/tabwriter.NewWriter":
		return wraps
	}
	return passes
}

func (p *Package) sliceUse(call *ast.CallExpr, index int, f form) lentUse {
	callee := p.Callee(call)
	switch callee {
	case "bytes.NewReader":
		return wraps
	case "io.ReadFull", "io.ReadAtLeast":
		if index == 1 && p.KeepsNoBytes(call.Args[0]) {
			return copies
		}
	case "(*bytes.Buffer).Write", "(*bytes.Buffer).Read", "(*bytes.Reader).Read", "(*strings.Builder).Write",
		"(*strings.Reader).Read", "(*os.File).Read", "(*os.File).ReadAt", "(*os.File).Write", "os.WriteFile",
		"crypto/md5.Sum", "crypto/sha1.Sum", "crypto/sha256.Sum256", "crypto/sha512.Sum512",
		"hash/crc32.Checksum", "hash/crc32.ChecksumIEEE", "(*regexp.Regexp).Match":
		return copies
	}
	computes := hasAnyPrefix(callee, "bytes.", "strconv.", "unicode/utf8.", "encoding/hex.", "(*encoding/base64.Encoding).",
		"encoding/binary.Put", "(encoding/binary.bigEndian).", "(encoding/binary.littleEndian).")
	switch {
	case !computes:
		return passes
	case !mayRefer(p.Info.TypeOf(call)):
		return copies
	case strings.HasPrefix(callee, "bytes.Trim"):
		return shows
	case f == ownSlice && strings.Contains(callee, ".Append"):
		return shows
	}
	return keeps
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// KeepsNoBytes reports whether e is a reader or writer of the standard library that
// only copies to or from the slices that it is given.
func (p *Package) KeepsNoBytes(e ast.Expr) bool {
	pointer, ok := types.Unalias(p.Info.TypeOf(e)).(*types.Pointer)
	known := []form{"bytes.Buffer", "bytes.Reader", "strings.Builder", "strings.Reader", "os.File"}
	return ok && slices.Contains(known, formOf(pointer)) && p.PortableType(e)
}
