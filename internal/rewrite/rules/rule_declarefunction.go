package rules

// declare-function makes calls direct, and so lets them be inlined:
//
//	var isBlank = func(b byte) bool {…}      func isBlank(b byte) bool {…}

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var declareFunction = newRule("declare-function", "declare a function in place of a variable that holds one", findFunctionVariables,
	winsAtAnySize()).shallow()

func findFunctionVariables(fn *facts.Func) []finding {
	decl, ok := fn.Decl.(*ast.GenDecl)
	literal := fn.Parent(fn.Body)
	spec, isValue := fn.Parent(literal).(*ast.ValueSpec)
	if !ok || !isValue || decl.Lparen.IsValid() || len(spec.Names) != 1 || spec.Type != nil || spec.Values[0] != literal {
		return nil
	}
	v := fn.Declared(spec.Names[0])
	if v == nil || v.Exported() || !fn.Fixed(v) {
		return nil
	}
	costly := []ast.Node{literal.(*ast.FuncLit).Type}
	for _, use := range fn.Uses(v) {
		if call, ok := fn.Parent(use).(*ast.CallExpr); ok && call.Fun == use {
			costly = append(costly, use)
		}
	}
	if len(costly) == 1 {
		return nil
	}
	if why := whyStaysVariable(fn, v); why != "" {
		return []finding{refuse("", costly[0], why)}
	}
	c := newChange(fn)
	c.replaceSpan(decl.Pos(), literal.(*ast.FuncLit).Type.Params.Pos(), "func "+v.Name())
	return []finding{offer("", costly, c.titled("declare %s as a function", v.Name()))}
}

func whyStaysVariable(fn *facts.Func, v *types.Var) string {
	mayReorder := func(use *ast.Ident) bool {
		user := fn.Around(use)
		return user == nil || fn.Owner(use) == nil || user.StartupWithout(v) != facts.Ordered
	}
	isCompared := func(use *ast.Ident) bool {
		_, ok := fn.Parent(use).(*ast.BinaryExpr)
		return ok
	}
	switch {
	case slices.ContainsFunc(fn.Uses(v), isCompared):
		return v.Name() + " is compared with nil, which go vet rejects for a function"
	case !fn.Internal(v):
		return "a test or another build may assign to " + v.Name()
	case slices.ContainsFunc(fn.Uses(v), mayReorder):
		return becauseStartup
	case fn.SeesFrames(fn.Body):
		return "it calls code that may look at the stack, where its name would change"
	}
	return ""
}
