package rules

// hoist-regexp compiles a function's constant patterns once, at package level:
//
//	regexp.MustCompile(`a+`).FindString(s)
//	re := regexp.MustCompile(`a+`)
//	re, err := regexp.Compile(`a+`)
//	ok, err := regexp.MatchString(`a+`, s)    also Match and MatchReader

import (
	"fmt"
	"go/ast"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var hoistRegexp = newRule("hoist-regexp", "compile the pattern once, in a package-level variable", findConstantRegexps,
	winsAtAnySize())

func findConstantRegexps(fn *facts.Func) (found []finding) {
	if fn.Name == "init" {
		return nil
	}
	h := hoisting{change: newChange(fn), shared: map[string]string{}}
	var costly []ast.Node
	for _, call := range compilations(fn) {
		pattern, ok := call.constantPattern(fn)
		if !ok || call.keptElsewhere(fn) || h.isDropped(call) {
			continue
		}
		if why := whyNotHoist(fn, call, pattern); why != "" {
			found = append(found, refuse(quote(pattern), call, why))
			continue
		}
		costly = append(costly, call.CallExpr)
		h.hoist(call, pattern)
	}
	if len(costly) > 0 {
		found = append(found, offer("", costly, h.finish()))
	}
	return found
}

func whyNotHoist(fn *facts.Func, call compilation, pattern string) string {
	switch {
	case !call.accepts(pattern):
		return "the pattern does not compile"
	case !call.panics() && !pairReplaceable(fn, call.CallExpr):
		return becauseResultsPassed
	case !call.shareable(fn):
		return becauseRegexpLeaves
	case fn.Startup() == facts.Reordered:
		return becauseStartup
	}
	return ""
}

type hoisting struct {
	*change
	shared    map[string]string // the reference to each hoisted pattern
	variables []hoisted
}

type hoisted struct{ name, pattern, value, comment string }

func (h *hoisting) hoist(call compilation, pattern string) {
	re := h.reference(call, pattern)
	comment := h.retire(call.pattern())
	assign := pairAssignment(h.fn, call.CallExpr)
	v := h.fn.Declared(h.fn.Target(call.CallExpr))
	def, _ := h.fn.Definition(v)
	switch {
	case call.matches():
		value := fmt.Sprintf("%s.%s(%s)", re, call.name, h.text(call.Args[1]))
		h.replaceInfallible(call.CallExpr, value, "!"+value)
	case h.fn.Fixed(v) && h.takeOver(def, assign):
		h.rescueComments(def.Stmt.Pos(), def.Stmt.End(), "")
		comment += h.cut(def.Stmt)
		h.rename(v, re)
	case call.panics():
		h.replace(call, re)
	default:
		h.replaceInfallible(call.CallExpr, re, "")
	}
	h.variables[len(h.variables)-1].comment += comment
}

// takeOver reports whether the statement that declares a Regexp can go. If it also
// declares an error, the checks of that are removed.
func (h *hoisting) takeOver(def facts.Definition, assign *pair) bool {
	if def.Alone {
		return true
	}
	return assign != nil && h.fn.Listed(assign.stmt) && h.dropError(assign)
}

// reference returns an expression for the compiled pattern.
func (h *hoisting) reference(call compilation, pattern string) string {
	key := call.dialect() + " " + pattern
	if _, ok := h.shared[key]; !ok {
		name := h.choose(func(name string) bool { return h.free(name, call) }, patternNames(h.fn, call, pattern))
		literal := h.patternSource(call.pattern(), pattern)
		value := fmt.Sprintf("%s.MustCompile%s(%s)", h.pkg("regexp"), call.dialect(), literal)
		h.variables = append(h.variables, hoisted{name: name, pattern: literal, value: value})
		h.shared[key] = name
		if h.fn.Startup() == facts.Hidden {
			h.shared[key] += "()"
		}
	}
	return h.shared[key]
}

// free lets the variable that gets the Regexp hand on its name.
func (h *hoisting) free(name string, call compilation) bool {
	if h.fn.Startup() == facts.Hidden {
		return freeForAccessor(h.fn, name)
	}
	v := h.fn.Declared(h.fn.Target(call.CallExpr))
	keepsName := !call.matches() && h.fn.Fixed(v) && v.Name() == name && h.fn.CanPromote(v)
	return keepsName || h.fn.FreeInPackage(name)
}

// patternSource keeps the author's spelling where it is valid at package level.
func (h *hoisting) patternSource(e ast.Expr, pattern string) string {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if def, _ := h.fn.Definition(h.fn.Info.Uses[id]); def.Value != nil {
			e = def.Value
		}
	}
	if h.fn.Visible(e, h.fn.Decl.Pos()) {
		return h.fn.File.Text(e)
	}
	return quote(pattern)
}

func (h *hoisting) finish() *change {
	var names, lines []string
	for _, v := range h.variables {
		names = append(names, v.name)
		lines = append(lines, v.name+" = "+v.value+v.comment)
	}
	switch {
	case h.fn.Startup() == facts.Hidden:
		for _, v := range h.variables {
			h.declare(h.lazyAccessor(v.name, "compiles", "re", "*"+h.pkg("regexp")+".Regexp", v.value) + v.comment)
		}
	case len(lines) == 1:
		h.declare("var " + lines[0])
	default:
		h.declare("var (\n" + strings.Join(lines, "\n") + "\n)")
	}
	what := count(len(names), "pattern")
	if len(names) == 1 {
		what = abridged(h.variables[0].pattern)
	}
	return h.titled("compile %s once, as %s", what, strings.Join(names, ", "))
}
