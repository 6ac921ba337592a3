package rules

// hoist-replacer builds a Replacer of constants once, at package level:
//
//	strings.NewReplacer("<", "&lt;").Replace(s)
//	r := strings.NewReplacer("<", "&lt;")

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var hoistReplacer = newRule("hoist-replacer", "build the Replacer once, in a package-level variable", findConstantReplacers,
	winsAtAnySize())

func findConstantReplacers(fn *facts.Func) (found []finding) {
	if fn.Name == "init" {
		return nil
	}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "strings.NewReplacer") == nil || !every(call.Args, fn.IsConstant) {
			continue
		}
		detail := abridged(fn.File.Text(call))
		differsByBuild := func(arg ast.Expr) bool { return namesLocal(fn, arg) && !fn.Portable(arg) }
		switch replacements := replacementsBy(fn, call); {
		case len(call.Args)%2 != 0:
			found = append(found, refuse(detail, call, "an odd number of arguments makes it panic"))
		case replacements == nil:
			found = append(found, refuse(detail, call, "the Replacer is kept, or may be changed"))
		case slices.ContainsFunc(call.Args, differsByBuild):
			found = append(found, refuse(detail, call, becauseBuilds))
		case fn.Startup() == facts.Reordered:
			found = append(found, refuse(detail, call, becauseStartup))
		default:
			// A Replacer builds its tables on first use.
			found = append(found, offer(detail, append([]ast.Node{call}, replacements...), shareReplacer(fn, call)))
		}
	}
	return found
}

// replacementsBy returns the calls of a new Replacer's methods, or nil if it has another use.
func replacementsBy(fn *facts.Func, replacer *ast.CallExpr) (calls []ast.Node) {
	uses := []ast.Expr{replacer}
	if v, _ := keeperOf(fn, replacer); v != nil {
		uses = mentions(fn, v)
	}
	for _, use := range uses {
		call := methodOn(fn, use)
		if call == nil {
			return nil
		}
		calls = append(calls, call)
	}
	return calls
}

// namesLocal reports whether a constant must be spelt as its value outside the function.
func namesLocal(fn *facts.Func, constant ast.Expr) bool {
	return facts.Any(constant, func(id *ast.Ident) bool { return facts.IsLocal(fn.Info.Uses[id]) })
}

func shareReplacer(fn *facts.Func, call *ast.CallExpr) *change {
	c := newChange(fn)
	var comment string
	for _, arg := range call.Args {
		if namesLocal(fn, arg) {
			value, _ := fn.String(arg)
			c.replace(arg, quote(value))
			comment += c.retire(arg)
		}
	}
	v, def := keeperOf(fn, call)
	if v == nil || !def.Alone {
		c.replace(call, declareReplacer(c, call, "", comment))
		return c
	}
	above := fn.File.Span(c.startWithComment(def.Stmt), def.Stmt.Pos())
	c.rename(v, declareReplacer(c, call, above, comment+fn.File.Span(def.Stmt.End(), c.endWithComment(def.Stmt))))
	c.removeDeclaration(def.Stmt)
	return c
}

// declareReplacer returns an expression for the shared Replacer, which goes between the comments.
func declareReplacer(c *change, call *ast.CallExpr, above, after string) string {
	fn := c.fn
	var own string
	if target := fn.Target(call); target != nil {
		own = telling(strings.TrimSuffix(strings.TrimSuffix(subject(fn, target), "Replacer"), "replacer"))
	}
	wishes := []string{camel(own, "replacer"), camel(shortName(fn), "replacer")}
	name := c.choose(func(name string) bool { return freeForAccessor(fn, name) }, wishes)
	c.titled("build the Replacer once, as %s", name)
	if fn.Startup() == facts.Hidden {
		typ := "*" + c.pkg("strings") + ".Replacer"
		c.declare(above + c.lazyAccessor(name, "is built", "replacer", typ, c.text(call)) + after)
		return name + "()"
	}
	c.declare(above + "var " + name + " = " + c.text(call) + after)
	return name
}
