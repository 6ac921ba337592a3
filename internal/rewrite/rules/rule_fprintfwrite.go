package rules

// fprintf-write hands a Builder or Buffer the pieces of a format, without fmt:
//
//	fmt.Fprintf(&b, "%s=%d", k, n)         also Fprint and Fprintln, and to a bufio.Writer
//	b.WriteString(fmt.Sprintf("%s", k))    also Sprint and Sprintln
//
// Any other writer gets the pieces in one Write, as it did:
//
//	fmt.Fprintf(w, "%s=%d", k, n)          writeText(w, k + "=" + strconv.Itoa(n))

import (
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var fprintfWrite = newRule("fprintf-write", "write to the buffer directly in place of fmt", findFormattedWrites,
	directWriteScaling())

func findFormattedWrites(fn *facts.Func) []finding {
	direct := findDirectWrites(fn, "without fmt", func(w directWrite) bool {
		if isFprint := w.method == ""; isFprint {
			return w.typ != fileType
		}
		return w.inMemory() && sprintCall(fn, w.source) != nil
	})
	return append(direct, findCallEdits(fn, "write %s without fmt", printedToOtherWriter)...)
}

func printedToOtherWriter(fn *facts.Func, call *ast.CallExpr) callEdit {
	w, ok := wholeWriteOf(fn, call)
	if !ok || w.typ != "" {
		return callEdit{}
	}
	pieces, why := printed(fn, call)
	switch {
	case why != "":
		return callEdit{why: why}
	case !w.gains(fn, pieces):
		return callEdit{}
	case !w.keepsOrder(fn, pieces):
		return callEdit{why: becauseOrder}
	}
	mayLose := slices.ContainsFunc(pieces, func(p piece) bool { return p.mayBeLong(fn) })
	return callEdit{mayLose: mayLose, apply: func(c *change) { c.writeWhole(w, pieces) }}
}
