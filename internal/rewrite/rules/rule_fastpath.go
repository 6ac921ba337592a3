package rules

// fast-path lets callers inline the early return that a long function starts with:
//
//	if b < utf8.RuneSelf {
//		return 1
//	}
//	… many statements …        return widthSlow(b)

import (
	"go/ast"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var fastPath = newRule("fast-path", "split off the slow path, so that the fast one is inlined", findFastPaths,
	mayLose("where larger inputs take the slow path"))

// forwardingCost is what the inliner counts for returning the result of a call, its arguments aside.
const forwardingCost = callCost + 3

func findFastPaths(fn *facts.Func) []finding {
	if len(fn.Body.List) == 0 {
		return nil
	}
	guard, ok := fn.Body.List[0].(*ast.IfStmt)
	if !ok || !isPlainIf(guard) || len(guard.Body.List) != 1 {
		return nil
	}
	ret, isReturn := guard.Body.List[0].(*ast.ReturnStmt)
	rest, ok := remainderAfter(fn, guard)
	if !isReturn || !ok || rest.signature().Results().Len() > 1 || fn.Fails(ret) || !isOnlyCalledByName(fn, rest.decl) {
		return nil
	}
	fits := forwardingCost+len(rest.inputs())+inlineCost(fn, guard, 0) <= inlineBudget
	if !fits || inlineCost(fn, fn.Body, 0) <= inlineBudget || recurs(fn, fn.Body) {
		return nil
	}
	why := rest.whyStays()
	if why == "" && slices.ContainsFunc(rest.statements(), fn.SeesFrames) {
		why = "the slow path calls code that may look at the stack"
	}
	if why != "" {
		return []finding{refuse("", ret, why)}
	}
	c := newChange(fn)
	rest.move(c, "slow", "is apart from "+shortName(fn)+", so that callers can inline that.")
	// Only the early return counts: there is nothing to gain unless calls take it.
	return []finding{offer("", []ast.Node{ret}, c.titled("split off the slow path of %s", fn.Name))}
}

// isOnlyCalledByName reports whether the package calls a function, and never takes it as a value.
func isOnlyCalledByName(fn *facts.Func, decl *ast.FuncDecl) bool {
	uses := fn.Uses(fn.Info.Defs[decl.Name])
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use *ast.Ident) bool {
		call := facts.Enclosing[*ast.CallExpr](fn.Package, use)
		return call == nil || call.Fun.End() != use.End()
	})
}
