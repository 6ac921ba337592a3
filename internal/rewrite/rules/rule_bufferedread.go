package rules

// buffered-read takes bytes that a bufio.Reader already holds straight from it:
//
//	io.ReadFull(r, buf)    readBuffered(r, buf)

import (
	"go/ast"

	"github.com/whet/whet/internal/gocode/facts"
)

var bufferedRead = newRule("buffered-read", "take bytes that are already buffered without io.ReadFull", findBufferedReads,
	winsAtAnySize())

// The function takes the place of io.ReadFull in the stack, too.
const readBuffered = `// $name is io.ReadFull, with a shortcut for bytes that r already holds.
func $name(r *$bufio.Reader, buf []byte) (int, error) {
	if len(buf) > 0 && r.Buffered() >= len(buf) {
		return r.Read(buf)
	}
	return $io.ReadAtLeast(r, buf, len(buf))
}`

func findBufferedReads(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		switch {
		case fn.Call(call, "io.ReadFull") == nil || pointee(fn, call.Args[0]) != "bufio.Reader":
		case !fn.PortableType(call.Args[0]):
			b.refuse(call, becauseBuilds)
		case !unchangedBy(fn, call.Args[0], call.Args[1]):
			b.refuse(call, becauseOrder)
		default:
			b.add(call, func(c *change) {
				c.replace(call.Fun, c.helper(readBuffered, "readBuffered", "readFullBuffered"))
			})
		}
	}
	return b.findings("give %s a shortcut for buffered bytes", "io.ReadFull call")
}
