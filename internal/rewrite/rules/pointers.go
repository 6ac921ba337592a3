package rules

// This file serves the rules that put a pointer in the place of a large copy.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// minLargeValue is the size in bytes from which a value no longer fits the nine registers
// that amd64 has for arguments.
const minLargeValue = 80

// isLargeValue reports whether t is a struct or an array that is dear to copy.
func isLargeValue(t types.Type) bool {
	return !holdsTypeParameter(t) && types.SizesFor("gc", "amd64").Sizeof(t) >= minLargeValue
}

// holdsTypeParameter reports whether a type argument decides the size of t.
func holdsTypeParameter(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holdsTypeParameter(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsTypeParameter(f.Type()) })
	}
	_, is := types.Unalias(t).(*types.TypeParam)
	return is
}

// throughPointer mends the uses of a variable that now points to what it held.
func (c *change) throughPointer(v *types.Var) {
	for _, use := range c.fn.Uses(v) {
		switch parent := c.fn.Parent(use).(type) {
		case *ast.SelectorExpr: // goes through a pointer by itself, as an index does
			continue
		case *ast.IndexExpr:
			if ast.Unparen(parent.X) == use {
				continue
			}
		case *ast.SliceExpr:
			continue
		case *ast.UnaryExpr:
			if parent.Op == token.AND {
				c.replace(parent, use.Name)
				continue
			}
		}
		c.replace(use, "*"+use.Name)
	}
}

// isAddressable reports whether "&" can go before e, with no move to the heap that a closure would cause.
func isAddressable(fn *facts.Func, e ast.Expr) bool {
	v := fn.Storage(e)
	isCaptured := v != nil && facts.IsLocal(v) && fn.Captured(v)
	return fn.Info.Types[e].Addressable() && !isCaptured
}
