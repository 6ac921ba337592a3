package rules

// This file has the part of split-nonempty that rewrites a loop over the parts.

import (
	"fmt"
	"go/ast"

	"github.com/whet/whet/internal/rules/facts"
)

func findPartsLoop(fn *facts.Func, loop *ast.RangeStmt) []finding {
	call, ok := ast.Unparen(rangedOnce(fn, loop)).(*ast.CallExpr)
	part := fn.Declared(loop.Value)
	if !ok || part == nil || !facts.IsBlank(loop.Key) || !fn.File.Allows("go1.18") || len(loop.Body.List) == 0 {
		return nil
	}
	text, separator := nonEmptyPartsOf(fn, call)
	// Before Go 1.22, iterations share the variable, and now they won't.
	if text == nil || fn.Captured(part) || fn.Accessed(part, facts.Address) || redeclaredIn(fn, loop.Body, part.Name()) {
		return nil
	}
	c := newChange(fn)
	source := c.text(text)
	if v := fn.Local(loop.X); v != nil {
		def, _ := fn.Definition(v)
		if fn.Next(def.Stmt) != fn.Statement(loop) || !fn.Visible(call, loop.Pos()) {
			return nil
		}
		c.cutInto(def.Stmt, fn.Statement(loop))
	}
	c.removeIfLastCall(fn.Declaration(call))
	rest := c.local("rest", "remaining", camel("rest", "of", subject(fn, text)), "unread")
	c.replaceSpan(loop.Key.Pos(), loop.X.End(), fmt.Sprintf(`%[1]s := %[2]s; %[1]s != "";`, rest, source))
	c.above(loop.Body.List[0], fmt.Sprintf("var %[1]s string\n%[1]s, %[2]s, _ = %[3]s.Cut(%[2]s, %[4]s)\nif %[1]s == \"\" {\ncontinue\n}",
		part.Name(), rest, c.pkg("strings"), separator))
	c.titled("cut the non-empty parts off %s one by one, with no slice", abridged(source))
	return []finding{offer("range "+source, []ast.Node{call}, c)}
}

func redeclaredIn(fn *facts.Func, body *ast.BlockStmt, name string) bool {
	scope := fn.Types.Scope().Innermost(body.Lbrace)
	return scope.Lookup(name) != nil
}

// nonEmptyPartsOf matches a call that gives the non-empty parts of a string
// around a constant separator. It returns the string and code for the separator.
func nonEmptyPartsOf(fn *facts.Func, call *ast.CallExpr) (text ast.Expr, separator string) {
	split := splitBehind(fn, call)
	if split == nil {
		return nil, ""
	}
	text = split.Args[0]
	if !facts.Contains(call, split) {
		if text = call.Args[0]; fn.Var(split.Args[0]) == nil || fn.Var(split.Args[0]) != fn.Parameter(text) {
			return nil, ""
		}
	}
	value, _ := fn.String(split.Args[1])
	id, named := split.Args[1].(*ast.Ident)
	switch {
	case value == "" || facts.Has[*ast.CompositeLit](text):
		return nil, ""
	case named && fn.Visible(id, call.Pos()):
		return text, id.Name
	}
	return text, quote(value)
}

// splitBehind returns the call, with a string and a separator, whose non-empty
// parts call gives. It is call itself, its argument, or in the function called.
func splitBehind(fn *facts.Func, call *ast.CallExpr) *ast.CallExpr {
	if isOwnSplitter(fn, call) {
		return call
	}
	decl := fn.Declaration(call)
	if decl == nil || decl.Recv != nil || len(call.Args) != 1 || len(decl.Body.List) == 0 {
		return nil
	}
	if filter, ok := calledFilter(fn, call); ok && facts.Contains(call, filter.split) {
		return filter.split
	}
	if ret, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
		inner, ok := ret.Results[0].(*ast.CallExpr)
		if !ok {
			return nil
		}
		if isOwnSplitter(fn, inner) {
			return inner
		}
		filter, _ := calledFilter(fn, inner)
		return filter.split
	}
	if filter, ok := wholeFilter(fn, decl); ok {
		return filter.split(fn)
	}
	return nil
}

// isOwnSplitter reports whether call is of a function that split-nonempty wrote.
func isOwnSplitter(fn *facts.Func, call *ast.CallExpr) bool {
	decl := fn.Declaration(call)
	if decl == nil || decl.Recv != nil || len(call.Args) != 2 {
		return false
	}
	c := newChange(fn)
	for _, neverNil := range []bool{false, true} {
		if c.hasHelper(decl.Name.Name, scanTemplate(neverNil)) || c.hasHelper(decl.Name.Name, compactTemplate(neverNil)) {
			return true
		}
	}
	return false
}
