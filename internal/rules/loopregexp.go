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

	"github.com/whet/whet/internal/rules/facts"
)

var loopRegexp = newRule("loop-regexp", "compile the pattern only when it changes", findLoopRegexps)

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

func recompiledInLoop(fn *facts.Func, call compilation) bool {
	loop := fn.Loop(call.CallExpr)
	if _, constant := call.constantPattern(fn); constant || loop == nil || call.keptElsewhere(fn) {
		return false
	}
	// A Regexp that outlives the iteration is being cached already.
	v := fn.Var(fn.Target(call.CallExpr))
	return !fn.OnWayOut(call.CallExpr, loop) && (call.matches() || v == nil || v.Pos() > loop.Pos())
}

func whyNotCache(fn *facts.Func, call compilation) string {
	switch {
	case fn.Derives(call.pattern(), fn.Loop(call.CallExpr)):
		return "the pattern changes from one iteration to the next"
	case fn.HasGoto():
		return becauseGoto
	case !call.panics() && !pairReplaceable(fn, call.CallExpr):
		return becauseResultsPassed
	case !call.shareable(fn):
		return becauseRegexpLeaves
	case !fn.Leads(call.CallExpr), call.matches() && !fn.Pure(call.Args[1]) && !fn.Settled(call.pattern()):
		return becauseOrder
	}
	return ""
}

// A regexpCache is the variable that keeps one compilation's result.
type regexpCache struct {
	*change
	call    compilation
	loop    ast.Stmt // the outermost
	re      string
	word    string // for the pattern, or ""
	pattern string // can be evaluated repeatedly
}

func cacheRegexp(fn *facts.Func, call compilation) *change {
	c := regexpCache{change: newChange(fn), call: call, loop: fn.Loop(call.CallExpr), word: telling(subject(fn, call.pattern()))}
	for fn.Loop(c.loop) != nil {
		c.loop = fn.Loop(c.loop)
	}
	c.pattern = c.evaluateOnce(call.pattern(), "pattern", camel(c.word, "pattern"), "currentPattern")
	switch {
	case call.matches():
		c.cacheMatch()
	case !c.moveVariable():
		c.cacheValue()
	}
	return c.titled("compile %s only when it changes, as %s", abridged(fn.File.Text(call.pattern())), c.re)
}

// evaluateOnce returns code for an argument that can be used any number of times.
func (c *regexpCache) evaluateOnce(arg ast.Expr, names ...string) string {
	_, field := arg.(*ast.SelectorExpr)
	if c.fn.Var(arg) != nil || c.fn.IsConstant(arg) || c.fn.IsNil(arg) || field && c.fn.Pure(c.call.CallExpr) && arg == c.call.pattern() {
		return c.text(arg)
	}
	name := c.local(names...)
	c.before(arg, name+" := "+c.text(arg))
	return name
}

func (c *regexpCache) declareCache(name string) {
	if c.re = name; name == "" {
		c.re = c.local(camel(c.word, "RE"), "re", "lastRE")
	}
	c.above(c.loop, fmt.Sprintf("var %s *%s.Regexp", c.re, c.pkg("regexp")))
}

// refresh returns the statement that compiles when needed. A failure leaves the
// cache nil, so it happens afresh each time.
func (c *regexpCache) refresh(err string) string {
	stale := c.re + " == nil"
	if !c.fn.Repeated(c.loop, c.call).Keeps(c.call.pattern()) || c.pattern != c.fn.File.Text(c.call.pattern()) {
		stale += fmt.Sprintf(" || %s.String() != %s", c.re, c.pattern)
	}
	results, compile := c.re+", "+err, "Compile"
	if c.call.panics() {
		results, compile = c.re, "MustCompile"
	}
	return fmt.Sprintf("if %s {\n%s = %s.%s%s(%s)\n}", stale, results, c.pkg("regexp"), compile, c.call.dialect(), c.pattern)
}

// errorVariable returns where the compilation's error goes, and whether that
// takes over from the second variable of the assignment.
func (c *regexpCache) errorVariable() (name string, takesOver bool) {
	assign := pairAssignment(c.fn, c.call.CallExpr)
	if assign != nil && facts.IsBlank(assign.Lhs[1]) {
		return "_", true
	}
	if c.ownsError(assign) {
		name = c.text(assign.Lhs[1])
		c.before(assign, "var "+name+" error")
		return name, true
	}
	name = c.local(camel(c.word, "err"), "compileErr")
	c.above(c.loop, "var "+name+" error")
	return name, false
}

// ownsError reports whether assign declares its error, and that can be done a little earlier.
func (c *regexpCache) ownsError(assign *ast.AssignStmt) bool {
	if assign == nil || !c.fn.Listed(assign) {
		return false
	}
	err := c.fn.Declared(assign.Lhs[1])
	return err != nil && !facts.Any(c.call.CallExpr, func(id *ast.Ident) bool { return id.Name == err.Name() })
}

func (c *regexpCache) cacheMatch() {
	arg := c.call.Args[1]
	text := c.evaluateOnce(arg, camel(telling(subject(c.fn, arg))), "text", "input")
	c.declareCache("")
	err, takesOver := c.errorVariable()
	c.before(c.call.CallExpr, c.refresh(err))
	compiled := err + " == nil"
	if err == "_" {
		compiled = c.re + " != nil"
	}
	value := fmt.Sprintf("%s && %s.%s(%s)", compiled, c.re, c.call.name, text)
	c.yield(value, err, takesOver)
}

func (c *regexpCache) cacheValue() {
	c.declareCache("")
	if c.call.panics() {
		c.before(c.call.CallExpr, c.refresh(""))
		c.replace(c.call, c.re)
		return
	}
	err, takesOver := c.errorVariable()
	c.before(c.call.CallExpr, c.refresh(err))
	c.yield(c.re, err, takesOver)
}

func (c *regexpCache) yield(value, err string, takesOver bool) {
	if takesOver {
		c.assignFirst(pairAssignment(c.fn, c.call.CallExpr), value)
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
	assign := pairAssignment(c.fn, c.call.CallExpr)
	if !def.Alone && (assign == nil || !c.fn.Listed(assign) || !facts.IsBlank(assign.Lhs[1]) && !c.ownsError(assign)) {
		return false
	}
	c.declareCache(v.Name())
	var err string
	if !c.call.panics() {
		err, _ = c.errorVariable()
	}
	c.replace(def.Stmt, c.refresh(err))
	return true
}
