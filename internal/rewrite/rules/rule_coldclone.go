package rules

// cold-clone gives an error message its own copy of a new string, so that the string
// itself can be in the small buffer that the compiler has on the stack:
//
//	name := string(b); …; return fmt.Errorf("unknown %s", name)    strings.Clone(name)
//
// The message may be in a function that the string is passed to.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var coldClone = newRule("cold-clone", "copy the string for the error, so that it need not escape", findStringsKeptByFailures,
	winsAtAnySize())

func findStringsKeptByFailures(fn *facts.Func) (found []finding) {
	for e := range facts.All[ast.Expr](fn.Body) {
		if !makesString(fn, e) || leadsToFailure(fn, e) {
			continue
		}
		fate, failing := fn.FateShortOfFailure(e)
		fits := func(use ast.Expr) bool {
			return canBeCloned(fn, use) && (isFormatted(fn, use) || runsOncePer(fn, use, e))
		}
		if fate.Outlives() || len(failing) == 0 || !every(failing, fits) {
			continue
		}
		detail := abridged(fn.File.Text(e))
		if slices.ContainsFunc(failing, func(use ast.Expr) bool { return !fn.Settled(use) }) {
			found = append(found, refuse(detail, e, becauseOrder))
			continue
		}
		c := newChange(fn)
		for _, use := range failing {
			part := c.at(use)
			part.replace(use, part.cloned(part.text(use)))
		}
		found = append(found, offer(detail, []ast.Node{e}, c.titled("keep %s on the stack, and copy it for the error", detail)))
	}
	return found
}

// leadsToFailure reports whether the statements around e end in a failure, so that no path would gain.
func leadsToFailure(fn *facts.Func, e ast.Expr) bool {
	list, _ := fn.Siblings(fn.Statement(e))
	return fn.Fails(list[len(list)-1])
}

// makesString matches a conversion from a slice, and a whole concatenation.
func makesString(fn *facts.Func, e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return fn.Converted(e) != nil && isSlice(fn, fn.Converted(e)) && fn.IsBasic(e, types.IsString)
	case *ast.BinaryExpr:
		return e.Op == token.ADD && fn.IsBasic(e, types.IsString) && !fn.IsConstant(e)
	}
	return false
}

func canBeCloned(fn *facts.Func, use ast.Expr) bool {
	_, isSeveral := fn.Info.TypeOf(use).(*types.Tuple)
	return !isSeveral && hasType(fn, use, "string") && fn.Access(use) == facts.Read && fn.PortableType(use) && fn.Around(use) != nil
}

// isFormatted reports whether use is an operand of a function like fmt.Errorf, which copies it anyway.
func isFormatted(fn *facts.Func, use ast.Expr) bool {
	call, ok := fn.Parent(use).(*ast.CallExpr)
	if !ok {
		return false
	}
	sig, ok := fn.Underlying(call.Fun).(*types.Signature)
	return ok && sig.Variadic() && boxedAs(fn, use) != nil
}

// runsOncePer reports whether the failure around use happens at most once for each string that is made.
// Otherwise many errors that shared one long string would each have a copy.
func runsOncePer(fn *facts.Func, use, made ast.Expr) bool {
	if fn.Owner(use) == fn.Owner(made) {
		return true
	}
	callee, ok := fn.Owner(use).(*ast.FuncDecl)
	return ok && !callee.Name.IsExported() && every(fn.Uses(fn.Info.Defs[callee.Name]), func(call *ast.Ident) bool {
		return fn.Owner(call) == fn.Owner(made) && fn.Loop(call) == fn.Loop(made)
	})
}
