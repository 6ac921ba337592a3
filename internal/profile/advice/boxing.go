package advice

// A variable, field, parameter or element of type any, to which the package only
// ever gives values of one type:
//
//	s.items = append(s.items, n) // items []any
//	record(n)                    // func record(v any)
//
// A slice that is put in a sync.Pool, and a value in a container/list or
// container/heap, are boxed too.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// A flow is a value that is given to a variable, or to an element of one.
type flow struct {
	code
	value ast.Expr
}

func boxings(pkg *facts.Package) (found []Opening) {
	var holders []*types.Var
	flows := map[*types.Var][]flow{}
	for _, fn := range pkg.Funcs {
		c := code{fn}
		for e := range facts.All[ast.Expr](fn.Body) {
			if s, ok := c.boxedByLibrary(e); ok {
				found = append(found, c.opening(s, e))
			} else if holder := c.holderOf(e); holder != nil && !c.IsNil(e) {
				if flows[holder] == nil {
					holders = append(holders, holder)
				}
				flows[holder] = append(flows[holder], flow{c, e})
			}
		}
	}
	for _, holder := range holders {
		found = append(found, unboxed(holder, flows[holder])...)
	}
	return found
}

func isAny(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.Empty() && !isGeneric(t)
}

// isBoxed reports whether putting e in an interface copies it to the heap.
func (c code) isBoxed(e ast.Expr) bool {
	switch c.Underlying(e).(type) {
	case *types.Basic, *types.Struct, *types.Array, *types.Slice:
		return !c.IsConstant(e) && !c.IsNil(e) && c.Underlying(e) != types.Typ[types.UnsafePointer]
	}
	return false
}

// holderOf returns the variable of this package that takes e as an any, or nil.
func (c code) holderOf(e ast.Expr) (holder *types.Var) {
	if is[*ast.ParenExpr](e) {
		return nil
	}
	place := c.Target(e)
	switch parent := c.Parent(e).(type) {
	case *ast.CallExpr:
		holder = c.Parameter(e)
		if c.calls(parent, "append") && slices.Contains(parent.Args[1:], e) && !parent.Ellipsis.IsValid() {
			holder = c.variable(parent.Args[0])
			return c.ifHolds(holder, elementOf)
		}
	case *ast.SendStmt:
		if parent.Value == e {
			return c.ifHolds(c.variable(parent.Chan), elementOf)
		}
	case *ast.KeyValueExpr:
		if v := c.variable(parent.Key); parent.Value == e && v != nil && v.IsField() {
			holder = v
		}
	}
	if element, ok := place.(*ast.IndexExpr); ok {
		return c.ifHolds(c.variable(element.X), elementOf)
	} else if place != nil {
		holder = c.variable(place)
	}
	return c.ifHolds(holder, func(t types.Type) types.Type { return t })
}

func (c code) ifHolds(v *types.Var, part func(types.Type) types.Type) *types.Var {
	if v == nil || v.Pkg() != c.Types || !isAny(part(v.Type())) {
		return nil
	}
	return v
}

func elementOf(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return types.Typ[types.Invalid]
}

func unboxed(holder *types.Var, flows []flow) []Opening {
	first := flows[0]
	typ := first.Info.TypeOf(first.value)
	differs := func(f flow) bool { return !types.Identical(f.Info.TypeOf(f.value), typ) }
	boxed := slices.DeleteFunc(slices.Clone(flows), func(f flow) bool { return !f.isBoxed(f.value) })
	if len(boxed) == 0 || slices.ContainsFunc(flows, differs) || first.needsAny(holder) {
		return nil
	}
	name, concrete := holder.Name(), first.typeName(typ)
	o := boxed[0].opening(Suggestion{
		Kind:    Unbox,
		Title:   "let " + name + " hold " + concrete + " in place of any, as this package gives it nothing else",
		Before:  name + " " + first.typeName(holder.Type()),
		After:   name + " " + first.typeName(holding(holder.Type(), typ)) + " // or use a type parameter",
		Caution: "Other packages and tests may give it other types, and nil can no longer stand for no value.",
	}, boxed[0].value)
	for _, f := range boxed {
		o.add(f.lines(f.value))
	}
	return []Opening{o}
}

// needsAny reports whether a holder is meant for several types: it is a plain
// local, an exported field, switched on, or handed to another package.
func (c code) needsAny(holder *types.Var) bool {
	isPlainLocal := holder.Kind() == types.LocalVar && isAny(holder.Type())
	if holder.Exported() || isPlainLocal {
		return true
	}
	return slices.ContainsFunc(c.Uses(holder), func(id *ast.Ident) bool {
		parent := c.Parent(id)
		for is[*ast.SelectorExpr](parent) || is[*ast.IndexExpr](parent) {
			parent = c.Parent(parent)
		}
		assertion, ok := parent.(*ast.TypeAssertExpr)
		isSwitchedOn := ok && assertion.Type == nil
		return isSwitchedOn || strings.Contains(c.callee(parent), ".")
	})
}

// holding returns a type with its any replaced.
func holding(t, concrete types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return types.NewSlice(concrete)
	case *types.Array:
		return types.NewArray(concrete, t.Len())
	case *types.Map:
		return types.NewMap(t.Key(), concrete)
	case *types.Chan:
		return types.NewChan(t.Dir(), concrete)
	}
	return concrete
}

func (c code) boxedByLibrary(e ast.Expr) (Suggestion, bool) {
	call, ok := e.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || !c.isBoxed(call.Args[len(call.Args)-1]) {
		return Suggestion{}, false
	}
	value := call.Args[len(call.Args)-1]
	name, typ := c.quote(value), c.typeName(c.Info.TypeOf(value))
	s := Suggestion{Kind: Unbox, Variant: c.callee(call), Before: c.quote(call)}
	switch {
	case c.calls(call, "(*sync.Pool).Put"):
		pool := c.quote(receiver(call))
		s.Title = "keep pointers in " + pool + ", as Put allocates a copy of each " + typ
		s.After = sketch("p := "+pool+".Get().(*"+typ+")", "…", "*p = "+name, pool+".Put(p)")
		s.Caution = "Put back the pointer that Get gave, since a new one allocates again. " +
			"New and every Get must change too."
	case c.calls(call, "(*container/list.List).PushBack", "(*container/list.List).PushFront"):
		list := c.quote(receiver(call))
		s.Title = "keep " + list + " in a []" + typ + ", as container/list boxes each value"
		s.After = list + " = append(" + list + ", " + name + ")"
		s.Caution = "A slice is cheap to change only at its end. For a queue use a ring, " +
			"and for moves from the middle a generic list."
	case c.calls(call, "container/heap.Push"):
		heap := c.quote(call.Args[0])
		items := "*" + heap
		if unary, ok := call.Args[0].(*ast.UnaryExpr); ok && unary.Op == token.AND {
			items = c.quote(unary.X)
		}
		s.Title = "add to the heap without heap.Push, which boxes each " + typ
		s.After = sketch(items+" = append("+items+", "+name+") // or whatever its Push does",
			"heap.Fix("+heap+", len("+items+")-1)")
		s.Caution = "It bypasses your Push method, so keep any indexes that it sets. heap.Pop boxes too."
	}
	return s, s.Title != ""
}
