package rules

// This file decides whether a slice or a map is only read.

import (
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// A readCheck follows a value to all its uses.
type readCheck struct {
	fn   *facts.Func
	seen map[*types.Var]bool

	noClosures bool // each function in the value is a declared one, and so has no state
}

func newReadCheck(fn *facts.Func) readCheck { return readCheck{fn: fn, seen: map[*types.Var]bool{}} }

// value reports whether what e yields, and all that it refers to, is neither
// changed nor handed to code that could keep it.
func (c readCheck) value(e ast.Expr) bool {
	fn := c.fn
	if fn.Access(e) != facts.Read {
		return false
	}
	t := firstType(fn.Info.TypeOf(e))
	if c.sharesNothing(t) {
		return true
	}
	if _, isFunction := t.Underlying().(*types.Signature); isFunction {
		return false // a call, or a range, may change what it has captured
	}
	switch parent := fn.Parent(e).(type) {
	case *ast.IndexExpr:
		return ast.Unparen(parent.X) == e && c.value(parent)
	case *ast.SelectorExpr:
		return fn.Info.Selections[parent].Kind() == types.FieldVal && c.value(parent)
	case *ast.RangeStmt:
		return c.receives(parent.Key) && c.receives(parent.Value)
	case *ast.BinaryExpr:
		return fn.IsNil(parent.X) || fn.IsNil(parent.Y)
	case *ast.CallExpr:
		return c.argument(e, parent)
	}
	target := fn.Target(e)
	return target != nil && c.receives(target)
}

// sharesNothing reports whether a copy of a value of type t gives no way to change the original.
func (c readCheck) sharesNothing(t types.Type) bool {
	return facts.EveryPart(t, func(part types.Type) bool {
		_, isFunction := part.(*types.Signature)
		return isFunction && c.noClosures || isPlainValue(part)
	})
}

func firstType(t types.Type) types.Type {
	if tuple, ok := t.(*types.Tuple); ok {
		return tuple.At(0).Type()
	}
	return t
}

// receives checks what is assigned the value, which may be nothing.
func (c readCheck) receives(target ast.Expr) bool {
	if target == nil || facts.IsBlank(target) || c.sharesNothing(c.fn.Info.TypeOf(target)) {
		return true
	}
	return c.variable(c.fn.Declared(target))
}

func (c readCheck) variable(v *types.Var) bool {
	if v == nil || c.seen[v] {
		return v != nil
	}
	c.seen[v] = true
	return every(c.fn.Uses(v), func(use *ast.Ident) bool { return c.value(use) })
}

func (c readCheck) argument(e ast.Expr, call *ast.CallExpr) bool {
	element := sliceElement(c.fn, e)
	copiesOut := element != nil && isPlainValue(element)
	switch c.fn.Callee(call) {
	case "len":
		return true
	case "append":
		return copiesOut && call.Ellipsis.IsValid() && ast.Unparen(call.Args[0]) != e
	case "copy":
		return copiesOut && ast.Unparen(call.Args[0]) != e
	case "slices.Contains", "slices.Index", "slices.ContainsFunc", "slices.IndexFunc", "slices.Equal",
		"slices.BinarySearch", "sort.SearchInts", "sort.SearchStrings", "strings.Join",
		"bytes.Equal", "bytes.Compare", "bytes.Contains", "bytes.Index", "bytes.IndexByte",
		"bytes.HasPrefix", "bytes.HasSuffix":
		return copiesOut
	}
	return c.variable(c.fn.Parameter(e))
}
