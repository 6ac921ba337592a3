package input

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/code"
)

// A field is one that a struct literal can set in both versions.
type field struct {
	param
	// guarded is whether it is unexported, and the package keeps it up.
	guarded bool
}

// literals returns the struct literals that can stand for a type. One that sets a guarded
// field is forged. So for a type with no constructor there is also a blank one, as the
// package itself would write it.
func (c *Catalog) literals(s *shape, prefix string, t types.Type) (ops []*Op) {
	structure, ok := t.Underlying().(*types.Struct)
	var owner code.Key
	if named := code.NamedOf(t); named != nil {
		owner, _ = code.KeyOf(named.Obj())
	}
	// A zero http.Client is ready to dial.
	if !ok || c.pair.New.IsStandard(owner.Path) && !printsStably(t) {
		return nil
	}
	constructed := len(c.constructors(t))+len(c.constructors(types.NewPointer(t))) > 0
	fields, whole := c.fieldsOf(structure, owner, constructed)
	full := Op{template: prefix + c.shapeOf(t).name, results: []types.Type{s.typ}, Uses: []code.Key{owner}}
	blank := full
	full.RawLiteral = !whole && constructed || slices.ContainsFunc(fields, func(f field) bool { return f.guarded })
	if full.RawLiteral && !constructed {
		ops = append(ops, c.add(withFields(blank, fields, false)))
	}
	if whole || !full.RawLiteral {
		ops = append(ops, c.add(withFields(full, fields, true)))
	}
	return ops
}

// fieldsOf also reports whether no field is out of reach, or in only one version.
func (c *Catalog) fieldsOf(structure *types.Struct, owner code.Key, constructed bool) (fields []field, whole bool) {
	declared := owner.Path != "" && !c.pair.New.IsStandard(owner.Path)
	whole = true
	for f := range structure.Fields() {
		id := code.Field{Type: owner, Name: f.Name()}
		switch part := c.shapeOf(f.Type()); {
		case declared && !c.pair.HasField(id), !f.Exported() && f.Pkg().Path() != c.pkg.ID:
			whole = false
		case part.name != "" && f.Name() != "_" && !strings.HasPrefix(part.name, "‹sync"):
			fields = append(fields, field{param{part, f.Name(), true}, !f.Exported() && (constructed || declared && c.pair.IsMaintained(id))})
		}
	}
	return fields, whole
}

// withFields completes a literal. Unless all are wanted, guarded fields are left empty.
func withFields(op Op, fields []field, all bool) Op {
	var items []string
	for _, f := range fields {
		switch {
		case all || !f.guarded:
			items, op.params = append(items, fmt.Sprintf("%s: $%d", f.name, len(op.params))), append(op.params, f.param)
		case f.kind == mapKind:
			items = append(items, f.name+": "+f.shape.name+"{}")
		}
	}
	if len(items) == len(op.params) {
		op.literalOf = op.template
	}
	op.template += "{" + strings.Join(items, ", ") + "}"
	return op
}
