package input

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// A field is one that a struct literal can set in both versions.
type field struct {
	param
	// guarded is whether it is unexported and the package keeps it up, so that it may have an invariant.
	guarded bool
}

// literals returns the struct literals that can stand for a type. One that sets a guarded field,
// or goes round a constructor and leaves fields out, is an [Op.RawLiteral]. So for a type with no
// constructor there is also one without the guarded fields, as the package itself would write it.
func (c *Catalog) literals(s *shape, prefix string, t types.Type) (ops []*Op) {
	structure, ok := t.Underlying().(*types.Struct)
	var owner code.Key
	if named := code.NamedOf(t); named != nil {
		owner, _ = code.KeyOf(named.Obj())
	}
	if !ok {
		return nil
	}
	// Of the standard library, only plain data is safe: a zero http.Client is ready to dial.
	if c.pair.New.IsStandard(owner.Path) && !printsStably(t) {
		return nil
	}
	constructed := len(c.constructors(t))+len(c.constructors(types.NewPointer(t))) > 0
	fields, whole := c.fieldsOf(structure, owner, constructed)
	full := Op{template: prefix + c.shapeOf(t).name, results: []types.Type{s.typ}, Uses: []code.Key{owner}, isLiteral: true}
	blank := full
	skipsConstructor := constructed && !whole
	full.RawLiteral = skipsConstructor || slices.ContainsFunc(fields, func(f field) bool { return f.guarded })
	if full.RawLiteral && !constructed {
		ops = append(ops, c.add(withFields(blank, fields, false)))
	}
	if whole || !full.RawLiteral {
		ops = append(ops, c.add(withFields(full, fields, true)))
	}
	return ops
}

// fieldsOf returns the fields that a literal can set. whole is whether none is out of reach, or in
// only one version. Locks and the like from package sync are left at zero.
func (c *Catalog) fieldsOf(structure *types.Struct, owner code.Key, constructed bool) (fields []field, whole bool) {
	declared := owner.Path != "" && !c.pair.New.IsStandard(owner.Path)
	whole = true
	for f := range structure.Fields() {
		id := code.Field{Type: owner, Name: f.Name()}
		switch part := c.shapeOf(f.Type()); {
		case declared && !c.pair.HasField(id), !c.isVisible(f):
			whole = false
		case part.name != "" && f.Name() != "_" && !strings.HasPrefix(part.name, "‹sync"):
			isMaintained := declared && c.pair.IsMaintained(id)
			isKeptUp := constructed || isMaintained
			fields = append(fields, field{param{part, f.Name(), true}, !f.Exported() && isKeptUp})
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
			items = append(items, fmt.Sprintf("%s: $%d", f.name, len(op.params)))
			op.params = append(op.params, f.param)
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
