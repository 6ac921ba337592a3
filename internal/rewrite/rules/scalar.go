package rules

// This file has what the rules about encoding/binary share.

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A scalar is a fixed-size number or bool, as package binary encodes it.
type scalar struct {
	kind  *types.Basic
	size  int // 0 if the type is something else
	named bool
	order string // "LittleEndian", or "" if it is known only at run time
}

func scalarOf(t types.Type) scalar {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return scalar{}
	}
	// types.Typ has uint8 for byte.
	return scalar{kind: types.Typ[basic.Kind()], size: scalarSize(basic.Kind()), named: basic != types.Unalias(t)}
}

func scalarSize(kind types.BasicKind) int {
	switch kind {
	case types.Bool, types.Int8, types.Uint8:
		return 1
	case types.Int16, types.Uint16:
		return 2
	case types.Int32, types.Uint32, types.Float32:
		return 4
	case types.Int64, types.Uint64, types.Float64:
		return 8
	}
	return 0
}

// byteOrder returns the name of the order of package binary that e is, or "".
func byteOrder(fn *facts.Func, e ast.Expr) string {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if v, ok := fn.Info.Uses[sel.Sel].(*types.Var); ok && v.Pkg().Path() == "encoding/binary" {
			return v.Name()
		}
	}
	return ""
}

func (s scalar) orderWords() (suffix, adjective string) {
	if s.size == 1 || s.order == "" {
		return "", ""
	}
	return s.order[:1] + "E", strings.ToLower(strings.TrimSuffix(s.order, "Endian")) + "-endian "
}
