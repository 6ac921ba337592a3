package rules

// inline-compare tests for a signature without the call of the runtime's memequal:
//
//	bytes.Equal(b, []byte("GIF8"))          string(b) == "GIF8"
//	bytes.HasPrefix(b, []byte{0x1F, 0x8B})  hasPrefix(b, "\x1F\x8B")       also HasSuffix
//	for _, sig := range sigs {
//		if bytes.HasPrefix(b, sig) {        startsWith(b, sig)             also Equal, HasSuffix and strings
//
// The compiler compares a short constant string in registers, but not constant bytes. Any other
// signature mostly differs in its first byte. Each test saves little, so a file's are one site.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var inlineCompare = newRule("inline-compare", "test for a signature without a call", findSignatureTests,
	winsAtAnySize())

// A comparer is a function that is small enough to be inlined.
type comparer struct {
	names    []string
	template string
}

// constantComparers take a constant string where the library function takes bytes.
var constantComparers = map[string]comparer{
	"bytes.HasPrefix": {[]string{"hasPrefix", "hasStringPrefix"}, `// $name is bytes.HasPrefix for a constant, which the compiler then compares without a call.
func $name(b []byte, prefix string) bool {
	n := len(prefix)
	return n == 0 || len(b) >= n && b[0] == prefix[0] && string(b[:n]) == prefix
}`},
	"bytes.HasSuffix": {[]string{"hasSuffix", "hasStringSuffix"}, `// $name is bytes.HasSuffix for a constant, which the compiler then compares without a call.
func $name(b []byte, suffix string) bool {
	n := len(suffix)
	return n == 0 || len(b) >= n && b[len(b)-1] == suffix[n-1] && string(b[len(b)-n:]) == suffix
}`},
}

// guardedComparers take the operands of the library function.
var guardedComparers = map[string]comparer{
	"bytes.Equal": {[]string{"sameBytes", "equalBytes"}, `// $name is bytes.Equal, but needs no call if the first bytes differ.
func $name(a, b []byte) bool {
	return len(a) == len(b) && (len(a) == 0 || a[0] == b[0] && string(a) == string(b))
}`},
	"bytes.HasPrefix": {[]string{"startsWith", "startsWithBytes"}, `// $name is bytes.HasPrefix, but needs no call if the first bytes differ.
func $name(b, prefix []byte) bool {
	n := len(prefix)
	return n == 0 || len(b) >= n && b[0] == prefix[0] && string(b[:n]) == string(prefix)
}`},
	"bytes.HasSuffix": {[]string{"endsWith", "endsWithBytes"}, `// $name is bytes.HasSuffix, but needs no call if the last bytes differ.
func $name(b, suffix []byte) bool {
	n := len(suffix)
	return n == 0 || len(b) >= n && b[len(b)-1] == suffix[n-1] && string(b[len(b)-n:]) == string(suffix)
}`},
	"strings.HasPrefix": {[]string{"textStartsWith"}, `// $name is strings.HasPrefix, but needs no call if the first bytes differ.
func $name(s, prefix string) bool {
	n := len(prefix)
	return n == 0 || len(s) >= n && s[0] == prefix[0] && s[:n] == prefix
}`},
	"strings.HasSuffix": {[]string{"textEndsWith"}, `// $name is strings.HasSuffix, but needs no call if the last bytes differ.
func $name(s, suffix string) bool {
	n := len(suffix)
	return n == 0 || len(s) >= n && s[len(s)-1] == suffix[n-1] && s[len(s)-n:] == suffix
}`},
}

// A signatureTest compares some input with a signature.
type signatureTest struct {
	fn       *facts.Func
	call     *ast.CallExpr
	input    ast.Expr
	constant string // the signature as a constant string, or "" if it is not one
}

// findSignatureTests gives a file's site to the first function that has a test.
func findSignatureTests(fn *facts.Func) []finding {
	own := signatureTests(fn)
	if len(own) == 0 {
		return nil
	}
	var all []signatureTest
	for _, other := range fn.Funcs {
		if other.File == fn.File {
			all = append(all, signatureTests(other)...)
		}
		if len(all) > 0 && all[0].fn != fn {
			return nil
		}
	}
	c := newChange(fn)
	var costly []ast.Node
	for _, test := range all {
		costly = append(costly, test.call)
		c.avoidLocalsOf(test.fn)
	}
	for _, test := range slices.Backward(all) { // inner ones first
		test.rewrite(c)
	}
	what := choice(len(all) == 1, abridged(fn.File.Text(own[0].call)), count(len(all), "signature"))
	return []finding{offer("", costly, c.titled("test %s without a call", what))}
}

func signatureTests(fn *facts.Func) (tests []signatureTest) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		test, ok := asSignatureTest(fn, call)
		if ok && !protectedFrom("inline-compare", fn.File).hasLine(fn.File.Line(call.Pos())) {
			tests = append(tests, test)
		}
	}
	return tests
}

func asSignatureTest(fn *facts.Func, call *ast.CallExpr) (test signatureTest, ok bool) {
	callee := fn.Callee(call)
	if _, known := guardedComparers[callee]; !known || fn.Spreads(call) || isWholeStatement(fn, call) {
		return test, false
	}
	input, signature := call.Args[0], call.Args[1]
	if callee == "bytes.Equal" && constantBytes(fn, input) != "" {
		input, signature = signature, input
	}
	if textOf(fn, input) != input || fn.IsNil(input) {
		return test, false // drop-conversion does better
	}
	if fn.Callee(ast.Unparen(signature)) == "append" {
		return test, false // compare-parts does better
	}
	test = signatureTest{fn, call, input, constantBytes(fn, signature)}
	if callee == "bytes.Equal" && !isWholeCondition(fn, call) {
		test.constant = ""
	}
	isSearch := isSearchTest(fn, call) && !fn.IsConstant(signature)
	_, expectsMatch := fn.Parent(call).(*ast.UnaryExpr) // a look at the first byte would then save nothing
	return test, test.constant != "" || isSearch || isNamedSignature(fn, signature) && !expectsMatch
}

// constantBytes returns the source of a constant string with the bytes of e, or "".
func constantBytes(fn *facts.Func, e ast.Expr) string {
	if text := textOf(fn, e); text != e {
		return choice(fn.IsConstant(text) && hasType(fn, text, "string") && fn.PortableType(text), fn.File.Text(text), "")
	}
	literal, ok := ast.Unparen(e).(*ast.CompositeLit)
	if !ok || len(literal.Elts) == 0 || !isSliceOf(fn.Info.TypeOf(e), types.Byte) {
		return ""
	}
	var code strings.Builder
	for _, element := range literal.Elts {
		written, ok := element.(*ast.BasicLit)
		value, _ := fn.Int(element)
		switch {
		case !ok:
			return ""
		case written.Kind == token.CHAR:
			quoted := fmt.Sprintf("%+q", []byte{byte(value)})
			code.WriteString(quoted[1 : len(quoted)-1])
		default:
			fmt.Fprintf(&code, `\x%02X`, value)
		}
	}
	return `"` + code.String() + `"`
}

// isWholeCondition reports whether only !, && and || stand between e and a statement that
// evaluates nothing else. It then makes no difference to the order whether e is a call.
func isWholeCondition(fn *facts.Func, e ast.Expr) bool {
	switch parent := fn.Parent(e).(type) {
	case *ast.UnaryExpr:
		return isWholeCondition(fn, parent)
	case *ast.BinaryExpr:
		return facts.IsLogical(parent.Op) && isWholeCondition(fn, parent)
	case *ast.IfStmt, *ast.ForStmt:
		return true
	case *ast.CaseClause:
		stmt, ok := fn.Parent(fn.Parent(parent)).(*ast.SwitchStmt)
		return ok && stmt.Tag == nil
	case *ast.ReturnStmt:
		return len(parent.Results) == 1
	case *ast.AssignStmt:
		return len(parent.Lhs) == 1 && fn.Var(parent.Lhs[0]) != nil
	}
	return false
}

// isSearchTest matches a test whose success ends a loop over candidates, so that most fail.
func isSearchTest(fn *facts.Func, call *ast.CallExpr) bool {
	loop := fn.Loop(call)
	var condition ast.Node = call
	for {
		outer, ok := fn.Parent(condition).(*ast.BinaryExpr)
		if !ok || !facts.IsLogical(outer.Op) {
			break
		}
		condition = outer
	}
	test, ok := fn.Parent(condition).(*ast.IfStmt)
	if !ok || loop == nil || !leaves(fn, test.Body) {
		return false
	}
	last, _ := test.Body.List[len(test.Body.List)-1].(*ast.BranchStmt)
	goesOn := last != nil && last.Tok == token.CONTINUE
	return !goesOn && fn.Derives(call, loop)
}

// isNamedSignature matches a variable that is declared with constant bytes.
func isNamedSignature(fn *facts.Func, e ast.Expr) bool {
	v := fn.Var(e)
	if v == nil || !isSlice(fn, e) || fn.Declarer(v) == nil {
		return false
	}
	value := fn.Resolve(e)
	if spec, ok := fn.Parent(fn.Declarer(v)).(*ast.ValueSpec); ok && len(spec.Values) == 1 {
		value = spec.Values[0]
	}
	literal, ok := value.(*ast.CompositeLit)
	return ok && every(literal.Elts, fn.IsConstant) || fn.IsConstant(textOf(fn, value))
}

func (t signatureTest) rewrite(site *change) {
	c, callee := site.at(t.call), t.fn.Callee(t.call)
	switch {
	case t.constant == "":
		c.replace(t.call.Fun, guardedComparers[callee].declare(site))
	case callee != "bytes.Equal":
		c.replace(t.call, fmt.Sprintf("%s(%s, %s)", constantComparers[callee].declare(site), c.text(t.input), t.constant))
	default:
		var whole ast.Expr = t.call
		op := token.EQL
		if not, ok := t.fn.Parent(t.call).(*ast.UnaryExpr); ok {
			whole, op = not, token.NEQ
		}
		c.replaceWithOperation(whole, op, fmt.Sprintf("string(%s) %s %s", c.text(t.input), op, t.constant))
	}
}

func (f comparer) declare(c *change) string { return c.helper(f.template, f.names...) }

// avoidLocalsOf keeps the change from choosing a name that fn hides.
func (c *change) avoidLocalsOf(fn *facts.Func) {
	for id := range facts.All[*ast.Ident](fn.Decl) {
		if _, isTypeSwitch := fn.Parent(fn.Parent(id)).(*ast.TypeSwitchStmt); isTypeSwitch || facts.IsLocal(fn.Info.Defs[id]) {
			c.names[id.Name] = true
		}
	}
}
