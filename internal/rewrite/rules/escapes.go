package rules

// This file has questions about what is put on the heap, for the rules that repair escapes.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// maxObjectSize bounds what moves from the heap to the stack, to keep frames small.
const maxObjectSize = 1024

// mustNotBeCopied reports whether t holds a lock or a strings.Builder.
func mustNotBeCopied(t types.Type) bool {
	switch parts := t.Underlying().(type) {
	case *types.Array:
		return mustNotBeCopied(parts.Elem())
	case *types.Struct:
		locks := types.NewMethodSet(types.NewPointer(t)).Lookup(nil, "Lock") != nil
		return locks || t.String() == "strings.Builder" ||
			slices.ContainsFunc(slices.Collect(parts.Fields()), func(f *types.Var) bool { return mustNotBeCopied(f.Type()) })
	}
	return false
}

// boxAllocates reports whether an interface needs memory of its own to hold a value of type t.
func boxAllocates(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return false
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return false
		}
	case *types.Struct:
		if t.NumFields() == 1 {
			return boxAllocates(t.Field(0).Type())
		}
	}
	return roughSize(t) > 1 // the runtime has a table of all bytes
}

// boxedAs returns the interface type that the code around e converts it to, or nil.
func boxedAs(fn *facts.Func, e ast.Expr) types.Type {
	t := receivingType(fn, fn.Parenthesised(e).(ast.Expr))
	if _, generic := types.Unalias(t).(*types.TypeParam); t == nil || generic || !types.IsInterface(t) {
		return nil
	}
	return t
}

// receivingType returns the type of the parameter, result, variable or element that e is given to, or nil.
func receivingType(fn *facts.Func, e ast.Expr) types.Type {
	switch parent := fn.Parent(e).(type) {
	case *ast.CallExpr:
		return parameterType(fn, parent, slices.Index(parent.Args, e))
	case *ast.ReturnStmt:
		return fn.SignatureOf(fn.Owner(parent)).Results().At(slices.Index(parent.Results, e)).Type()
	case *ast.KeyValueExpr:
		if parent.Value != e {
			return nil
		}
		literal := fn.Parent(parent).(*ast.CompositeLit)
		if _, isStruct := fn.Underlying(literal).(*types.Struct); isStruct {
			return fn.Info.TypeOf(parent.Key)
		}
		return elementType(fn, literal)
	case *ast.CompositeLit:
		if fields, isStruct := fn.Underlying(parent).(*types.Struct); isStruct {
			return fields.Field(slices.Index(parent.Elts, e)).Type()
		}
		return elementType(fn, parent)
	}
	if target := fn.Target(e); target != nil && !facts.IsBlank(target) {
		return fn.Info.TypeOf(target)
	}
	return nil
}

func parameterType(fn *facts.Func, call *ast.CallExpr, i int) types.Type {
	if i < 0 || fn.Spreads(call) {
		return nil
	}
	if fn.Info.Types[call.Fun].IsType() {
		return fn.Info.TypeOf(call)
	}
	sig, ok := fn.Underlying(call.Fun).(*types.Signature)
	if !ok {
		return nil
	}
	if last := sig.Params().Len() - 1; sig.Variadic() && i >= last {
		return sig.Params().At(last).Type().Underlying().(*types.Slice).Elem()
	}
	return sig.Params().At(i).Type()
}

func elementType(fn *facts.Func, literal *ast.CompositeLit) types.Type {
	_, isPointer := fn.Underlying(literal).(*types.Pointer) // the & of an element may be left out
	if container, ok := fn.Underlying(literal).(interface{ Elem() types.Type }); ok && !isPointer {
		return container.Elem()
	}
	return nil
}

// typeWord returns a word for a type, to name things after: "Key", "strings", "value".
func typeWord(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return t.Obj().Name()
	case *types.Basic:
		return t.Name()
	case *types.Pointer:
		return typeWord(t.Elem())
	case *types.Slice:
		return typeWord(t.Elem()) + "s"
	case *types.Map:
		return "map"
	}
	return "value"
}

// switchedOn returns the x of "switch v := x.(type)".
func switchedOn(stmt *ast.TypeSwitchStmt) ast.Expr {
	if binding, ok := stmt.Assign.(*ast.AssignStmt); ok {
		return ast.Unparen(binding.Rhs[0]).(*ast.TypeAssertExpr).X
	}
	return ast.Unparen(stmt.Assign.(*ast.ExprStmt).X).(*ast.TypeAssertExpr).X
}

// bindsIn reports whether id is a use of the v of "switch v := x.(type)".
func bindsIn(fn *facts.Func, stmt *ast.TypeSwitchStmt, id *ast.Ident) bool {
	binding, ok := stmt.Assign.(*ast.AssignStmt)
	return ok && fn.Info.Uses[id] != nil && fn.Info.Uses[id].Pos() == binding.Lhs[0].Pos()
}
