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

	"github.com/whet/whet/internal/gocode/facts"
)

var binaryRead = newRule("binary-read", "decode the numbers without binary.Read", findBinaryReads,
	winsAtAnySize())

// A scalarRead is a binary.Read of one fixed-size number or bool.
type scalarRead struct {
	*ast.CallExpr
	scalar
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
	return append(found, offer("", costly, readChanges(fn, reads)...))
}

func asScalarRead(fn *facts.Func, call *ast.CallExpr) (read scalarRead, refusal string) {
	read.CallExpr = call
	target := call.Args[2]
	if pointer, ok := types.Unalias(fn.Info.TypeOf(target)).(*types.Pointer); ok {
		read.scalar = scalarOf(pointer.Elem())
	}
	read.order = byteOrder(fn, call.Args[1])
	address, _ := ast.Unparen(target).(*ast.UnaryExpr)
	_, started := fn.Parent(call).(*ast.GoStmt)
	isAddress := address != nil && address.Op == token.AND
	switch {
	case read.size == 0:
		return read, "it reads something other than one fixed-size number"
	case !fn.PortableType(target):
		return read, becauseBuilds
	case raceToPanic(fn, call.Args...):
		return read, becauseOrder
	case read.named && read.kind.Kind() == types.Float32:
		return read, "binary.Read changes the bits of some NaNs in a named float32"
	case read.named && !isAddress:
		return read, "the pointer may be nil"
	case started:
		return read, "it runs in a goroutine of its own"
	}
	return read, ""
}

// escapedByRead returns the declarations whose allocation the rewrite may save.
func escapedByRead(fn *facts.Func, read scalarRead) (names []ast.Node) {
	for id := range facts.All[*ast.Ident](read.CallExpr) {
		def, _ := fn.Definition(fn.Info.Uses[id])
		_, declared := def.Stmt.(*ast.DeclStmt)
		_, literal := def.Value.(*ast.CompositeLit)
		isZero := declared && def.Value == nil
		isNew := isZero || literal || fn.Call(def.Value, "bytes.NewReader", "bytes.NewBuffer") != nil
		if fn.Local(id) != nil && isNew {
			names = append(names, def.Name)
		}
	}
	return names
}

// readChanges offers two ways to read from an io.Reader. A shared buffer suits
// any reader, but costs an allocation each time the function runs.
func readChanges(fn *facts.Func, reads []scalarRead) []*change {
	slices.SortFunc(reads, func(a, b scalarRead) int { return int(a.End() - b.End()) })
	title := "decode " + count(len(reads), "number") + " without binary.Read"
	shared := rewriteReads(fn, reads, true)
	if !slices.ContainsFunc(reads, func(r scalarRead) bool { return r.bufferIsOptional(fn) }) {
		return []*change{shared.titled("%s", title)}
	}
	changes := []*change{
		shared.titled("%s, through one buffer", title),
		rewriteReads(fn, reads, false).titled("%s, with a shortcut for readers in memory", title),
	}
	if !slices.ContainsFunc(reads, func(r scalarRead) bool { return fn.Loop(r.CallExpr) != nil }) {
		slices.Reverse(changes)
	}
	return changes
}

// bufferIsOptional reports whether the read can do with or without a buffer of its caller's.
func (r scalarRead) bufferIsOptional(fn *facts.Func) bool {
	return r.order != "" && types.IsInterface(fn.Info.TypeOf(r.Args[0]))
}

func rewriteReads(fn *facts.Func, reads []scalarRead, share bool) *change {
	c := newChange(fn)
	buffered := slices.DeleteFunc(slices.Clone(reads), func(r scalarRead) bool {
		doesWithout := !share && r.bufferIsOptional(fn)
		return r.memoryReader(fn) != "" || doesWithout
	})
	buffers := map[ast.Node]string{} // a function literal may run concurrently, so it has its own
	for _, read := range reads {
		if !slices.Contains(buffered, read) {
			read.rewrite(c, "")
			continue
		}
		owner := fn.Owner(read.CallExpr)
		if buffers[owner] == "" {
			buffers[owner] = declareReadBuffer(c, owner, buffered)
		}
		read.rewrite(c, buffers[owner])
	}
	return c
}

// declareReadBuffer declares the buffer in the innermost block that holds all
// its uses and is outside their loops, as it is allocated each time.
func declareReadBuffer(c *change, owner ast.Node, reads []scalarRead) string {
	fn, size := c.fn, 0
	var first, last ast.Node
	for _, read := range reads {
		if fn.Owner(read.CallExpr) == owner {
			size, last = max(size, read.size), read.CallExpr
			if first == nil {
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
