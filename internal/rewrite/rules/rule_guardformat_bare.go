package rules

// This file guards a wrapper of fmt that is often called with a format alone:
//
//	fmt.Fprintf(&p.out, format, args...)    p.out.WriteString(format), if that has nothing to fill in

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// guardBareFormat returns nil for a call of another shape.
func guardBareFormat(fn *facts.Func, call *ast.CallExpr) *change {
	if !call.Ellipsis.IsValid() || len(call.Args) < 2 {
		return nil
	}
	format, args := call.Args[len(call.Args)-2], call.Args[len(call.Args)-1]
	g := guardedPrint{call: call, stmt: fn.Statement(call)}
	isSprintf := fn.Callee(call) == "fmt.Sprintf" && !isWholeStatement(fn, call)
	isBuffered := fn.Callee(call) == "fmt.Fprintf" && writerOf(fn, call.Args[0]).inMemory()
	if !isSprintf && !isBuffered || wordsFailure(fn, call) || !g.repeatsStatement(fn) {
		return nil
	}
	if !forwardsFormat(fn, format, args) || testsLength(fn, args) {
		return nil
	}
	c := newChange(fn).winsIf(true)
	slow, text := c.text(g.stmt), c.text(format)
	switch {
	case isBuffered:
		c.replace(call, writerOf(fn, call.Args[0]).receiver(c)+".WriteString("+text+")")
	case mayBeKept(fn, call):
		c.replace(call, c.cloned(text))
	default:
		c.replace(call, text)
	}
	condition := fmt.Sprintf(`len(%s) == 0 && !%s.Contains(%s, "%%")`, c.text(args), c.pkg("strings"), text)
	c.branchOn(g.stmt, nil, condition, slow)
	return c.titled("skip fmt for a format alone in %s", abridged(fn.File.Text(call)))
}

// forwardsFormat reports whether format and args are the last parameters of the function, which
// never assigns them, and whether some call in the package passes no args.
func forwardsFormat(fn *facts.Func, format, args ast.Expr) bool {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok {
		return false
	}
	function := fn.Info.Defs[decl.Name].(*types.Func)
	params := function.Signature().Params()
	last := params.Len() - 1
	isForwarded := function.Signature().Variadic() && last > 0 && params.At(last) == fn.Var(args) && params.At(last-1) == fn.Var(format)
	if !isForwarded || !fn.Fixed(fn.Var(format)) || !fn.Fixed(fn.Var(args)) {
		return false
	}
	return slices.ContainsFunc(fn.Uses(function), func(use *ast.Ident) bool {
		call := facts.Enclosing[*ast.CallExpr](fn.Package, use)
		return call != nil && fn.Declaration(call) == decl && len(call.Args) == last
	})
}

func testsLength(fn *facts.Func, args ast.Expr) bool {
	return slices.ContainsFunc(fn.Uses(fn.Var(args)), func(use *ast.Ident) bool { return lengthTaken(fn, use) != nil })
}
