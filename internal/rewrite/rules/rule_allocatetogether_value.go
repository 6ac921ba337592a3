package rules

// This file turns a private pointer field into a value, where every struct has a part of its own there.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// A valueField is a pointer field that can hold its object itself.
type valueField struct {
	field *types.Var
	typ   *ast.StarExpr
	given []ast.Expr // the new object of each literal
	reads []ast.Expr
}

// asValueField reports whether a part's field is never nil, never changes, and is all that leads to its object.
func (g *ownerGroup) asValueField(p ownedPart) (v valueField, ok bool) {
	fn, owner := g.fn, g.fn.FieldOwner(p.field)
	if owner == nil || p.slices || !fn.Internal(owner.Obj()) || !g.livesWithOwner(p) {
		return v, false
	}
	declaration := fn.Parent(fn.Declarer(p.field)).(*ast.Field)
	v = valueField{field: p.field}
	if v.typ, ok = declaration.Type.(*ast.StarExpr); !ok || len(declaration.Names) > 1 || fn.Around(declaration) == nil {
		return v, false
	}
	// A larger field moves those after it.
	layoutShows := castsStructs(fn) || holdsAtomicWord(owner, fn.Types, hasImport(fn.Types, "sync/atomic"))
	if layoutShows || fn.TestsMaySelect(p.field.Name()) || types.Identical(fn.Info.TypeOf(v.typ.X), owner) {
		return v, false
	}
	isKnownUse := func(use *ast.Ident) bool { return fn.Around(use) != nil && v.add(fn, fieldPlace(fn, use)) }
	isFilled := func(use *ast.Ident) bool { return v.isFilledAt(fn, use) }
	return v, every(fn.Uses(p.field), isKnownUse) && every(fn.Uses(owner.Obj()), isFilled) && fn.Unexposed(owner)
}

func (v *valueField) add(fn *facts.Func, place ast.Expr) bool {
	if _, isKey := place.(*ast.Ident); isKey {
		made := valueGiven(fn, place)
		v.given = append(v.given, made)
		if !isPointer(fn.Info.TypeOf(made)) {
			return false
		}
		_, isStruct := fn.Underlying(v.typ.X).(*types.Struct)
		_, isNew := objectValue(fn, made)
		return isStruct && isNew
	}
	v.reads = append(v.reads, place)
	_, isCompared := fn.Parent(place).(*ast.BinaryExpr)
	return fn.Access(place) == facts.Read && !isCompared
}

// isFilledAt reports whether a mention of the owner's type makes no value that lacks the part.
func (v *valueField) isFilledAt(fn *facts.Func, typeName *ast.Ident) bool {
	switch parent := fn.Parent(typeName).(type) {
	case *ast.StarExpr:
		return !makesElidedLiteral(fn, parent)
	case *ast.CompositeLit:
		address, ok := fn.Parent(parent).(*ast.UnaryExpr)
		return ok && address.Op == token.AND &&
			slices.ContainsFunc(v.given, func(made ast.Expr) bool { return fn.Parent(fn.Parent(made)) == ast.Node(parent) })
	case *ast.CallExpr: // as in "var _ io.Writer = new(T)"
		spec, ok := fn.Parent(parent).(*ast.ValueSpec)
		return ok && makesObject(fn, parent) && every(spec.Names, func(name *ast.Ident) bool { return facts.IsBlank(name) })
	}
	return false
}

// makesElidedLiteral reports whether the package makes a value of a pointer type without naming it, as []*T{{}} does.
func makesElidedLiteral(fn *facts.Func, pointer ast.Expr) bool {
	type question struct{}
	elided := facts.Remember(fn.Package, question{}, func() (all []types.Type) {
		for e, tv := range fn.Info.Types {
			if literal, ok := e.(*ast.CompositeLit); ok && literal.Type == nil {
				if _, isAddress := tv.Type.Underlying().(*types.Pointer); isAddress {
					all = appendNew(all, tv.Type.Underlying())
				}
			}
		}
		return all
	})
	return slices.ContainsFunc(elided, func(t types.Type) bool { return types.Identical(t, fn.Info.TypeOf(pointer)) })
}

func (v valueField) rewrite(c *change) {
	fn := c.fn
	for _, read := range v.reads {
		part := c.at(read)
		switch parent := fn.Parent(read).(type) {
		case *ast.SelectorExpr: // takes the address by itself
		case *ast.StarExpr:
			part.replaceSpan(parent.Pos(), parent.X.Pos(), "")
		default:
			part.insert(read.Pos(), "&")
		}
	}
	for _, made := range v.given {
		part := c.at(made)
		switch call, isCall := made.(*ast.CallExpr); {
		case !isCall:
			part.replaceSpan(made.Pos(), made.(*ast.UnaryExpr).X.Pos(), "")
		case makesObject(fn, call):
			part.replace(call, part.text(call.Args[0])+"{}")
		default:
			part.insert(call.Pos(), "*")
		}
	}
	c.at(v.typ).replaceSpan(v.typ.Pos(), v.typ.X.Pos(), "")
}

// holdByValue returns the change for the parts whose fields can be values, or nil.
func (g *ownerGroup) holdByValue(ownerType string) *change {
	c, held := newChange(g.fn), ownerGroup{}
	for _, p := range g.parts {
		if v, ok := g.asValueField(p); ok {
			v.rewrite(c)
			held.parts = append(held.parts, p)
		}
	}
	if held.parts == nil {
		return nil
	}
	if !g.fn.Unreflected(g.fn.FieldOwner(held.parts[0].field)) {
		c.assuming("no other package looks into the %s by reflection, as fmt does, or sets a finalizer on it", ownerType)
	}
	return c.titled("have the %s hold its %s by value", ownerType, held.partNames())
}

// castsStructs reports whether the package uses package unsafe on any struct.
func castsStructs(fn *facts.Func) bool {
	type question struct{}
	isUnsafe := func(e ast.Expr) bool {
		name, _ := e.(*ast.Ident)
		used := fn.Info.Uses[name]
		return used != nil && used.Pkg() == types.Unsafe || fn.Info.TypeOf(e) != nil && fn.Underlying(e) == types.Typ[types.UnsafePointer]
	}
	return hasImport(fn.Types, "unsafe") && facts.Remember(fn.Package, question{}, func() bool {
		for e := range fn.Info.Types {
			call, ok := e.(*ast.CallExpr)
			if ok && facts.Any(call, isUnsafe) && facts.Any(call, func(e ast.Expr) bool { return leadsToStruct(fn.Info.TypeOf(e)) }) {
				return true
			}
		}
		return false
	})
}

// leadsToStruct reports whether t, which may be nil, is a struct, or holds or points to some.
func leadsToStruct(t types.Type) bool {
	const maxDepth = 8 // a type such as "type list []list" has no end
	for depth := 0; t != nil && depth < maxDepth; depth++ {
		switch underlying := t.Underlying().(type) {
		case *types.Struct:
			return true
		case interface{ Elem() types.Type }:
			t = underlying.Elem()
		default:
			return false
		}
	}
	return t != nil
}
