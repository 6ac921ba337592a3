package rules

// guard-call puts a cheap test before a library call that is dear even when it has little to do.
// A function with the test in it takes the call's place, and ends in that call:
//
//	strconv.Quote(s)           for text that needs no escape
//	reflect.DeepEqual(a, b)    for strings and numbers
//	strconv.Atoi(s)            for text that cannot parse, if the error is only compared with nil
//
// Calls that start with such a test of their own, as errors.Is, unicode.Is and strings.ToLower
// do, are left alone.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var guardCall = newRule("guard-call", "test for the common case before a library call", findGuardableCalls,
	winsAtAnySize())

func findGuardableCalls(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		guard := wrapperFor(fn.Callee(call))
		if guard == nil || fn.Spreads(call) || isWholeStatement(fn, call) {
			continue
		}
		if c := guard(fn, call); c != nil {
			found = append(found, offer(fn.File.Text(call), []ast.Node{call}, c))
		}
	}
	return found
}

// A callGuard returns the change that guards a call, or nil.
type callGuard func(fn *facts.Func, call *ast.CallExpr) *change

const (
	quotePlain = `// $name is strconv.Quote, with a shortcut for text that needs no escape.
func $name(s string) string {
	for i := 0; i < len(s); i++ {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return $strconv.Quote(s)
		}
	}
	return "\"" + s + "\""
}`
	formatWhole = `// $name is strconv.FormatFloat(f, 'f', -1, 64), with a shortcut for whole numbers.
// Zero may have a sign, and a large number may be rounded.
func $name(f float64) string {
	if f != 0 && -1e15 < f && f < 1e15 && f == float64(int64(f)) {
		return $strconv.FormatInt(int64(f), 10)
	}
	return $strconv.FormatFloat(f, 'f', -1, 64)
}`
	equalBasic = `// $name is reflect.DeepEqual, with a shortcut for the commonest basic types.
func $name(a, b interface{}) bool {
	switch a.(type) {
	case string, bool, int, int64, float64:
		return a == b
	}
	return $reflect.DeepEqual(a, b)
}`
)

// A callWrapper is a function with a guard, and the calls that it may replace.
type callWrapper struct {
	template string
	name     string
	gain     string // reads on from the call in a title
	fits     func(*facts.Func, *ast.CallExpr) bool
}

// wrapperFor returns nil for a function that has none.
func wrapperFor(callee string) callGuard {
	// Digits, signs and the point are at most '9'. After an underscore ParseInt goes on, and
	// may return its largest value with the error.
	const noNumber, noInteger = `s == "" || s[0] > '9'`, `s == "" || base <= 10 && s[0] > '9' && s[0] != '_'`
	const sized = "s string, base, bitSize int"
	switch callee {
	case "strconv.Quote":
		return callWrapper{quotePlain, "quoteText", "for text that needs no escape", takesVariable}.guard
	case "strconv.FormatFloat":
		return guardWholeFloat
	case "reflect.DeepEqual":
		return callWrapper{equalBasic, "deepEqual", "for strings and numbers", comparesInterfaces}.guard
	case "strconv.Atoi":
		return parseWrapper(callee, "s string", "int", "0", noNumber).guard
	case "strconv.ParseInt":
		return parseWrapper(callee, sized, "int64", "0", noInteger).guard
	case "strconv.ParseUint":
		return parseWrapper(callee, sized, "uint64", "0", noInteger).guard
	case "strconv.ParseFloat":
		return parseWrapper(callee, "s string, bitSize int", "float64", "0", noNumber+` && $strings.IndexByte("iInN", s[0]) < 0`).guard
	case "strconv.ParseBool":
		return parseWrapper(callee, "s string", "bool", "false", `s == "" || $strings.IndexByte("01fFtT", s[0]) < 0`).guard
	case "time.ParseDuration":
		return parseWrapper(callee, "s string", "$time.Duration", "0", noNumber).guard
	case "time.Parse":
		return parseWrapper(callee, "layout, s string", "$time.Time", "$time.Time{}", `(`+noNumber+`) && $strings.HasPrefix(layout, "2006")`).guard
	}
	return nil
}

func (w callWrapper) guard(fn *facts.Func, call *ast.CallExpr) *change {
	// Other rules may have changed the wrapper, so it is known by its name.
	if strings.HasPrefix(fn.Name, w.name) || !w.fits(fn, call) {
		return nil
	}
	c := newChange(fn)
	c.replace(call.Fun, c.helper(strings.ReplaceAll(w.template, "interface{}", emptyInterface(fn)), w.name))
	return c.titled("skip %s %s", abridged(fn.File.Text(call)), w.gain)
}

// guardWholeFloat also drops the options, which its wrapper fixes.
func guardWholeFloat(fn *facts.Func, call *ast.CallExpr) *change {
	c := callWrapper{formatWhole, "formatNumber", "for a whole number", formatsShortestDecimal}.guard(fn, call)
	if c != nil {
		c.replaceSpan(call.Args[0].End(), call.End(), ")")
	}
	return c
}

func formatsShortestDecimal(fn *facts.Func, call *ast.CallExpr) bool {
	options := call.Args[1:]
	areLiterals := !slices.ContainsFunc(options, func(e ast.Expr) bool { return facts.Has[*ast.Ident](e) }) // so no import goes
	return areLiterals && fn.IsInt(options[0], 'f') && fn.IsInt(options[1], -1) && fn.IsInt(options[2], 64) && takesVariable(fn, call)
}

func takesVariable(fn *facts.Func, call *ast.CallExpr) bool {
	return !fn.IsConstant(call.Args[0]) && !wordsFailure(fn, call)
}

func comparesInterfaces(fn *facts.Func, call *ast.CallExpr) bool {
	return holdsAnyValue(fn, call.Args[0])
}

// parseWrapper makes the wrapper of a function that allocates an error for text that it cannot parse.
// Where the condition holds, the function returns zero and an error.
func parseWrapper(callee, params, result, zero, condition string) callWrapper {
	const template = `// $name is %s for callers that only compare the error with nil.
// It builds none for text that is wrong from its first byte.
func $name(%s) (%s, error) {
	if %s {
		return %s, $strconv.ErrSyntax
	}
	return $%[1]s(%[6]s)
}`
	var args []string
	for param := range strings.SplitSeq(params, ", ") {
		args = append(args, strings.Fields(param)[0])
	}
	_, function, _ := strings.Cut(callee, ".")
	return callWrapper{
		template: fmt.Sprintf(template, callee, params, result, condition, zero, strings.Join(args, ", ")),
		name:     camel("try", function) + choice(callee == "time.Parse", "Time", ""),
		gain:     "and its error for text that cannot parse",
		fits:     onlyTriesToParse,
	}
}

// onlyTriesToParse reports whether the call's error is only compared with nil, by code that
// seems to expect a failure. Where that is rare the guard could only lose.
func onlyTriesToParse(fn *facts.Func, call *ast.CallExpr) bool {
	assign := pairAssignment(fn, call)
	if assign == nil || every(call.Args, fn.IsConstant) || !mayBeRejectedAtOnce(fn, call) || fallsBackOnBig(fn) {
		return false
	}
	err := fn.Local(assign.err)
	if err == nil || err.Kind() == types.ResultVar || fn.Captured(err) || !fn.Private(err, call) {
		return false
	}
	var tests []*ast.BinaryExpr
	for _, use := range fn.Uses(err) {
		_, isAssigned := fn.Parent(use).(*ast.AssignStmt)
		if isAssigned && fn.Access(use) == facts.Write || !fn.MayRunBefore(call, use, err) {
			continue
		}
		test, ok := fn.Parent(use).(*ast.BinaryExpr)
		if !ok || !fn.IsNil(test.Y) {
			return false
		}
		tests = append(tests, test)
	}
	return slices.ContainsFunc(tests, func(test *ast.BinaryExpr) bool { return expectsFailure(fn, test) })
}

// mayBeRejectedAtOnce leaves out the constant bases and layouts for which a guard does nothing.
func mayBeRejectedAtOnce(fn *facts.Func, call *ast.CallExpr) bool {
	switch fn.Callee(call) {
	case "strconv.ParseInt", "strconv.ParseUint":
		base, _ := fn.Int(call.Args[1])
		return base <= 10
	case "time.Parse":
		layout, isConstant := fn.String(call.Args[0])
		return !isConstant || strings.HasPrefix(layout, "2006")
	}
	return true
}

// fallsBackOnBig reports whether the failure that the function expects is a number's size,
// as in the helper of small-bigint.
func fallsBackOnBig(fn *facts.Func) bool {
	return facts.Any(fn.Body, func(call *ast.CallExpr) bool { return fn.Callee(call) == "(*math/big.Int).SetString" })
}

// expectsFailure matches "err == nil", and "err != nil" before a branch that reports nothing.
func expectsFailure(fn *facts.Func, test *ast.BinaryExpr) bool {
	branch, ok := fn.Statement(test).(*ast.IfStmt)
	if test.Op == token.EQL || !ok {
		return true
	}
	return !facts.Any(branch.Body, func(e ast.Expr) bool {
		t := fn.Info.TypeOf(e)
		return fn.Ordered(e) || t != nil && t.String() == "error"
	})
}
