package rules

// format-into lets fmt write where its result was to be copied, whatever the format:
//
//	b.WriteString(fmt.Sprintf("%+d", n))     fmt.Fprintf(&b, "%+d", n); also Sprint and Sprintln
//	append(b, fmt.Sprintf("%+d", n)...)      fmt.Appendf(b, "%+d", n)
//	[]byte(fmt.Sprintf("n=%+d", n))          fmt.Appendf(nil, "n=%+d", n)
//
// It leaves alone the formats that other rules can do without fmt. The calls
// directly in one block are one site.

import (
	"go/ast"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var formatInto = newRule("format-into", "let fmt write to the buffer without making a string", findCopiedSprintfs,
	winsAtAnySize())

func findCopiedSprintfs(fn *facts.Func) []finding {
	return findCallEdits(fn, "make no string in %s", writtenSprintf, appendedSprintf, convertedSprintf)
}

// neededSprintf returns e if it is a call of the Sprint family that needs fmt, or nil.
func neededSprintf(fn *facts.Func, e ast.Expr) *ast.CallExpr {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if ok && call.Ellipsis.IsValid() && strings.HasPrefix(fn.Callee(call), "fmt.Sprint") {
		return call
	}
	call = sprintCall(fn, e)
	if call == nil {
		return nil
	}
	if _, why := printedInTurn(fn, call); why == "" {
		return nil
	}
	return call
}

// printInto replaces outer by the call of another family of fmt that prints what sprintf does to dst.
func (c *change) printInto(outer, sprintf *ast.CallExpr, family, dst string) {
	args := []string{dst}
	for _, arg := range sprintf.Args {
		args = append(args, c.text(arg))
	}
	name := ast.Unparen(sprintf.Fun).(*ast.SelectorExpr)
	function := c.text(name.X) + "." + strings.Replace(name.Sel.Name, "Sprint", family, 1)
	c.replace(outer, function+"("+strings.Join(args, ", ")+choice(sprintf.Ellipsis.IsValid(), "...)", ")"))
}

// whyNotFirst checks that dst can be evaluated before the methods that sprintf calls, not after.
func whyNotFirst(fn *facts.Func, dst ast.Expr, sprintf *ast.CallExpr) string {
	if !isCheap(fn, dst) || fn.MayPanicAfter(dst) || !staysPut(fn, dst, fn.Region(sprintf)) {
		return abridged(fn.File.Text(dst)) + " may panic, or be changed by formatting"
	}
	return ""
}

func writtenSprintf(fn *facts.Func, call *ast.CallExpr) callEdit {
	w, ok := writeOf(fn, call)
	sprintf := neededSprintf(fn, w.text(fn))
	if !ok || !w.inMemory() || sprintf == nil || fn.IsPostponed(call) {
		return callEdit{}
	}
	return callEdit{why: whyNotFirst(fn, w.expr, sprintf), apply: func(c *change) {
		c.printInto(call, sprintf, "Fprint", choice(isPointer(fn.Info.TypeOf(w.expr)), "", "&")+c.text(w.expr))
	}}
}

func appendedSprintf(fn *facts.Func, call *ast.CallExpr) callEdit {
	if fn.Callee(call) != "append" || !call.Ellipsis.IsValid() || !isPlainBytes(fn, call) || !fn.File.Allows("go1.19") {
		return callEdit{}
	}
	sprintf := neededSprintf(fn, call.Args[1])
	if sprintf == nil {
		return callEdit{}
	}
	return callEdit{why: whyNotFirst(fn, call.Args[0], sprintf), apply: func(c *change) {
		c.printInto(call, sprintf, "Append", c.text(call.Args[0]))
	}}
}

func convertedSprintf(fn *facts.Func, call *ast.CallExpr) callEdit {
	sprintf := neededSprintf(fn, droppableConversion(fn, call))
	if sprintf == nil || !isPlainBytes(fn, call) || !fn.File.Allows("go1.19") {
		return callEdit{}
	}
	switch {
	case !startsWithText(fn, sprintf):
		return callEdit{why: "an empty slice could become nil"}
	case !valueCapacityUnseen(fn, call):
		return callEdit{why: becauseCapacity}
	}
	return callEdit{apply: func(c *change) { c.printInto(call, sprintf, "Append", "nil") }}
}

// startsWithText reports whether a call of Sprintf prints something whatever its operands are.
func startsWithText(fn *facts.Func, call *ast.CallExpr) bool {
	if fn.Callee(call) != "fmt.Sprintf" {
		return false
	}
	format, _ := fn.String(call.Args[0])
	return format != "" && format[0] != '%' && fn.Portable(call.Args[0])
}
