package rules

// This file has small questions about types.

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

func hasType(fn *facts.Func, e ast.Expr, predeclared string) bool {
	return types.Identical(types.Default(fn.Info.TypeOf(e)), types.Universe.Lookup(predeclared).Type())
}

func isPlainInt(fn *facts.Func, e ast.Expr) bool { return hasType(fn, e, "int") }

func isPlainBytes(fn *facts.Func, e ast.Expr) bool {
	_, unnamed := types.Unalias(fn.Info.TypeOf(e)).(*types.Slice)
	return unnamed && fn.HoldsBytes(e) && fn.PortableType(e)
}

// isPlainValue reports whether a copy of a value of type t shares nothing that can change.
func isPlainValue(t types.Type) bool { return facts.MadeOf(t, types.IsConstType) }

func isStrings(t types.Type) bool { return isSliceOf(t, types.String) }

// isSliceOf reports whether t is the unnamed slice type of a predeclared type.
func isSliceOf(t types.Type, elem types.BasicKind) bool {
	return types.Identical(t, types.NewSlice(types.Typ[elem]))
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

// pointee names the type that e points to, as in "bytes.Buffer", or returns "".
func pointee(fn *facts.Func, e ast.Expr) string {
	if pointer, ok := types.Unalias(fn.Info.TypeOf(e)).(*types.Pointer); ok {
		return types.Unalias(pointer.Elem()).String()
	}
	return ""
}

func isSlice(fn *facts.Func, e ast.Expr) bool { return sliceElement(fn, e) != nil }

// sliceElement returns the type of the elements of a slice, or nil if e is something else.
func sliceElement(fn *facts.Func, e ast.Expr) types.Type {
	if slice, ok := fn.Underlying(e).(*types.Slice); ok {
		return slice.Elem()
	}
	return nil
}

func hasByteElements(fn *facts.Func, e ast.Expr) bool {
	return isSlice(fn, e) && types.Identical(sliceElement(fn, e), types.Typ[types.Byte])
}

// referenceSize is the bytes in a string or an interface, which lies between those of a pointer and a slice.
const referenceSize = 16

// roughSize returns the bytes in a value of type t, counting each string,
// reference and type parameter as referenceSize.
func roughSize(t types.Type) (size float64) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return float64(t.Len()) * roughSize(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			size += roughSize(field.Type())
		}
		return size
	case *types.Basic:
		if t.Info()&(types.IsNumeric|types.IsBoolean) != 0 {
			return float64(types.SizesFor("gc", "amd64").Sizeof(t))
		}
	}
	return referenceSize
}

// spellType returns source that means t at pos, if the file has the names for it.
func spellType(fn *facts.Func, t types.Type, pos token.Pos) (code string, ok bool) {
	code = types.TypeString(t, func(pkg *types.Package) string {
		for _, spec := range fn.File.Syntax.Imports {
			if name := fn.Info.PkgNameOf(spec); name != nil && name.Imported() == pkg && name.Name() != "." {
				return name.Name()
			}
		}
		return ""
	})
	meant, err := types.Eval(fn.Fset, fn.Types, pos, code)
	return code, err == nil && meant.IsType() && types.Identical(meant.Type, t)
}
