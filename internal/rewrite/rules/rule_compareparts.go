package rules

// compare-parts compares with the parts of a concatenation, and does not build it:
//
//	s == a + b                                      equalsParts(s, a, b)
//	strings.HasPrefix(s, a+"/")                     hasPrefixParts(s, a, "/")
//	bytes.Equal(raw, append([]byte("ftyp"), b...))  bytesEqualParts(raw, []byte("ftyp"), b)
//
// The sum may be what a helper of one line returns.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var compareParts = newRule("compare-parts", "compare with the parts without joining them", findComparedJoins, winsAtAnySize())

// In these, $text stands for string or []byte, and $lib for the package that goes with it.
const (
	equalsPartsTemplate = `// $name reports whether s is the parts, one after another.
func $name(s $text, parts ...$text) bool {
	for _, part := range parts {
		if !$lib.HasPrefix(s, part) {
			return false
		}
		s = s[len(part):]
	}
	return len(s) == 0
}`
	hasPrefixPartsTemplate = `// $name reports whether s starts with the parts, one after another.
func $name(s $text, parts ...$text) bool {
	for _, part := range parts {
		if !$lib.HasPrefix(s, part) {
			return false
		}
		s = s[len(part):]
	}
	return true
}`
	hasSuffixPartsTemplate = `// $name reports whether s ends with the parts, one after another.
func $name(s $text, parts ...$text) bool {
	for i := len(parts) - 1; i >= 0; i-- {
		if !$lib.HasSuffix(s, parts[i]) {
			return false
		}
		s = s[:len(s)-len(parts[i])]
	}
	return true
}`
)

// A joinTest compares some text with a concatenation.
type joinTest struct {
	whole    ast.Expr
	callee   string // "strings.HasPrefix"; == counts as "strings.Equal"
	text     ast.Expr
	parts    []ast.Expr
	returned []string // in place of parts, where a helper joins them
	negated  bool
}

func findComparedJoins(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for e := range facts.All[ast.Expr](fn.Body) {
		switch test, ok := joinTestOf(fn, e); {
		case !ok:
		case !test.keepsOrder(fn):
			b.refuse(e, becauseOrder)
		default:
			b.add(e, test.rewrite)
		}
	}
	return b.findings("compare part by part in %s", "test")
}

func joinTestOf(fn *facts.Func, e ast.Expr) (test joinTest, ok bool) {
	test.whole = e
	var joined ast.Expr
	switch e := e.(type) {
	case *ast.BinaryExpr:
		if !isEquality(e.Op) || !givesPlainBool(fn, e) || !hasType(fn, e.X, "string") || !hasType(fn, e.Y, "string") {
			return test, false
		}
		test.callee, test.negated, test.text, joined = "strings.Equal", e.Op == token.NEQ, e.X, e.Y
	case *ast.CallExpr:
		if fn.Call(e, "strings.HasPrefix", "strings.HasSuffix", "bytes.Equal", "bytes.HasPrefix", "bytes.HasSuffix") == nil ||
			isWholeStatement(fn, e) {
			return test, false
		}
		test.callee, test.text, joined = fn.Callee(e), e.Args[0], e.Args[1]
	default:
		return test, false
	}
	isJoined := len(joinedParts(fn, joined)) > 1 || returnedTerms(fn, joined) != nil
	if strings.HasSuffix(test.callee, ".Equal") && !isJoined {
		test.text, joined = joined, test.text
	}
	test.parts, test.returned = joinedParts(fn, joined), returnedTerms(fn, joined)
	return test, len(test.parts) > 1 || test.returned != nil
}

// joinedParts returns the terms of a sum of strings, or the operands of appends to new bytes.
func joinedParts(fn *facts.Func, e ast.Expr) []ast.Expr {
	if fn.IsBasic(e, types.IsString) {
		return summands(fn, e)
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || fn.Callee(call) != "append" || !call.Ellipsis.IsValid() {
		return []ast.Expr{e}
	}
	if !fn.HoldsBytes(call.Args[1]) && !fn.IsBasic(call.Args[1], types.IsString) {
		return []ast.Expr{e} // a type parameter, which may be either
	}
	// An append to any other slice may write to memory that someone sees.
	start := joinedParts(fn, call.Args[0])
	_, isListed := ast.Unparen(call.Args[0]).(*ast.CompositeLit)
	if len(start) == 1 && !isListed && !fn.IsBasic(textOf(fn, call.Args[0]), types.IsString) {
		return []ast.Expr{e}
	}
	return append(start, call.Args[1])
}

// keepsOrder reports whether it makes no difference when each operand is evaluated.
func (t joinTest) keepsOrder(fn *facts.Func) bool {
	operands := append([]ast.Expr{t.text}, t.parts...)
	slices.SortFunc(operands, func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
	if i := slices.IndexFunc(operands, func(e ast.Expr) bool { return !fn.Pure(e) }); i >= 0 {
		// A call keeps its place among the statement's calls, and can be alone in that.
		call := operands[i]
		isUnmoved := func(e ast.Expr) bool { return e == call || fn.Harmless(e) && fn.Region(call).Keeps(e) }
		if !fn.IsBasic(call, types.IsString) || !fn.Ordered(call) || strings.HasPrefix(t.callee, "bytes.") {
			return false
		}
		return every(operands, isUnmoved) && every(operands, fn.Settled)
	}
	var panics facts.Effect
	for _, operand := range operands {
		if panics.Races(fn.Effects(operand)) {
			return false
		}
		panics |= fn.Effects(operand)
	}
	_, isCall := t.whole.(*ast.CallExpr)
	return isCall || fn.Settled(t.whole) && !racesEarlier(fn, t.whole, panics)
}

func (t joinTest) rewrite(c *change) {
	lib, function, _ := strings.Cut(t.callee, ".")
	template, name := equalsPartsTemplate, choice(lib == "bytes", "equalParts", "equalsParts")
	switch function {
	case "HasPrefix":
		template, name = hasPrefixPartsTemplate, "hasPrefixParts"
	case "HasSuffix":
		template, name = hasSuffixPartsTemplate, "hasSuffixParts"
	}
	operands := []string{c.text(ast.Unparen(t.text))}
	for _, part := range t.parts {
		isConverted := lib == "bytes" && c.fn.IsBasic(part, types.IsString)
		operands = append(operands, choice(isConverted, "[]byte("+c.text(part)+")", c.text(part)))
	}
	if t.returned != nil {
		operands = append(operands[:1], t.returned...)
	}
	template = strings.NewReplacer("$text", choice(lib == "bytes", "[]byte", "string"), "$lib", "$"+lib).Replace(template)
	helper := c.helper(template, choice(lib == "bytes", camel(lib, name), name))
	c.replace(t.whole, choice(t.negated, "!", "")+helper+"("+strings.Join(operands, ", ")+")")
}
