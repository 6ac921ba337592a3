package rules

// length-only measures a value without building it:
//
//	len(a + b)                    len(a) + len(b)
//	len(strings.Split(s, ","))    strings.Count(s, ",") + 1
//
// The value may be held in a variable that is only measured, and the sum may be what a helper returns.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var lengthOnly = newRule("length-only", "compute the length without building the value", findMeasuredValues,
	winsAtAnySize())

func findMeasuredValues(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for value := range facts.All[ast.Expr](fn.Body) {
		sum, isSum := value.(*ast.BinaryExpr)
		isSum = isSum && sum.Op == token.ADD && fn.IsBasic(sum, types.IsString) && !fn.IsConstant(sum)
		split := fn.Call(value, "strings.Split", "strings.SplitAfter", "bytes.Split", "bytes.SplitAfter")
		switch {
		case isMeasuredHelper(fn, value):
			b.add(value, func(c *change) {
				c.replaceMeasured(value, "len("+strings.Join(returnedTerms(fn, value), ") + len(")+")")
			})
		case !isSum && split != value, !onlyMeasured(fn, value):
		case isSum && !measurableApart(fn, sum):
			b.refuse(value, becauseOrder)
		case isSum:
			b.add(value, func(c *change) { c.replaceMeasured(value, sumOfLengths(c, sum)) })
		case !fn.NeverEmpty(textOf(fn, split.Args[1])):
			b.refuse(value, "the separator may be empty")
		default:
			b.add(value, func(c *change) { countParts(c, split) })
		}
	}
	return b.findings("measure %s without building it", "value")
}

func isMeasuredHelper(fn *facts.Func, value ast.Expr) bool {
	_, isCall := value.(*ast.CallExpr)
	return isCall && fn.IsBasic(value, types.IsString) && onlyMeasured(fn, value) && returnedTerms(fn, value) != nil
}

func onlyMeasured(fn *facts.Func, value ast.Expr) bool {
	isMeasured := func(e ast.Expr) bool { return lengthTaken(fn, e) != nil }
	if isMeasured(value) {
		return true
	}
	v, _ := keeperOf(fn, value)
	return v != nil && every(mentions(fn, v), isMeasured)
}

// measurableApart reports whether the order in which the operands are evaluated makes no difference.
func measurableApart(fn *facts.Func, sum ast.Expr) bool {
	return !raceToPanic(fn, summands(fn, sum)...) && fn.Pure(sum) && fn.Settled(sum)
}

func sumOfLengths(c *change, sum ast.Expr) string {
	var lengths []string
	for _, operand := range summands(c.fn, sum) {
		lengths = append(lengths, "len("+c.text(operand)+")")
	}
	return strings.Join(lengths, " + ")
}

func countParts(c *change, split *ast.CallExpr) {
	pkg, _, _ := strings.Cut(c.fn.Callee(split), ".")
	separators := fmt.Sprintf("%s.Count(%s, %s)", c.pkg(pkg), c.text(split.Args[0]), c.text(split.Args[1]))
	if length := lengthTaken(c.fn, split); length != nil {
		less, ok := c.fn.Parent(length).(*ast.BinaryExpr)
		if ok && less.Op == token.SUB && c.fn.File.Text(less.Y) == "1" {
			c.replace(less, separators)
			return
		}
	}
	c.replaceMeasured(split, separators+" + 1")
}

// replaceMeasured puts a sum in place of the length of value.
func (c *change) replaceMeasured(value ast.Expr, sum string) {
	if length := lengthTaken(c.fn, value); length != nil {
		c.replaceWithOperation(length, token.ADD, sum)
		return
	}
	v, def := keeperOf(c.fn, value)
	name := c.local(camel(v.Name(), choice(c.fn.IsBasic(value, types.IsString), "len", "count")))
	c.replace(def.Name, name)
	c.replace(value, sum)
	for _, use := range c.fn.Uses(v) {
		c.replace(lengthTaken(c.fn, use), name)
	}
}
