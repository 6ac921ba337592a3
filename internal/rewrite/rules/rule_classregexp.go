package rules

// class-regexp matches a pattern of character classes with loops over the bytes:
//
//	nameRE.MatchString(s)                        where nameRE is a package-level variable
//	regexp.MustCompile(`^[a-z]\w*$`).Match(b)
//	spacesRE.ReplaceAllString(s, " ")            only for one class
//
// The pattern is one class that may be anywhere, or "^" and a row of repeated classes.

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var classRegexp = newRule("class-regexp", "match character classes without a regexp", findClassMatches,
	winsAtAnySize())

// A classMatch is a call that asks whether a constant pattern of classes matches, or replaces its matches.
type classMatch struct {
	*ast.CallExpr
	source   compilation
	variable *types.Var // holds the Regexp, or is nil
	pattern  classPattern
}

func findClassMatches(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		m, ok := asClassMatch(fn, call)
		if !ok {
			continue
		}
		detail := abridged(quote(m.pattern.text))
		if why := m.whyNot(fn); why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call}, m.rewrite(fn)))
		}
	}
	return found
}

func asClassMatch(fn *facts.Func, call *ast.CallExpr) (m classMatch, ok bool) {
	if fn.Call(call, "(*regexp.Regexp).Match", "(*regexp.Regexp).MatchString") == nil && !replacesByText(fn, call) {
		return m, false
	}
	m.CallExpr = call
	receiver := ast.Unparen(ast.Unparen(call.Fun).(*ast.SelectorExpr).X)
	if v := fn.Var(receiver); v != nil && !facts.IsLocal(v) {
		m.variable, receiver = v, declaredValue(fn, v)
	}
	if m.source, ok = asCompilation(fn, receiver); !ok || m.source.name != "MustCompile" {
		return m, false
	}
	text, ok := m.source.constantPattern(fn)
	if !ok {
		return m, false
	}
	m.pattern, ok = parseClasses(text)
	return m, ok && (!m.replaces() || m.pattern.canReplace())
}

// replacesByText matches a replacement in a string that does not refer to the match.
func replacesByText(fn *facts.Func, call *ast.CallExpr) bool {
	if fn.Call(call, "(*regexp.Regexp).ReplaceAllString") == nil {
		return fn.Call(call, "(*regexp.Regexp).ReplaceAllLiteralString") != nil
	}
	text, ok := fn.String(call.Args[1])
	return ok && fn.Portable(call.Args[1]) && !strings.Contains(text, "$")
}

func (m classMatch) replaces() bool { return len(m.Args) == 2 }

func (m classMatch) whyNot(fn *facts.Func) string {
	switch v := m.variable; {
	case v == nil:
	case !fn.Fixed(v) || !variableOnlySearches(fn, v, map[*types.Var]bool{}):
		return becauseRegexpLeaves
	case fn.StartupWithout(v) == facts.Reordered:
		return becauseStartup
	}
	return ""
}

func (m classMatch) rewrite(fn *facts.Func) *change {
	c, v := newChange(fn), m.variable
	helper := m.helper(c)
	c.replace(m.Fun, helper)
	switch {
	case v == nil:
		if comment := c.retire(m.source.pattern()); comment != "" {
			c.before(m.CallExpr, comment)
		}
	case !ownsGlobal(fn, v) || fn.StartupWithout(v) != facts.Ordered:
		c.assuming("%s holds this pattern whenever it is used", v.Name())
	case len(fn.Uses(v)) == 1:
		declaration := globalDeclaration(fn, v)
		c.at(declaration).removeDeclaration(declaration)
	}
	return c.titled("match %s byte by byte, in %s", abridged(quote(m.pattern.text)), helper)
}

// helper adds the function that takes the method's place, and returns its name.
func (m classMatch) helper(c *change) string {
	word := shortName(c.fn)
	if m.variable != nil {
		word = searcherSubject(m.variable.Name())
	}
	switch {
	case m.replaces():
		return c.helper(m.pattern.replacingTemplate(), camel("replace", word), camel("replace", word, "matches"))
	case c.fn.Callee(m.CallExpr) == "(*regexp.Regexp).Match":
		return c.helper(m.pattern.template("[]byte"), camel("matches", word), camel("matches", word, "bytes"))
	}
	return c.helper(m.pattern.template("string"), camel("matches", word), camel("matches", word, "pattern"))
}
