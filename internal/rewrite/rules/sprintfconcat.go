package rules

// sprintf-concat builds a string from strings, numbers and bools without fmt:
//
//	fmt.Sprintf("%s:%d", host, port)    host + ":" + strconv.Itoa(port)
//	fmt.Sprint(n)                       strconv.Itoa(n); also Sprintln
//
// The calls directly in one block are one site.

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var sprintfConcat = newRule("sprintf-concat", "concatenate and use strconv in place of fmt", findSprintfs)

func findSprintfs(fn *facts.Func) (found []finding) {
	var all []ast.Node
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if sprintCall(fn, call) == nil || isWholeStatement(fn, call) ||
			!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !fn.IsConstant(arg) }) {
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
		}
		first := calls[0].(*ast.CallExpr)
		what := choice(len(calls) == 1, abridged(fn.File.Text(first)), count(len(calls), "string"))
		found = append(found, offer(fn.File.Text(first), calls, c.titled("build %s without fmt", what)))
	}
	return found
}

func whyNotConcat(fn *facts.Func, call *ast.CallExpr) string {
	pieces, why := printed(fn, call)
	if why == "" && !canConcatenate(fn, pieces) {
		return becauseOrder
	}
	if why == "" && needsClone(fn, call, pieces) && !canClone(fn) {
		return becauseCopy
	}
	return why
}

// needsClone reports whether it could show that e, which is a copy, became the sum of pieces.
func needsClone(fn *facts.Func, e ast.Expr, pieces []piece) bool {
	return sharesOperand(fn, pieces) && mayBeKept(fn, e)
}

// canConcatenate reports whether operands can leave their call to be the terms of a sum.
func canConcatenate(fn *facts.Func, pieces []piece) bool {
	var bare facts.Effect // of the operands so far that will not be in a call, and so may be evaluated last
	for _, p := range pieces {
		if p.operand == nil {
			continue
		}
		effects := fn.Effects(p.operand)
		if !fn.Settled(p.operand) || (p.form != formString || p.inHex) && bare.Races(effects) || p.form == formBytes && !pureAfter(fn, p.operand, facts.Enclosing[ast.Stmt](fn.Package, p.operand)) {
			return false
		}
		if !p.usesStrconv() {
			bare |= effects
		}
	}
	return true
}

// pureAfter reports whether the operands that follow e in a call or a statement change nothing.
func pureAfter(fn *facts.Func, e ast.Expr, within ast.Node) bool {
	stmt := facts.Enclosing[ast.Stmt](fn.Package, e)
	return !facts.Any(within, func(later ast.Expr) bool {
		return later.Pos() >= e.End() && facts.Enclosing[ast.Stmt](fn.Package, later) == stmt && !fn.Pure(later)
	})
}

// concatenate replaces e by the sum of pieces, which stays a copy where that matters.
func (c *change) concatenate(e ast.Expr, pieces []piece) {
	var terms []string
	for _, p := range pieces {
		terms = append(terms, c.asString(p))
	}
	switch {
	case needsClone(c.fn, e, pieces):
		c.replace(e, c.cloned(strings.Join(terms, " + ")))
	case len(terms) == 1 && (pieces[0].form != formString || pieces[0].inHex || !mayHaveOperator(c.fn, pieces[0].operand)):
		c.replace(e, terms[0])
	default:
		c.replaceWithOperation(e, token.ADD, strings.Join(terms, " + "))
	}
}

// mayHaveOperator reports whether e is an operation, or may just have been rewritten as one.
func mayHaveOperator(fn *facts.Func, e ast.Expr) bool {
	switch e.(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
		return true
	}
	return strings.HasPrefix(fn.Callee(e), "fmt.")
}
