package rules

// This file has the part of split-nonempty that rewrites a loop over the parts.

import (
	"fmt"
	"go/ast"

	"github.com/whet/whet/internal/gocode/facts"
)

func findPartsLoop(fn *facts.Func, loop *ast.RangeStmt) []finding {
	call, ok := ast.Unparen(rangedOnce(fn, loop)).(*ast.CallExpr)
	part := fn.Declared(loop.Value)
	if !ok || part == nil || !facts.IsBlank(loop.Key) || !fn.File.Allows("go1.18") || len(loop.Body.List) == 0 {
		return nil
	}
	text, separator := nonEmptyPartsOf(fn, loop, call)
	skips := skipsEmptyParts(fn, loop, call)
	if skips {
		text, separator = cutOperands(fn, loop, call.Args[0], call.Args[1])
	}
	// Before Go 1.22, iterations share the variable, and now they won't.
	mayOutliveTurn := fn.Captured(part) || fn.Accessed(part, facts.Address)
	if text == nil || mayOutliveTurn || redeclaredIn(fn, loop.Body, part.Name()) {
		return nil
	}
	c := newChange(fn)
	source := c.text(text)
	if !c.takeOverSource(loop, call) {
		return nil
	}
	if !skips {
		c.removeIfLastCall(fn.Declaration(call))
	}
	rest := c.local("rest", "remaining", camel("rest", "of", subject(fn, text)), "unread")
	c.replaceSpan(loop.Key.Pos(), loop.X.End(), fmt.Sprintf(`%[1]s := %[2]s; %[1]s != "";`, rest, source))
	const cut = "var %[1]s string\n%[1]s, %[2]s, _ = %[3]s.Cut(%[2]s, %[4]s)"
	head := fmt.Sprintf(cut, part.Name(), rest, c.pkg("strings"), separator)
	c.above(loop.Body.List[0], head+choice(skips, "", fmt.Sprintf("\nif %s == \"\" {\ncontinue\n}", part.Name())))
	c.winsIf(true).titled("cut the non-empty parts off %s one by one, with no slice", abridged(source))
	return []finding{offer("range "+source, []ast.Node{call}, c)}
}

// skipsEmptyParts matches a loop over a split that ignores the empty parts
// itself, and that neither split-seq nor a filter's rewrite can take.
func skipsEmptyParts(fn *facts.Func, loop *ast.RangeStmt, call *ast.CallExpr) bool {
	w, ok := asWalk(fn, loop)
	if !ok || fn.Call(call, "strings.Split") == nil || fn.File.Allows("go1.24") {
		return false
	}
	_, skips := w.unlessEmpty(fn)
	_, filters := inlineFilter(fn, loop)
	return skips && !filters
}

// nonEmptyPartsOf matches a call that gives the non-empty parts of a string
// around a constant separator. It returns the string and code for the separator.
func nonEmptyPartsOf(fn *facts.Func, loop *ast.RangeStmt, call *ast.CallExpr) (text ast.Expr, separator string) {
	text, around := splitBehind(fn, call)
	if text == nil {
		return nil, ""
	}
	if !facts.Contains(call, text) {
		if fn.Var(text) == nil || fn.Var(text) != fn.Parameter(call.Args[0]) {
			return nil, ""
		}
		text = call.Args[0]
	}
	return cutOperands(fn, loop, text, around)
}

// splitBehind returns the string and the separator whose non-empty parts call
// gives, or nil. They are in call or in the function called.
func splitBehind(fn *facts.Func, call *ast.CallExpr) (text, separator ast.Expr) {
	operands := func(split *ast.CallExpr) (ast.Expr, ast.Expr) {
		if split == nil {
			return nil, nil
		}
		return split.Args[0], split.Args[1]
	}
	if isOwnSplitter(fn, call) {
		return operands(call)
	}
	decl := fn.Declaration(call)
	if decl == nil || decl.Recv != nil || len(call.Args) != 1 || len(decl.Body.List) == 0 {
		return nil, nil
	}
	if filter, ok := calledFilter(fn, call); ok && facts.Contains(call, filter.split) {
		return operands(filter.split)
	}
	if ret, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
		inner, ok := ret.Results[0].(*ast.CallExpr)
		if !ok {
			return nil, nil
		}
		if isOwnSplitter(fn, inner) {
			return operands(inner)
		}
		filter, _ := calledFilter(fn, inner)
		return operands(filter.split)
	}
	if filter, ok := wholeFilter(fn, decl); ok {
		return operands(filter.split(fn))
	}
	return ownSplitterBody(fn, decl)
}
