package rules

// loop-regexp keeps a Regexp from one iteration to the next while its pattern
// stays the same. It is still compiled in its old place, so an empty loop
// compiles nothing and a bad pattern fails at the same moment, each time:
//
//	for … { ok, err := regexp.MatchString(query, line) }    also Match and MatchReader
//	for … { regexp.MustCompile(query).MatchString(line) }
//	for … { re := regexp.MustCompile(query) }
//	for … { re, err := regexp.Compile(query) }

import (
	"fmt"
	"go/ast"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

var loopRegexp = newRule("loop-regexp", "compile the pattern only when it changes", findLoopRegexps,
	mayLose("where the pattern changes on every turn").
		except("where the pattern is the same all through the loop"))

func findLoopRegexps(fn *facts.Func) (found []finding) {
	for _, call := range compilations(fn) {
		if !recompiledInLoop(fn, call) {
			continue
		}
		detail := fn.File.Text(call.pattern())
		if why := whyNotCache(fn, call); why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call.CallExpr}, cacheRegexp(fn, call)))
		}
	}
	return found
}

// A regexpCache is the variable that keeps one compilation's result.
type regexpCache struct {
	*change
	call   compilation
	assign *pair    // nil if the results go elsewhere
	loop   ast.Stmt // the cache is declared above it
	re     string
	word   string // for the pattern, or ""

	invariant bool   // the pattern is the same all through the loop
	pattern   string // unless invariant, it can be evaluated repeatedly
}

func cacheRegexp(fn *facts.Func, call compilation) *change {
	pattern := call.pattern()
	c := regexpCache{change: newChange(fn), call: call}
	c.assign, c.loop = pairAssignment(fn, call.CallExpr), fn.Loop(call.CallExpr)
	for outer := fn.Loop(c.loop); outer != nil && !fn.Derives(pattern, outer); outer = fn.Loop(outer) {
		c.loop = outer
	}
	c.word, c.pattern = telling(subject(fn, pattern)), c.text(pattern)
	c.invariant = isInvariant(fn, pattern, c.loop)
	if c.patternNeedsVariable() {
		c.pattern = c.evaluateAhead(pattern, "pattern", camel(c.word, "pattern"), "currentPattern")
	}
	switch {
	case call.matches():
		c.cacheMatch()
	case !c.moveVariable():
		c.cacheValue()
	}
	when := choice(c.invariant, "once", "only when it changes")
	return c.winsIf(c.invariant).titled("compile %s %s, as %s", abridged(fn.File.Text(pattern)), when, c.re)
}

// isInvariant reports whether e has one value all through loop. It looks through
// a variable that each iteration declares afresh.
func isInvariant(fn *facts.Func, e ast.Expr, loop ast.Stmt) bool {
	if v := fn.Local(e); v != nil && v.Pos() > facts.LoopBody(loop).Pos() {
		e = fn.Resolve(e)
	}
	return fn.Repeated(loop, e).Keeps(e)
}

// patternNeedsVariable reports whether the pattern would otherwise be computed
// twice, or after a text that has to be evaluated ahead.
func (c *regexpCache) patternNeedsVariable() bool {
	pattern := c.call.pattern()
	if c.fn.Var(pattern) != nil {
		return false
	}
	_, field := pattern.(*ast.SelectorExpr)
	isRepeatable := field && c.fn.Pure(c.call.CallExpr)
	if !c.invariant && !isRepeatable {
		return true
	}
	if !c.textGoesAhead() || c.fn.Harmless(pattern) {
		return false
	}
	text := c.call.Args[1]
	return !c.fn.Pure(text) || c.fn.Effects(pattern).Races(c.fn.Effects(text))
}

// textGoesAhead reports whether it would show if a bad pattern kept the text from being evaluated.
func (c *regexpCache) textGoesAhead() bool { return c.call.matches() && !c.fn.Harmless(c.call.Args[1]) }

func (c *regexpCache) evaluateAhead(arg ast.Expr, names ...string) string {
	name := c.local(names...)
	c.before(arg, name+" := "+c.text(arg))
	return name
}

func (c *regexpCache) declareCache(name string) {
	c.re = name
	if name == "" {
		c.re = c.local(camel(c.word, "RE"), "re", "lastRE")
	}
	c.above(c.loop, fmt.Sprintf("var %s *%s.Regexp", c.re, c.pkg("regexp")))
}

// stale returns the condition for compiling. A failure leaves the cache nil, so
// it happens afresh each time.
func (c *regexpCache) stale() string {
	return c.re + " == nil" + choice(c.invariant, "", fmt.Sprintf(" || %s.String() != %s", c.re, c.pattern))
}

// compile copies a pattern that may change. Otherwise a view of a buffer that is
// used again would change inside the Regexp too, and never look stale.
func (c *regexpCache) compile(err string) string {
	pattern := c.pattern
	if !c.invariant {
		pattern = c.cloned(pattern)
	}
	if c.call.panics() {
		return fmt.Sprintf("%s = %s.MustCompile%s(%s)", c.re, c.pkg("regexp"), c.call.dialect(), pattern)
	}
	return fmt.Sprintf("%s, %s = %s.Compile%s(%s)", c.re, err, c.pkg("regexp"), c.call.dialect(), pattern)
}

// refresh returns the statement that compiles when needed.
func (c *regexpCache) refresh(err string) string {
	return fmt.Sprintf("if %s {\n%s\n}", c.stale(), c.compile(err))
}

// leavingCheck returns the "if err != nil" that follows the call, if it is the
// only use of the error and never goes on to the next statement.
func (c *regexpCache) leavingCheck() *ast.IfStmt {
	if !c.declaresErrorApart(c.assign, c.call.CallExpr) {
		return nil
	}
	v, uses := c.fn.Declared(c.assign.value), c.fn.Uses(c.fn.Var(c.assign.err))
	check := errorBranch(c.fn, uses[0])
	if v == nil || check == nil || check != c.fn.Next(c.assign.stmt) || !isPlainIf(check) ||
		!facts.Contains(check, uses[len(uses)-1]) || c.fn.Mentions(check, v) || !leaves(c.fn, check.Body) {
		return nil
	}
	return check
}

// refreshChecked puts the compilation and the check of its error under one
// condition, and then gives value, if any, to the first variable.
func (c *regexpCache) refreshChecked(check *ast.IfStmt, value string) {
	stmt, err := c.assign.stmt, c.text(c.assign.err)
	head := fmt.Sprintf("if %s {\nvar %s error\n", c.stale(), err)
	if strings.TrimSpace(c.fn.File.Span(stmt.End(), check.Pos())) == "" {
		c.rescueComments(stmt.Pos(), stmt.End(), c.pattern+value)
		start, end := c.fn.File.Offset(stmt.Pos()), c.fn.File.Offset(check.Cond.Pos())
		c.add(edit.Edit{Start: start, End: end, Text: head + "if " + c.compile(err) + "; "})
	} else { // a comment lies between
		c.replace(stmt, head+c.compile(err))
	}
	c.insert(c.endWithComment(check), "\n}"+choice(value == "", "", "\n"+c.fn.Var(c.assign.value).Name()+" := "+value))
}

// errorVariable returns where the compilation's error goes, and whether that
// takes over from the second variable of the assignment.
func (c *regexpCache) errorVariable() (name string, takesOver bool) {
	if c.assign != nil && facts.IsBlank(c.assign.err) {
		return "_", true
	}
	if c.declaresErrorApart(c.assign, c.call.CallExpr) {
		name = c.text(c.assign.err)
		c.before(c.assign.stmt, "var "+name+" error")
		return name, true
	}
	name = c.local(camel(c.word, "err"), "compileErr")
	c.above(c.loop, "var "+name+" error")
	return name, false
}

func (c *regexpCache) cacheMatch() {
	arg := c.call.Args[1]
	text := c.text(arg)
	if c.textGoesAhead() {
		scanned := facts.Any(arg, func(call *ast.CallExpr) bool {
			return strings.HasPrefix(c.fn.Callee(call), "(*bufio.Scanner).")
		})
		text = c.evaluateAhead(arg, choice(scanned, "line", camel(telling(subject(c.fn, arg)))), "text", "input")
	}
	c.declareCache("")
	match := fmt.Sprintf("%s.%s(%s)", c.re, c.call.name, text)
	if check := c.leavingCheck(); check != nil {
		c.refreshChecked(check, match)
		return
	}
	if c.assign != nil && c.inlineIntoCondition(c.assign, c.re+" != nil && "+match, c.re+" == nil || !"+match) {
		c.before(c.call.CallExpr, c.refresh("_"))
		return
	}
	err, takesOver := c.errorVariable()
	c.before(c.call.CallExpr, c.refresh(err))
	c.yield(choice(err == "_", c.re+" != nil", err+" == nil")+" && "+match, err, takesOver)
}

func (c *regexpCache) cacheValue() {
	c.declareCache("")
	if c.call.panics() {
		c.before(c.call.CallExpr, c.refresh(""))
		c.replace(c.call, c.re)
		return
	}
	if check := c.leavingCheck(); check != nil {
		c.refreshChecked(check, c.re)
		return
	}
	err, takesOver := c.errorVariable()
	c.before(c.call.CallExpr, c.refresh(err))
	c.yield(c.re, err, takesOver)
}

func (c *regexpCache) yield(value, err string, takesOver bool) {
	if takesOver {
		c.assignFirst(c.assign, value)
	} else {
		c.replace(c.call, value+", "+err)
	}
}

// moveVariable makes the variable that gets the Regexp the cache, if that can't be noticed.
func (c *regexpCache) moveVariable() bool {
	v := c.fn.Declared(c.fn.Target(c.call.CallExpr))
	if !c.fn.Fixed(v) || c.fn.Captured(v) || c.fn.Mentioned(v.Name(), v) {
		return false
	}
	def, _ := c.fn.Definition(v)
	ignoresError := c.assign != nil && c.fn.Listed(c.assign.stmt) && facts.IsBlank(c.assign.err)
	if !def.Alone && !ignoresError && !c.declaresErrorApart(c.assign, c.call.CallExpr) {
		return false
	}
	c.declareCache(v.Name())
	if check := c.leavingCheck(); check != nil {
		c.refreshChecked(check, "")
		return true
	}
	var err string
	if !c.call.panics() {
		err, _ = c.errorVariable()
	}
	c.replace(def.Stmt, c.refresh(err))
	return true
}
