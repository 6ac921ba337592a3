package rules

// This file follows an interface, to show that nothing can tell which type it holds.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// An interfaceFlow has the variables that have been followed.
type interfaceFlow struct {
	*boxedType
	seen map[*types.Var]bool
}

// isOnlyCalled reports whether the interfaces that hold the type are used only for their methods.
func (t *boxedType) isOnlyCalled() bool {
	f := interfaceFlow{t, map[*types.Var]bool{}}
	return every(t.values, func(e ast.Expr) bool {
		if t.changedMethodOn(e) != nil {
			return f.called(e)
		}
		return !slices.Contains(t.boxed, e) || f.value(e)
	})
}

func (f interfaceFlow) value(e ast.Expr) bool {
	switch parent := f.Parent(e).(type) {
	case *ast.ExprStmt:
		return true
	case *ast.BinaryExpr:
		return f.IsNil(parent.X) || f.IsNil(parent.Y)
	case *ast.SelectorExpr:
		return f.called(e)
	case *ast.ReturnStmt:
		// The result of every call of such a method is followed.
		decl, _ := f.Owner(parent).(*ast.FuncDecl)
		return slices.Contains(f.methods, decl) && len(parent.Results) == 1 && decl.Type.Results.List[0].Names == nil
	case *ast.CallExpr:
		// Walk only calls Visit, on its visitor and on each result that is not nil.
		isWalker := f.Callee(parent) == "go/ast.Walk" && parent.Args[0] == e
		return isWalker || f.variable(f.Parameter(e))
	}
	target := f.Target(e)
	return target != nil && (facts.IsBlank(target) || f.variable(f.Local(target)))
}

// called follows the result of a method that is called on e.
func (f interfaceFlow) called(e ast.Expr) bool {
	call := methodOn(f.Around(e), e)
	// A method with several results does not return the value: see [interfaceFlow.value].
	return call != nil && (!types.IsInterface(f.Info.TypeOf(call)) || f.value(call))
}

func (f interfaceFlow) variable(v *types.Var) bool {
	if v == nil || v.Kind() == types.ResultVar || f.FileAt(v.Pos()) == nil {
		return false
	}
	if f.seen[v] {
		return true
	}
	f.seen[v] = true
	return every(f.Uses(v), func(use *ast.Ident) bool { return f.Access(use) == facts.Write || f.value(use) })
}
