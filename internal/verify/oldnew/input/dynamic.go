package input

import (
	"go/token"
	"go/types"
	"reflect"
	"strconv"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A dynamic type is one that a test put in an empty interface, rebuilt from its structure with no
// name. It is known only after the binaries are built, so no op makes its values. The probe makes
// them by reflection, from [probe.Value.Type].

// dynamicOf returns the one description of all recorded types that have the structure of t, or nil
// if values of it cannot be built. empty is the plan's shape of the empty interface.
func (g *Generator) dynamicOf(t *probe.Type, empty *shape) *probe.Type {
	s := g.dynamicShape(*t, empty)
	if s == nil {
		return nil
	}
	if g.dynamicTypes[s.name] == nil {
		g.dynamicTypes[s.name] = t
		g.dynamicShapes.Store(t, s)
	}
	return g.dynamicTypes[s.name]
}

// shapeOfDynamic takes a type that dynamicOf has returned.
func (c *Catalog) shapeOfDynamic(t *probe.Type) *shape {
	s, _ := c.dynamicShapes.Load(t)
	return s.(*shape)
}

// dynamicShape leaves the catalog's own shapes alone, as other generators are reading them.
func (g *Generator) dynamicShape(t probe.Type, empty *shape) *shape {
	switch {
	case t.Kind == reflect.Invalid:
		return nil
	case t.Kind == reflect.Interface:
		return empty
	case t.IsTime():
		return g.shapeNamed("‹time›.Time")
	}
	var parts []*shape
	for _, part := range t.Parts {
		s := g.dynamicShape(part, empty)
		if s == nil {
			return nil
		}
		parts = append(parts, s)
	}
	s := compound(t, parts)
	if s == nil {
		s = &shape{typ: types.Universe.Lookup(t.Kind.String()).Type()}
		g.classifyBasic(s, s.typ.(*types.Basic))
	}
	s.isDynamic = true
	s.name = types.TypeString(s.typ, func(pkg *types.Package) string { return "‹" + pkg.Path() + "›" })
	return s
}

// compound returns the shape of a type with parts, or nil for a scalar.
func compound(t probe.Type, parts []*shape) *shape {
	switch t.Kind {
	case reflect.Array:
		return &shape{kind: arrayKind, elem: parts[0], length: t.Len, typ: types.NewArray(parts[0].typ, int64(t.Len))}
	case reflect.Slice:
		if t.Parts[0].Kind == reflect.Uint8 {
			return &shape{kind: bytesKind, elem: parts[0], typ: bytesType}
		}
		return &shape{kind: sliceKind, elem: parts[0], typ: types.NewSlice(parts[0].typ)}
	case reflect.Pointer:
		return &shape{kind: pointerKind, elem: parts[0], typ: types.NewPointer(parts[0].typ)}
	case reflect.Map:
		return &shape{kind: mapKind, key: parts[0], elem: parts[1], typ: types.NewMap(parts[0].typ, parts[1].typ)}
	case reflect.Struct:
		s := &shape{kind: structKind}
		var fields []*types.Var
		var tags []string
		for i, part := range t.Parts {
			s.fields = append(s.fields, param{shape: parts[i], name: part.Field, optional: true})
			fields, tags = append(fields, types.NewField(token.NoPos, nil, part.Field, parts[i].typ, false)), append(tags, part.Tag)
		}
		s.typ = types.NewStruct(fields, tags)
		return s
	}
	return nil
}

// shapeNamed returns one of the plan's that can be built, or nil.
func (p *Plan) shapeNamed(name string) *shape {
	for _, s := range p.shapes {
		if s.name == name && p.canBuild(s) {
			return s
		}
	}
	return nil
}

// dynamic makes a random value of one of the types that the tests put in empty interfaces.
func (g *Generator) dynamic(depth int) probe.Value {
	t := pick(g, g.dynamicOrder)
	return probe.Value{Type: t, Items: []probe.Value{g.value(param{shape: g.shapeOfDynamic(t)}, depth)}}
}

// maxFields bounds those of a struct that is made to have a named size, as a test spells out each.
const maxFields = 300

// withFields returns a dynamic struct, or a pointer to one, with n fields like its own, if v is one.
// They have no tags, which would give many of them one name.
func (g *Generator) withFields(v probe.Value, empty *shape, n int) []probe.Value {
	structure, fields := *v.Type, v.Items[0]
	isPointer := structure.Kind == reflect.Pointer && !fields.Nil
	if isPointer {
		structure, fields = structure.Parts[0], fields.Items[0]
	}
	if structure.Kind != reflect.Struct || structure.IsTime() || len(fields.Items) == 0 {
		return nil
	}
	wide, value := probe.Type{Kind: reflect.Struct}, probe.Value{}
	for i := range n {
		part := structure.Parts[i%len(structure.Parts)]
		part.Field, part.Tag = part.Field+"_"+strconv.Itoa(i), ""
		wide.Parts, value.Items = append(wide.Parts, part), append(value.Items, fields.Items[i%len(fields.Items)])
	}
	if isPointer {
		wide, value = probe.Type{Kind: reflect.Pointer, Parts: []probe.Type{wide}}, probe.Value{Items: []probe.Value{value}}
	}
	return []probe.Value{{Type: g.dynamicOf(&wide, empty), Items: clone([]probe.Value{value})}}
}
