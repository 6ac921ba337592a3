package probe

import (
	"reflect"
	"slices"
	"time"
)

// maxTypeParts bounds a type's description, which a printed test spells out.
const maxTypeParts = 150

var timeType = reflect.TypeFor[time.Time]()

// A Type describes one by its structure. That lets a program pass a value like those of a type
// that only the tests declare, as they do to a decoder or an encoder.
//
// It has no methods, no unexported fields and no fields that lead back to it. Its kind is
// [reflect.Invalid] if it is a function or the like, and any interface counts as the empty one.
type Type struct {
	Kind  reflect.Kind
	Name  string // as path.Name, if it is declared
	Len   int    // of an array
	Parts []Type // the element, a map's key and element, or the fields
	// These are set for a field.
	Field, Tag string
}

// IsTime reports whether it is time.Time, the one type that is known by its name.
func (t Type) IsTime() bool { return t.Name == "time.Time" }

// describedTypes is guarded by the recorder's lock.
var describedTypes = map[reflect.Type]*Type{}

func typeOf(t reflect.Type) *Type {
	if describedTypes[t] == nil {
		described := new(typeDescriber).describe(t)
		describedTypes[t] = &described
	}
	return describedTypes[t]
}

type typeDescriber struct {
	parts int
	open  []reflect.Type
}

func (d *typeDescriber) describe(t reflect.Type) (described Type) {
	if t.PkgPath() != "" {
		described.Name = qualified(t)
	}
	d.parts++
	if d.parts > maxTypeParts || slices.Contains(d.open, t) {
		return described
	}
	d.open = append(d.open, t)
	defer func() { d.open = d.open[:len(d.open)-1] }()
	switch t.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return described
	case reflect.Array:
		described.Len, described.Parts = t.Len(), []Type{d.describe(t.Elem())}
	case reflect.Slice, reflect.Pointer:
		described.Parts = []Type{d.describe(t.Elem())}
	case reflect.Map:
		described.Parts = []Type{d.describe(t.Key()), d.describe(t.Elem())}
	case reflect.Struct:
		described.Parts = d.fields(t)
	}
	if !slices.ContainsFunc(described.Parts, func(part Type) bool { return part.Kind == reflect.Invalid }) {
		described.Kind = t.Kind()
	}
	return described
}

func (d *typeDescriber) fields(t reflect.Type) (fields []Type) {
	for i := range t.NumField() {
		field := t.Field(i)
		if !field.IsExported() {
			continue
		}
		if part := d.describe(field.Type); part.Kind != reflect.Invalid {
			part.Field, part.Tag = field.Name, string(field.Tag)
			fields = append(fields, part)
		}
	}
	return fields
}

// make returns the type without a name that has this structure.
func (t Type) make() reflect.Type {
	switch {
	case t.IsTime():
		return timeType
	case t.Kind == reflect.Interface:
		return reflect.TypeFor[any]()
	case t.Kind == reflect.Array:
		return reflect.ArrayOf(t.Len, t.Parts[0].make())
	case t.Kind == reflect.Slice:
		return reflect.SliceOf(t.Parts[0].make())
	case t.Kind == reflect.Pointer:
		return reflect.PointerTo(t.Parts[0].make())
	case t.Kind == reflect.Map:
		return reflect.MapOf(t.Parts[0].make(), t.Parts[1].make())
	case t.Kind == reflect.Struct:
		var fields []reflect.StructField
		for _, part := range t.Parts {
			fields = append(fields, reflect.StructField{Name: part.Field, Type: part.make(), Tag: reflect.StructTag(part.Tag)})
		}
		return reflect.StructOf(fields)
	}
	scalars := []any{false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0}
	return reflect.TypeOf(scalars[slices.IndexFunc(scalars, func(v any) bool { return reflect.TypeOf(v).Kind() == t.Kind })])
}
