package rules

// sprintf-concat builds a string from strings, numbers and bools without fmt:
//
//	fmt.Sprintf("%s:%d", host, port)    host + ":" + strconv.Itoa(port)
//	fmt.Sprint(n)                       strconv.Itoa(n); also Sprintln
//
// The calls directly in one block are one site.

import (
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var sprintfConcat = newRule("sprintf-concat", "concatenate and use strconv in place of fmt", findSprintfs,
	mayLose("on long text that is quoted or in hexadecimal").except("with no `%q` or `%x` of a string or a slice"))

func findSprintfs(fn *facts.Func) (found []finding) {
	var all []ast.Node
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if sprintCall(fn, call) == nil || isWholeStatement(fn, call) {
			continue
		}
		if every(call.Args, fn.IsConstant) && (!printsOnlyLiterals(fn, call) || !mayBecomeConstant(fn, call)) {
			continue
		}
		if why := whyNotConcat(fn, call); why != "" {
			found = append(found, refuse(fn.File.Text(call), call, why))
		} else {
			all = append(all, call)
		}
	}
	for _, calls := range byBlock(fn, all, func(call ast.Node) ast.Node { return call }) {
		c := newChange(fn)
		for _, call := range slices.Backward(calls) {
			pieces, _ := printed(fn, call.(*ast.CallExpr))
			c.concatenate(call.(*ast.CallExpr), pieces)
			c.winsIf(!needLongTemporary(fn, pieces, false))
		}
		first := calls[0].(*ast.CallExpr)
		what := choice(len(calls) == 1, abridged(fn.File.Text(first)), count(len(calls), "string"))
		found = append(found, offer(fn.File.Text(first), calls, c.titled("build %s without fmt", what)))
	}
	return found
}

// mayBecomeConstant reports whether call is only handed on. Elsewhere a constant may not
// compile, as with a repeated case or an index that is out of range.
func mayBecomeConstant(fn *facts.Func, call *ast.CallExpr) bool {
	switch parent := fn.Parent(call).(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.CallExpr:
		return isFunctionCall(fn, parent) && sprintCall(fn, parent) == nil
	}
	return fn.Target(call) != nil
}

func whyNotConcat(fn *facts.Func, call *ast.CallExpr) string {
	pieces, why := printed(fn, call)
	if why != "" {
		return why
	}
	return whyNotSum(fn, call, pieces)
}
