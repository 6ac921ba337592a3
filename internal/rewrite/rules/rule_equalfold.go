package rules

// equal-fold compares without making a copy in another case:
//
//	strings.ToLower(s) == "get"                      also ToUpper and !=
//	strings.ToLower(a) == strings.ToLower(b)
//	string(bytes.ToLower(b)) == "get"
//	bytes.Equal(bytes.ToLower(b), []byte("get"))
//
// It calls EqualFold where that agrees on every input, and otherwise a function
// that handles ASCII itself and leaves the rest to the old code.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var equalFold = newRule("equal-fold", "compare without changing the case first", findCaseComparisons,
	mayLose("on long text that is not ASCII").except("where a converted string is compared once"))

const (
	equalInCase = `// $name reports whether $pkg.To$Case(s) is want, with no copy of ASCII text.
func $name(s$text, want string) bool {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= $utf8.RuneSelf {
			return $converted == want
		}
		if $letter {
			c $shift 'a' - 'A'
		}
		if i == len(want) || c != want[i] {
			return false
		}
	}
	return len(s) == len(want)
}`
	bothInCase = `// $name reports whether a and b are equal after strings.To$Case, with no copy of ASCII text.
func $name(a, b string) bool {
	for i := 0; i < len(a) && i < len(b); i++ {
		x, y := a[i], b[i]
		if x|y >= $utf8.RuneSelf {
			return $strings.To$Case(a[i:]) == $strings.To$Case(b[i:])
		}
		if lower := x | 0x20; x != y && (lower != y|0x20 || lower < 'a' || lower > 'z') {
			return false
		}
	}
	return len(a) == len(b)
}`
)

// A caseComparison compares the result of ToLower or ToUpper with something.
type caseComparison struct {
	whole    ast.Expr
	negated  bool
	call     *ast.CallExpr
	pkg      string        // "strings" or "bytes"
	caseName string        // "Lower" or "Upper"
	constant ast.Expr      // what it is compared with, or nil
	second   *ast.CallExpr // the same function of another string, or nil
}

func findCaseComparisons(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "strings.ToLower", "strings.ToUpper", "bytes.ToLower", "bytes.ToUpper") == nil {
			continue
		}
		uses, declaration := standIns(fn, call)
		var comparisons []caseComparison
		for _, use := range uses {
			if comparison, ok := asCaseComparison(fn, call, use); ok {
				comparisons = append(comparisons, comparison)
			}
		}
		switch {
		case len(comparisons) < len(uses) || comparisons[0].isOwnHelper(fn):
		case !comparisons[0].keepsOrder(fn):
			b.refuse(comparisons[0].whole, becauseOrder)
		case declaration == nil:
			b.add(comparisons[0].whole, func(c *change) { comparisons[0].rewrite(c.winsIf(true)) })
		default:
			b.add(call, func(c *change) {
				c.winsIf(len(comparisons) == 1) // each may convert the text anew
				c.cutInto(declaration, fn.Statement(uses[0]))
				for _, comparison := range comparisons {
					comparison.rewrite(c)
				}
			})
		}
	}
	return b.findings("do %s with no copy in another case", "comparison")
}

func asCaseComparison(fn *facts.Func, call *ast.CallExpr, use ast.Expr) (cc caseComparison, ok bool) {
	cc.call = call
	cc.pkg, cc.caseName, _ = strings.Cut(fn.Callee(call), ".To")
	if outer, ok := fn.Parent(use).(*ast.CallExpr); ok && cc.pkg == "bytes" {
		if fn.Call(outer, "bytes.Equal") != nil {
			return cc.withBytesEqual(fn, outer)
		}
		if fn.Converted(outer) != nil && types.Identical(fn.Info.TypeOf(outer), types.Typ[types.String]) {
			use = outer
		}
	}
	test, ok := fn.Parent(use).(*ast.BinaryExpr)
	if !ok || !isEquality(test.Op) || !givesPlainBool(fn, test) {
		return cc, false
	}
	cc.whole, cc.negated = test, test.Op == token.NEQ
	other := otherOperand(test, use)
	if fn.IsConstant(other) {
		cc.constant = other
	} else if use == call && other == test.Y && cc.pkg == "strings" {
		cc.second = fn.Call(other, fn.Callee(call))
	}
	return cc, cc.constant != nil || cc.second != nil
}

func (cc caseComparison) withBytesEqual(fn *facts.Func, equal *ast.CallExpr) (caseComparison, bool) {
	for _, arg := range equal.Args {
		if text := textOf(fn, arg); fn.IsConstant(text) && hasType(fn, text, "string") {
			cc.whole, cc.constant = equal, text
		}
	}
	return cc, cc.constant != nil && !isWholeStatement(fn, equal)
}

// keepsOrder reports whether the first operand can wait until the second has been evaluated.
func (cc caseComparison) keepsOrder(fn *facts.Func) bool {
	if cc.second == nil {
		return true
	}
	a, b := cc.call.Args[0], cc.second.Args[0]
	return fn.Pure(b) && !fn.Effects(a).Races(fn.Effects(b))
}

func (cc caseComparison) isOwnHelper(fn *facts.Func) bool {
	return cc.second != nil && isHelper(fn, cc.template())
}

// foldAgrees reports whether EqualFold gives the same answer on every input. Outside
// ASCII, İ lowers to i and ı uppers to I without folding so; ſ folds to s without
// lowering so, and the Kelvin sign folds to K without uppering so.
func (cc caseComparison) foldAgrees(fn *facts.Func) bool {
	want, ok := fn.String(cc.constant)
	inCase, troubled := strings.ToLower(want), "is"
	if cc.caseName == "Upper" {
		inCase, troubled = strings.ToUpper(want), "IK"
	}
	return ok && isASCII(want) && inCase == want && !strings.ContainsAny(want, troubled) && fn.Portable(cc.constant)
}

func (cc caseComparison) template() string {
	converted := "$" + cc.pkg + ".To" + cc.caseName + "(s)"
	lower, onBytes := cc.caseName == "Lower", cc.pkg == "bytes"
	return strings.NewReplacer(
		"$pkg", cc.pkg, "$Case", cc.caseName, "$text", choice(onBytes, " []byte", ""),
		"$converted", choice(onBytes, "string("+converted+")", converted),
		"$letter", choice(lower, "'A' <= c && c <= 'Z'", "'a' <= c && c <= 'z'"), "$shift", choice(lower, "+=", "-="),
	).Replace(choice(cc.second != nil, bothInCase, equalInCase))
}

func (cc caseComparison) rewrite(c *change) {
	var function, other string
	switch {
	case cc.second != nil:
		function = c.helper(cc.template(), "sameIn"+cc.caseName, "equalIn"+cc.caseName+"Case")
		other = c.text(cc.second.Args[0])
	case !cc.foldAgrees(c.fn):
		name := camel(cc.caseName, choice(cc.pkg == "bytes", "bytesEqual", "equals"))
		function, other = c.helper(cc.template(), name, camel("is", cc.caseName, "of")), c.text(cc.constant)
	case cc.pkg == "bytes":
		function, other = c.pkg("bytes")+".EqualFold", "[]byte("+c.text(cc.constant)+")"
	default:
		function, other = c.pkg("strings")+".EqualFold", c.text(cc.constant)
	}
	call := fmt.Sprintf("%s(%s, %s)", function, c.text(cc.call.Args[0]), other)
	c.replace(cc.whole, choice(cc.negated, "!", "")+call)
}
