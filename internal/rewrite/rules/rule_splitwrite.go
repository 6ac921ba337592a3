package rules

// split-write hands a Builder or Buffer the terms of a concatenation one by one:
//
//	b.WriteString(k + "=" + v)

import (
	"github.com/whet/whet/internal/gocode/facts"
)

var splitWrite = newRule("split-write", "write the parts without concatenating them", findConcatenatedWrites,
	directWriteScaling())

func findConcatenatedWrites(fn *facts.Func) []finding {
	return findDirectWrites(fn, "in parts", func(w directWrite) bool {
		return w.inMemory() && len(summands(fn, w.source)) > 1
	})
}
