package code

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// An Option is a package variable that other packages may set, or an exported field of one.
type Option struct {
	Expr string
	Type types.Type
	// HasContract marks a function with a default. A stand-in for it may break a promise that the
	// default keeps.
	HasContract bool
}

// Options returns those of a package that the old code can read. A collection counts only if it
// starts as nil, since any other is more likely a table.
func (p *Pair) Options(path string, old *Reach) (options []Option) {
	for _, d := range p.New.Package(path).Decls {
		_, isVar := d.Object.(*types.Var)
		if !isVar || !d.Object.Exported() || !old.Has(d.Key) || !p.SameType(d.Key) {
			continue
		}
		hasDefault := len(d.Node.(*ast.ValueSpec).Values) > 0
		switch t := d.Object.Type(); t.Underlying().(type) {
		case *types.Basic, *types.Signature, *types.Map, *types.Slice:
			if !p.isAssigned(d) && (isOptionType(t) || !hasDefault) {
				options = append(options, Option{d.Name, t, hasDefault && holdsCode(t)})
			}
		case *types.Struct, *types.Pointer:
			if _, isPointer := t.Underlying().(*types.Pointer); isPointer && !hasDefault {
				continue
			}
			for _, f := range p.OptionFields(t, old) {
				options = append(options, Option{d.Name + "." + f.Name(), f.Type(), holdsCode(f.Type())})
			}
		}
	}
	return options
}

// isAssigned reports whether a function of its package may change a variable once that has loaded.
// Then the function is the way to set it.
func (p *Pair) isAssigned(variable *Decl) bool {
	return slices.ContainsFunc(variable.Package.Decls, func(d *Decl) bool {
		return d.Func() != nil && !d.IsInit() && d.summary().written[variable.Key]
	})
}

// OptionFields returns the fields of a struct, or of one behind a pointer, that are there for users
// to set: exported scalars and functions that the old code reads, and that no method assigns to.
func (p *Pair) OptionFields(t types.Type, old *Reach) (fields []*types.Var) {
	named := NamedOf(t)
	if named == nil || !named.Obj().Exported() || named.TypeArgs().Len() > 0 {
		return nil
	}
	owner, ok := KeyOf(named.Obj())
	if !ok || !p.New.IsOwn(owner.Path) {
		return nil
	}
	structure, ok := named.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for f := range structure.Fields() {
		id := Field{owner, f.Name()}
		if !f.Exported() || !isOptionType(f.Type()) || !p.HasField(id) {
			continue
		}
		reads := func(d *Decl) bool { return d.summary().read[id] }
		maintains := func(d *Decl) bool { return d.Func() != nil && d.Func().Recv != nil && d.summary().set[id] }
		if slices.ContainsFunc(old.Decls(), reads) && !slices.ContainsFunc(p.New.Package(owner.Path).Decls, maintains) {
			fields = append(fields, f)
		}
	}
	return fields
}

func isOptionType(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Basic, *types.Signature:
		return true
	}
	return false
}

// ChangesState reports whether a function may carry something else from call to call than it did:
// edited code in its reach uses a new field, may write a package variable, or sets other fields.
func (p *Pair) ChangesState(reach *Reach) bool {
	return slices.ContainsFunc(reach.Decls(), func(d *Decl) bool {
		if d.Func() == nil || d.IsInit() || !p.EditedByUser(d.Key) {
			return false
		}
		now, was := d.summary(), new(summary)
		if old := p.Old.Decl(d.Key); old != nil {
			was = old.summary()
		}
		for field := range now.read {
			if p.New.IsOwn(field.Type.Path) && !p.HasField(field) {
				return true
			}
		}
		return len(now.written)+len(was.written) > 0 || !maps.Equal(now.set, was.set)
	})
}
