package rules

// This file turns pieces into one concatenation.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// canConcatenate reports whether operands can leave their call to be the terms of a bare sum.
func canConcatenate(fn *facts.Func, call ast.Expr, pieces []piece) bool {
	mayMove := func(p piece) bool { return p.isExposed(fn) || p.losesLead(fn, call) }
	return allKeepOrder(fn, pieces) && !slices.ContainsFunc(pieces, mayMove)
}

// allKeepOrder reports whether the operands of one call keep their order among
// themselves as the terms of a sum.
func allKeepOrder(fn *facts.Func, pieces []piece) bool {
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return p.operand == nil || p.held != "" })
	for i, p := range pieces {
		if !every(pieces[i+1:], func(later piece) bool { return keepsOrder(fn, p, later) }) {
			return false
		}
	}
	return true
}

// keepsOrder is allKeepOrder for two operands. The compiler evaluates the calls and the
// slicings of a statement first, from left to right, and then its plain loads. So an
// operand moves up when it goes into a call of its own.
func keepsOrder(fn *facts.Func, p, later piece) bool {
	if p.form == formBytes && !fn.Pure(later.operand) {
		return false // fmt reads the bytes last
	}
	wasOvertaken := fn.Eager(later.operand)
	isOvertaken := p.mayBeLate() && (wasOvertaken || !later.isBareString())
	neitherMoves := p.isBareString() && (later.isBareString() || goesInTurn(fn, later.operand))
	switch {
	case goesInTurn(fn, p.operand), neitherMoves, !wasOvertaken && !isOvertaken:
		return true
	case fn.Pure(later.operand):
		return !fn.Effects(p.operand).Races(fn.Effects(later.operand))
	}
	return fn.Harmless(p.operand) && fn.Region(later.operand).Keeps(p.operand)
}

// goesInTurn reports whether all of e is evaluated before anything to its right.
func goesInTurn(fn *facts.Func, e ast.Expr) bool {
	_, isSlicing := ast.Unparen(e).(*ast.SliceExpr)
	return isSlicing || fn.Ordered(ast.Unparen(e))
}

// mayBeLate reports whether the operand is in no call once it is a term.
func (p piece) mayBeLate() bool {
	return !p.inHex && slices.Contains([]form{formString, formBytes, formRune}, p.form)
}

// needsCall reports whether it could show that e, which is a call, became the sum of
// pieces: the rest of its statement would then run ahead of some operands.
func needsCall(fn *facts.Func, e ast.Expr, pieces []piece) bool {
	stmt := facts.Enclosing[ast.Stmt](fn.Package, e)
	isFollowed := facts.Any(stmt, func(later ast.Expr) bool {
		return later.Pos() >= e.End() && facts.Enclosing[ast.Stmt](fn.Package, later) == stmt && fn.Eager(later)
	})
	return slices.ContainsFunc(pieces, func(p piece) bool { return isFollowed && p.isExposed(fn) || p.losesLead(fn, e) })
}

// losesLead reports whether the operand may panic in another way than a plain load to the left
// of its call. The call came first, and a term of a sum does not.
func (p piece) losesLead(fn *facts.Func, call ast.Expr) bool {
	if !p.mayBeLate() || p.held != "" || goesInTurn(fn, p.operand) || fn.Harmless(p.operand) {
		return false
	}
	return slices.ContainsFunc(fn.Before(call, facts.Enclosing[ast.Stmt](fn.Package, call)), func(n ast.Node) bool {
		earlier, ok := n.(ast.Expr)
		if !ok || goesInTurn(fn, earlier) {
			return false
		}
		if logic, ok := fn.Parent(earlier).(*ast.BinaryExpr); ok && facts.IsLogical(logic.Op) {
			return false
		}
		return slices.ContainsFunc(earlyParts(fn, earlier), func(e ast.Expr) bool {
			return fn.Effects(e).Races(fn.Effects(p.operand))
		})
	})
}

// earlyParts returns what is evaluated of e before the operands to its right. That is all of
// it, but for a place that is assigned to, and a method whose receiver is passed as it is.
func earlyParts(fn *facts.Func, e ast.Expr) []ast.Expr {
	assign, inAssignment := fn.Parent(e).(*ast.AssignStmt)
	isStore := inAssignment && slices.Contains(assign.Lhs, e)
	switch e := e.(type) {
	case *ast.IndexExpr:
		if isStore {
			return []ast.Expr{e.X, e.Index}
		}
	case *ast.SelectorExpr:
		selection := fn.Info.Selections[e]
		if selection != nil && (isStore || passesPointer(selection)) {
			return []ast.Expr{e.X}
		}
	}
	return []ast.Expr{e}
}

func passesPointer(selection *types.Selection) bool {
	method, ok := selection.Obj().(*types.Func)
	return ok && selection.Kind() == types.MethodVal && len(selection.Index()) == 1 &&
		isPointer(selection.Recv()) && isPointer(method.Signature().Recv().Type())
}

// isExposed reports whether the operand is in no call once it is a term, and later code in
// its statement could show that.
func (p piece) isExposed(fn *facts.Func) bool {
	if !p.mayBeLate() || p.held != "" {
		return false
	}
	mayBeOverwritten := p.form == formBytes && !pureAfter(fn, p.operand, facts.Enclosing[ast.Stmt](fn.Package, p.operand))
	_, isSlicing := ast.Unparen(p.operand).(*ast.SliceExpr)
	return mayBeOverwritten || !isSlicing && !fn.Settled(p.operand)
}

// needsClone reports whether the sum of pieces has to go through strings.Clone to stand for
// e: to stay a copy where that could show, or to stay a call where there is nothing to join.
func needsClone(fn *facts.Func, e ast.Expr, pieces []piece) bool {
	addsText := slices.ContainsFunc(pieces, func(p piece) bool { return p.neverEmpty(fn) })
	shares := sharesOperand(fn, pieces) || !addsText && slices.ContainsFunc(pieces, piece.mayPassThrough)
	return shares && mayBeKept(fn, e) || len(pieces) == 1 && needsCall(fn, e, pieces)
}

// whyNotSum says why [change.concatenate] cannot replace a call, or returns "".
func whyNotSum(fn *facts.Func, call *ast.CallExpr, pieces []piece) string {
	switch {
	case !allKeepOrder(fn, pieces):
		return becauseOrder
	case needsClone(fn, call, pieces) && !canClone(fn):
		return becauseCopy
	}
	return ""
}

func (c *change) terms(pieces []piece) (terms []string) {
	for _, p := range pieces {
		terms = append(terms, c.asString(p))
	}
	return terms
}

// concatenate replaces e by the sum of pieces, which stays a copy, or a call, where that matters.
func (c *change) concatenate(e ast.Expr, pieces []piece) {
	terms := c.terms(pieces)
	switch {
	case needsClone(c.fn, e, pieces):
		c.replace(e, c.cloned(strings.Join(terms, " + ")))
	case needsCall(c.fn, e, pieces):
		c.replace(e, c.pkg("strings")+".Join([]string{"+strings.Join(terms, ", ")+`}, "")`)
	case len(terms) == 1 && !pieces[0].isBareString(), len(terms) == 1 && !mayHaveOperator(c.fn, pieces[0].operand):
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
