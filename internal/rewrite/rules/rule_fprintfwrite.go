package rules

// fprintf-write hands a Builder or Buffer the pieces of a format, without fmt:
//
//	fmt.Fprintf(&b, "%s=%d", k, n)         also Fprint and Fprintln, and to a bufio.Writer
//	b.WriteString(fmt.Sprintf("%s", k))    also Sprint and Sprintln

import (
	"github.com/whet/whet/internal/gocode/facts"
)

var fprintfWrite = newRule("fprintf-write", "write to the buffer directly in place of fmt", findFormattedWrites,
	directWriteScaling())

func findFormattedWrites(fn *facts.Func) []finding {
	return findDirectWrites(fn, "without fmt", func(w directWrite) bool {
		if isFprint := w.method == ""; isFprint {
			return w.typ != fileType
		}
		return w.inMemory() && sprintCall(fn, w.source) != nil
	})
}
