package rules

// This file finds the calls of a function, for the rules that change its type.

import (
	"bytes"
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// allCallsOf returns the calls of a function that can be edited, and why its type still cannot change, or "".
func allCallsOf(fn *facts.Func, decl *ast.FuncDecl) (calls []*ast.CallExpr, why string) {
	calls, areAll := editableCalls(fn, decl)
	switch {
	case len(calls) > 0 && interfaceMayNeed(fn, decl):
		why = "an interface may need the method as it is"
	case len(calls) > 0 && mayBeCalledUnseen(fn, decl):
		why = "the tests or another build may call the function"
	case !areAll:
		why = "the function is used other than by a call that can be edited"
	}
	return calls, why
}

// editableCalls returns the calls that name a function from a function of an editable file, and whether it has no other use.
func editableCalls(fn *facts.Func, decl *ast.FuncDecl) (calls []*ast.CallExpr, areAll bool) {
	uses := fn.Uses(fn.Info.Defs[decl.Name])
	for _, use := range uses {
		call := facts.Enclosing[*ast.CallExpr](fn.Package, use)
		isCalled := call != nil && call.Fun.End() == use.End() && fn.Declaration(call) == decl
		if isCalled && fn.Around(call) != nil && fn.Owner(call) != nil {
			calls = append(calls, call)
		}
	}
	return calls, len(calls) == len(uses)
}

// passesReceiver reports whether call is of a method expression, such as T.m(t).
func passesReceiver(fn *facts.Func, call *ast.CallExpr) bool {
	method, isSelected := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return isSelected && fn.Info.Types[method.X].IsType()
}

// mayBeCalledUnseen reports whether another package, a test or another build may use a function of an editable file.
func mayBeCalledUnseen(fn *facts.Func, decl *ast.FuncDecl) bool {
	return !fn.Internal(fn.Info.Defs[decl.Name]) || bytes.Contains(fn.FileAt(decl.Pos()).Source, []byte("//go:linkname"))
}

// interfaceMayNeed reports whether decl is a method, and an interface of the package has one of
// that name. No other package can declare such an interface if the name is unexported.
func interfaceMayNeed(fn *facts.Func, decl *ast.FuncDecl) bool {
	if decl.Recv == nil {
		return false
	}
	for id, obj := range fn.Info.Defs {
		if _, isFunction := obj.(*types.Func); isFunction && id.Name == decl.Name.Name {
			if _, isListed := fn.Parent(id).(*ast.Field); isListed {
				return true
			}
		}
	}
	return false
}
