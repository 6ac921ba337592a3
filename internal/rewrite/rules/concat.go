package rules

// This file turns pieces into one concatenation.

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// canConcatenate reports whether operands can leave their call to be the terms of a sum.
func canConcatenate(fn *facts.Func, pieces []piece) bool {
	var bare facts.Effect // of the operands so far that will not be in a call, and so may be evaluated last
	for _, p := range pieces {
		if p.operand == nil {
			continue
		}
		effects := fn.Effects(p.operand)
		overtakes := !p.isBareString() && bare.Races(effects)
		stmt := facts.Enclosing[ast.Stmt](fn.Package, p.operand)
		mayBeOverwritten := p.form == formBytes && !pureAfter(fn, p.operand, stmt)
		if !fn.Settled(p.operand) || overtakes || mayBeOverwritten {
			return false
		}
		if !p.usesStrconv() {
			bare |= effects
		}
	}
	return true
}

// needsClone reports whether it could show that e, which is a copy, became the sum of pieces.
func needsClone(fn *facts.Func, e ast.Expr, pieces []piece) bool {
	return sharesOperand(fn, pieces) && mayBeKept(fn, e)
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
