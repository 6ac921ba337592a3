package compiler

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// boxed reports whether e is certainly the copy that an interface holds. No
// entry says so, but it follows if the expression cannot allocate by itself,
// or if what receives it takes only interfaces.
func (log *escapeLog) boxed(e escape) bool {
	if e.variable || e.converted() || e.subject == variadicSlice {
		return false
	}
	return !mayAllocate(e.subject) || log.boxes[valueAt(e.subject, e.site)] || isPrinted(e)
}

var printFunction = lazy.Regexp(`^(fmt|log|slog)\.|\.(Print|Log|Error|Fatal|Panic)(f|ln)?$`)

// isPrinted reports whether e is a variadic argument of a print function.
func isPrinted(e escape) bool {
	if container, _ := e.steps[0].container(); container != variadicSlice {
		return false
	}
	i := slices.IndexFunc(e.steps, func(s step) bool { return s.why == "call parameter" })
	if i < 0 {
		return false
	}
	callee, _, _ := splitCall(e.steps[i].expr)
	return printFunction().MatchString(callee)
}

var (
	// Operators that strings lack, and operands that are plainly numbers.
	arithmetic  = []string{" - ", " * ", " / ", " % ", " & ", " | ", " ^ ", " &^ ", " << ", " >> "}
	numericCall = lazy.Regexp(`^(len|cap|u?int(8|16|32|64|ptr)?|float(32|64)|byte|rune)$`)
	nameOrDigit = lazy.Regexp(`^[\pL\d_]+$`)
)

// mayAllocate reports whether expr could need memory of its own: as a literal,
// make, new or append, a concatenation, a conversion or a method value.
func mayAllocate(expr string) bool {
	if slices.ContainsFunc(arithmetic, func(op string) bool { return len(splitOutside(expr, op)) > 1 }) {
		return false
	}
	if terms := splitOutside(expr, " + "); len(terms) > 1 {
		return !slices.ContainsFunc(terms, isNumber)
	}
	if callee, args, ok := splitCall(expr); ok {
		builtin := callee == "make" || callee == "append"
		mayConvert := len(args) == 1 && !numericCall().MatchString(callee)
		return builtin || mayConvert
	}
	indexed := strings.HasSuffix(expr, "]")
	return !indexed && !nameOrDigit().MatchString(expr) && !isTemporary(expr)
}

func isNumber(expr string) bool {
	callee, _, _ := splitCall(expr)
	isLiteral := expr != "" && '0' <= expr[0] && expr[0] <= '9'
	return isLiteral || numericCall().MatchString(callee)
}
