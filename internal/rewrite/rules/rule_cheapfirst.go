package rules

// cheap-first makes a test that costs next to nothing before a costly pure one:
//
//	strings.Contains(s, t) && depth > 0    depth > 0 && strings.Contains(s, t)
//
// The same goes for ||.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var cheapFirst = newRule("cheap-first", "make the cheap test before the costly one", findCostlyFirstTests, winsAtAnySize())

func findCostlyFirstTests(fn *facts.Func) (found []finding) {
	for chain := range facts.All[*ast.BinaryExpr](fn.Body) {
		outer, _ := fn.Parent(chain).(*ast.BinaryExpr)
		if !facts.IsLogical(chain.Op) || outer != nil && outer.Op == chain.Op && outer.X == chain {
			continue
		}
		tests := testsOf(chain, chain.Op)
		if from, to := overtaking(fn, tests); from > to && !explainsItsTests(fn, chain) {
			found = append(found, offer(abridged(fn.File.Text(tests[to])), nodesOf(tests[to:from]), moveTestAhead(fn, tests[to:from+1])))
		}
	}
	return found
}

func testsOf(e ast.Expr, op token.Token) []ast.Expr {
	if chain, ok := e.(*ast.BinaryExpr); ok && chain.Op == op {
		return append(testsOf(chain.X, op), chain.Y)
	}
	return []ast.Expr{e}
}

// overtaking returns the index of the first cheap test that follows costly ones, and of the first of those.
func overtaking(fn *facts.Func, tests []ast.Expr) (from, to int) {
	for from = 1; from < len(tests); from++ {
		if !isFreeTest(fn, tests[from]) {
			continue
		}
		for to = from; to > 0 && fn.Pure(tests[to-1]) && fn.Costly(tests[to-1]); {
			to--
		}
		if to < from {
			return from, to
		}
	}
	return 0, 0
}

// isFreeTest reports whether a test costs little, and needs no other to have passed.
func isFreeTest(fn *facts.Func, test ast.Expr) bool {
	comparesMuch := facts.Any(test, func(e *ast.BinaryExpr) bool {
		isSmall := fn.IsBasic(e.X, types.IsNumeric|types.IsBoolean)
		return !isSmall && !fn.IsConstant(e.X) && !fn.IsConstant(e.Y) && !fn.IsNil(e.Y)
	})
	return isCheap(fn, test) && !fn.IsConstant(test) && !comparesMuch && !fn.Costly(test) &&
		fn.SelfContained(test) && fn.Speculable(test, fn.Statement(test))
}

func explainsItsTests(fn *facts.Func, n ast.Node) bool {
	return slices.ContainsFunc(fn.File.Syntax.Comments, func(group *ast.CommentGroup) bool {
		return facts.Contains(n, group) || fn.File.Line(n.Pos()) != fn.File.Line(n.End()) && fn.File.Line(group.Pos()) == fn.File.Line(n.End())
	})
}

// moveTestAhead puts the last of the tests first.
func moveTestAhead(fn *facts.Func, tests []ast.Expr) *change {
	c, last := newChange(fn), len(tests)-1
	for i, test := range tests {
		c.replace(test, fn.File.Text(tests[(i+last)%len(tests)]))
	}
	return c.assumingNoPanic(tests[:last]...).titled("test %s first", abridged(fn.File.Text(tests[last])))
}
