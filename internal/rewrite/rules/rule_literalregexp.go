package rules

// literal-regexp searches for plain text without the regexp engine:
//
//	regexp.MatchString(`^abc`, s)           to strings.HasPrefix, HasSuffix, Contains or ==
//	regexp.MustCompile(`abc$`).Match(b)     likewise, with package bytes
//	abcRE.MatchString(s)                    where abcRE is a fixed package-level variable
//
// A pattern that is not constant gets a check at run time:
//
//	regexp.MatchString(query, s)
//	regexp.MustCompile(query).MatchString(s)
//	re.MatchString(s)                       just after re is compiled for this one search
//	re.MatchString(s)                       in a loop, where the function compiles re
//
// A compilation that loop-regexp can cache is left to that rule first, as it
// speeds up every pattern. Its output then has the last shape.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var literalRegexp = newRule("literal-regexp", "search for plain text without a regexp", findLiteralRegexps,
	mayLose("on patterns that are not plain text").except("for a constant pattern"))

const isPlainText = `// $name reports whether a regexp pattern stands for its own text. U+FFFD also
// matches invalid UTF-8, and a huge pattern does not compile.
func $name(pattern string) bool {
	return len(pattern) < 1<<16 && $regexp.QuoteMeta(pattern) == pattern && ` +
	`!$strings.ContainsRune(pattern, $utf8.RuneError)
}`

// These take the method's name, the text's type, the plain search, and the name of isPlainText.
const (
	matchCompiled = `// $name is re.%[1]s, with a shortcut for a pattern that is plain text.
func $name(re *$regexp.Regexp, text %[2]s) bool {
	if pattern, whole := re.LiteralPrefix(); whole && pattern == re.String() {
		return %[3]s
	}
	return re.%[1]s(text)
}`
	matchPattern = `// $name is regexp.%[1]s, with a shortcut for a pattern that is plain text.
func $name(pattern string, text %[2]s) (bool, error) {
	if %[4]s(pattern) {
		return %[3]s, nil
	}
	return $regexp.%[1]s(pattern, text)
}`
	mustMatchPattern = `// $name reports whether text has a match of pattern, which must be valid.
func $name(pattern string, text %[2]s) bool {
	if %[4]s(pattern) {
		return %[3]s
	}
	return $regexp.MustCompile(pattern).%[1]s(text)
}`
)

// A search is a call that only asks whether a pattern matches.
type search struct {
	*ast.CallExpr
	method   string   // "Match" or "MatchString"
	receiver ast.Expr // nil for the functions of package regexp
	text     ast.Expr
}

func findLiteralRegexps(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		s, ok := asSearch(fn, call)
		if !ok {
			continue
		}
		if f, ok := s.rewrite(fn); ok {
			found = append(found, f)
		}
	}
	return found
}

func asSearch(fn *facts.Func, call *ast.CallExpr) (search, bool) {
	callees := []string{"regexp.Match", "regexp.MatchString", "(*regexp.Regexp).Match", "(*regexp.Regexp).MatchString"}
	if fn.Call(call, callees...) == nil {
		return search{}, false
	}
	sel := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	s := search{CallExpr: call, method: sel.Sel.Name, text: call.Args[len(call.Args)-1]}
	if len(call.Args) == 1 {
		s.receiver = ast.Unparen(sel.X)
	}
	return s, !isWholeStatement(fn, call) && !fn.IsConstant(s.text) && !fn.IsNil(s.text) && !isShortcut(fn)
}

// isShortcut reports whether the function tells plain patterns from others already.
func isShortcut(fn *facts.Func) bool {
	tests := func(call *ast.CallExpr) bool {
		comparison, ok := fn.Parent(call).(*ast.BinaryExpr)
		comparesQuoted := ok && comparison.Op == token.EQL && fn.Callee(call) == "regexp.QuoteMeta"
		return comparesQuoted || fn.Callee(call) == "(*regexp.Regexp).LiteralPrefix"
	}
	return facts.Any(fn.Body, func(call *ast.CallExpr) bool {
		decl := fn.Declaration(call)
		callsTest := decl != nil && len(call.Args) == 1 && facts.Any(decl, tests)
		return tests(call) || callsTest
	})
}

func (s search) rewrite(fn *facts.Func) (finding, bool) {
	source, direct := asCompilation(fn, s.CallExpr)
	if s.receiver != nil {
		source, direct = asCompilation(fn, s.receiver)
	}
	if !direct {
		return s.rewriteVariable(fn)
	}
	if source.dialect() != "" {
		return finding{}, false
	}
	if pattern, ok := source.constantPattern(fn); ok {
		return s.rewriteConstant(fn, pattern, func(c *change) {
			if comment := c.retire(source.pattern()); comment != "" {
				c.before(s.CallExpr, comment)
			}
		})
	}
	if canCache(fn, source) {
		return finding{}, false
	}
	c, template, name := newChange(fn), matchPattern, "match"
	if s.receiver != nil {
		// A bad pattern would now panic after the text is evaluated.
		if !fn.Harmless(s.text) {
			return finding{}, false
		}
		template, name = mustMatchPattern, "mustMatch"
	}
	return s.guarded(c, template, name, source.pattern(), c.helper(isPlainText, "isPlainText", "isPlainPattern")), true
}

// canCache reports whether loop-regexp has a rewrite for the compilation.
func canCache(fn *facts.Func, source compilation) bool {
	return recompiledInLoop(fn, source) && whyNotCache(fn, source) == ""
}

func (s search) rewriteVariable(fn *facts.Func) (finding, bool) {
	v := fn.Var(s.receiver)
	if v == nil {
		return finding{}, false
	}
	if !facts.IsLocal(v) {
		return s.rewriteGlobal(fn, v)
	}
	if source, ok := s.soleUseOf(fn, v); ok {
		return s.mergeWithCompilation(fn, source), true
	}
	dynamic := slices.ContainsFunc(compilations(fn), func(call compilation) bool {
		_, constant := call.constantPattern(fn)
		return !constant && !call.matches() && fn.Var(fn.Target(call.CallExpr)) == v
	})
	if !dynamic || fn.Loop(s.CallExpr) == nil || v.Type().String() != "*regexp.Regexp" || !fn.Settled(s.receiver) {
		return finding{}, false
	}
	return s.guarded(newChange(fn), matchCompiled, "match", s.receiver, ""), true
}

// soleUseOf returns the compilation that declares re, if the search is its only
// use and can be done in that statement, and loop-regexp has nothing to offer.
func (s search) soleUseOf(fn *facts.Func, re *types.Var) (source compilation, ok bool) {
	def, _ := fn.Definition(re)
	assign, ok := def.Stmt.(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 || !fn.Listed(assign) || len(fn.Uses(re)) != 1 || fn.HasGoto() {
		return source, false
	}
	source, ok = asCompilation(fn, assign.Rhs[0])
	if !ok || source.dialect() != "" || canCache(fn, source) {
		return source, false
	}
	next := fn.Next(assign)
	if !source.panics() {
		check, isIf := next.(*ast.IfStmt)
		err := fn.Declared(assign.Lhs[1])
		checksError := isIf && err != nil && check == errorBranch(fn, fn.Uses(err)[0])
		if !checksError || !isPlainIf(check) || !leaves(fn, check.Body) {
			return source, false
		}
		next = fn.Next(check)
	}
	_, constant := source.constantPattern(fn)
	return source, !constant && next == fn.Statement(s.CallExpr) && fn.Leads(s.CallExpr) && fn.Harmless(s.text) &&
		fn.Visible(s.text, assign.Pos()) && fn.Region(assign).Keeps(s.text) && fn.Settled(source.pattern())
}

func (s search) mergeWithCompilation(fn *facts.Func, source compilation) finding {
	c := newChange(fn)
	template, name := matchPattern, "match"
	if source.panics() {
		template, name = mustMatchPattern, "mustMatch"
	}
	call := s.shortcut(c, template, name, source.pattern(), c.helper(isPlainText, "isPlainText", "isPlainPattern"))
	result := c.local("matched", "found", "isMatch")
	c.replace(fn.Target(source.CallExpr), result)
	c.replace(source, call)
	c.replace(s, result)
	return offerShortcut(c, source.pattern(), source.CallExpr, s.CallExpr)
}

func (s search) guarded(c *change, template, name string, pattern ast.Expr, plainTest string) finding {
	c.replace(s, s.shortcut(c, template, name, pattern, plainTest))
	return offerShortcut(c, pattern, s.CallExpr)
}

// shortcut returns a call of the template's function that does the search.
func (s search) shortcut(c *change, template, name string, pattern ast.Expr, plainTest string) string {
	textType, noun, contains := "string", "string", "$strings.Contains(text, pattern)"
	if s.method == "Match" {
		textType, noun, contains = "[]byte", "bytes", "$bytes.Contains(text, []byte(pattern))"
	}
	code := fmt.Sprintf(template, s.method, textType, contains, plainTest)
	code = strings.Replace(code, "pattern string, text string", "pattern, text string", 1)
	helper := c.helper(code, camel(name, noun), camel(name, "pattern"), camel(name, noun, "fast"))
	return fmt.Sprintf("%s(%s, %s)", helper, c.text(pattern), c.text(s.text))
}

func offerShortcut(c *change, pattern ast.Expr, costly ...ast.Node) finding {
	detail := abridged(c.fn.File.Text(pattern))
	return offer(detail, costly, c.winsIf(false).titled("skip the regexp engine when %s is plain text", detail))
}

func (s search) rewriteGlobal(fn *facts.Func, v *types.Var) (finding, bool) {
	source, ok := asCompilation(fn, declaredValue(fn, v))
	if !ok || source.dialect() != "" {
		return finding{}, false
	}
	pattern, ok := source.constantPattern(fn)
	if _, plain := parsePlain(pattern); !ok || !plain {
		return finding{}, false
	}
	if !ownsGlobal(fn, v) || !fn.Fixed(v) || !variableOnlySearches(fn, v, map[*types.Var]bool{}) {
		return refuse(quote(pattern), s, v.Name()+" may be changed elsewhere"), true
	}
	if fn.StartupWithout(v) != facts.Ordered {
		return refuse(quote(pattern), s, becauseStartup), true
	}
	return s.rewriteConstant(fn, pattern, func(c *change) { c.removeUnused(v) })
}

// removeUnused removes a variable that has lost its only use, if it is in this file.
func (c *change) removeUnused(v *types.Var) {
	if declaration := globalDeclaration(c.fn, v); len(c.fn.Uses(v)) == 1 && facts.Contains(c.fn.File.Syntax, declaration) {
		c.removeDeclaration(declaration)
	}
}

func (s search) rewriteConstant(fn *facts.Func, pattern string, tidy func(*change)) (finding, bool) {
	plain, ok := parsePlain(pattern)
	switch {
	case !ok, s.receiver == nil && !pairReplaceable(fn, s.CallExpr), plain.isWhole() && !fn.Settled(s.text):
		return finding{}, false
	}
	c := newChange(fn)
	tidy(c)
	test, negation := plain.test(c, s)
	not, negated := fn.Parent(s.CallExpr).(*ast.UnaryExpr)
	switch {
	case s.receiver == nil:
		c.replaceInfallible(s.CallExpr, test, negation)
	case !plain.isWhole():
		c.replace(s, test)
	case negated:
		c.replaceWithOperation(not, token.NEQ, negation)
	default:
		c.replaceWithOperation(s.CallExpr, token.EQL, test)
	}
	c.winsIf(true).titled("use %s for the pattern %s", abridged(test), abridged(quote(pattern)))
	return offer(quote(pattern), []ast.Node{s.CallExpr}, c), true
}

// test returns code that says whether the text of s matches, and its negation.
func (p plainPattern) test(c *change, s search) (test, negation string) {
	text, literal, pkg := c.text(s.text), quote(p.text), "strings"
	if p.isWhole() {
		text = choice(s.method == "Match", "string("+text+")", c.unwrapped(s.text))
		return text + " == " + literal, text + " != " + literal
	}
	if s.method == "Match" {
		literal, pkg = "[]byte("+literal+")", "bytes"
	}
	function := "Contains"
	if p.atStart {
		function = "HasPrefix"
	} else if p.atEnd {
		function = "HasSuffix"
	}
	test = fmt.Sprintf("%s.%s(%s, %s)", c.pkg(pkg), function, text, literal)
	return test, "!" + test
}
