package compiler

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A function is the compiler's verdict on inlining one function.
type function struct {
	column  int
	refusal string // empty if it can be inlined
}

// topLevel tells a declared function from a closure or a range-over-func body.
func (f function) topLevel() bool {
	return f.column == 1+len("func ")
}

// addFunction keeps the first verdict on the leftmost function of a line.
// Those further right are closures in it. Later ones at the same place are
// about the wrappers of a generic function.
func (c *collector) addFunction(e entry) {
	pos := e.site.innermost()
	old, ok := c.notes.functions[pos.sourceLine]
	followsAnother := ok && old.column <= pos.column
	if e.site.inlined() || followsAnother {
		return
	}
	fn := function{column: pos.column}
	if e.code == "cannotInlineFunction" {
		fn.refusal = plainRefusal(e.message)
	}
	c.notes.functions[pos.sourceLine] = fn
}

// NotInlined says why the function declared at funcLine cannot be inlined, as
// in "too complex (cost 112, budget 80)" or "it has a defer". It reports false
// if the function can be inlined, or is unknown.
func (n *Notes) NotInlined(file string, funcLine int) (reason string, ok bool) {
	if n == nil {
		return "", false
	}
	reason = n.functions[sourceLine{filepath.ToSlash(file), funcLine}].refusal
	return reason, reason != ""
}

func plainRefusal(message string) string {
	var cost, budget int
	if _, err := fmt.Sscanf(message, "function too complex: cost %d exceeds budget %d", &cost, &budget); err == nil {
		return fmt.Sprintf("too complex (cost %d, budget %d)", cost, budget)
	}
	switch message {
	case "unhandled op DEFER", "defer call in range func":
		return "it has a defer"
	case "unhandled op GO":
		return "it has a go statement"
	case "no function body":
		return "it is not written in Go"
	case "recursive":
		return "it is recursive"
	}
	if callee, ok := strings.CutPrefix(message, "call to "); ok {
		return "it calls " + callee
	}
	if strings.HasPrefix(message, "marked ") {
		return "it is " + message
	}
	return message
}
