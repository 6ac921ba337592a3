package keep

// This file makes up plain values.

import (
	"fmt"
	"go/types"
	"path"
	"strings"
)

// deepestValue bounds the nesting of a made-up value, which may be of a recursive type.
const deepestValue = 3

// declared returns what follows a variable's name in its declaration: ":= value", or just
// the type if it has to do with its zero value.
func (w *speller) declared(t types.Type) string {
	value := w.value(t, 0)
	_, isBasic := t.Underlying().(*types.Basic)
	hasDefaultType := t == types.Typ[types.Int] || t == types.Typ[types.String] || t == types.Typ[types.Bool]
	switch {
	case value == "":
		return w.spell(t)
	case isBasic && !hasDefaultType:
		return w.spell(t) + " = " + value
	}
	return ":= " + value
}

func isNilAsZero(t types.Type) bool {
	_, isParameter := t.(*types.TypeParam)
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Signature, *types.Map, *types.Chan:
		return !isParameter
	}
	return false
}

// isStream reports whether a call may use up or fill the value made for a type. io.Discard never fills.
func isStream(t types.Type) bool {
	hasStreamMethod := hasMethod(t, "Read") || hasMethod(t, "Write") || hasMethod(t, "Scan") || hasMethod(t, "Next")
	return hasStreamMethod && types.TypeString(t, nil) != "io.Writer"
}

// standardValue returns a value of a common type whose zero value is of no use, or "".
func (w *speller) standardValue(t types.Type) string {
	call := func(importPath, text string) string {
		return w.qualifier(types.NewPackage(importPath, path.Base(importPath))) + "." + text
	}
	switch types.TypeString(t, nil) {
	case "any", "interface{}":
		return `"example"`
	case "error":
		return call("errors", `New("example")`)
	case "[]byte":
		return `[]byte("example")`
	case "context.Context":
		return call("context", "Background()")
	case "io.Reader":
		return call("strings", `NewReader("example")`)
	case "io.Writer":
		return call("io", "Discard")
	case "net/http.ResponseWriter":
		return call("net/http/httptest", "NewRecorder()")
	case "*net/http.Request":
		return call("net/http/httptest", `NewRequest("GET", "/", nil)`)
	case "*regexp.Regexp":
		return call("regexp", `MustCompile("example")`)
	}
	return ""
}

// value returns an expression of a type that is neither nil nor empty, or "" if it knows none.
func (w *speller) value(t types.Type, depth int) string {
	w.madeStream = w.madeStream || isStream(t)
	if value := w.standardValue(t); value != "" || depth > deepestValue {
		return value
	}
	if name := namedType(t); name != nil && name.Pkg() != nil && name.Pkg() != w.pkg && !name.Exported() {
		return ""
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicValue(u)
	case *types.Pointer:
		if _, isStruct := u.Elem().Underlying().(*types.Struct); isStruct {
			if value := w.value(u.Elem(), depth+1); value != "" {
				return "&" + value
			}
		}
		return "new(" + w.spell(u.Elem()) + ")"
	case *types.Struct:
		return w.spell(t) + "{" + w.fields(u, depth) + "}"
	case *types.Slice:
		return w.spell(t) + "{" + w.value(u.Elem(), depth+1) + "}"
	case *types.Map:
		return w.spell(t) + "{}"
	case *types.Signature:
		return w.stubFunction(u)
	}
	return ""
}

func basicValue(t *types.Basic) string {
	switch {
	case t.Info()&types.IsString != 0:
		return `"example"`
	case t.Info()&types.IsNumeric != 0:
		return "8" // small enough for any type, and for a size
	case t.Info()&types.IsBoolean != 0:
		return "false"
	}
	return ""
}

// fields fills those of the package's own that would be nil. A number in a field is often an
// index or a count, for which zero is safest.
func (w *speller) fields(t *types.Struct, depth int) string {
	var filled []string
	for field := range t.Fields() {
		if field.Pkg() != w.pkg || field.Name() == "_" || !isNilAsZero(field.Type()) {
			continue
		}
		// A link to its own kind is the end of a list or a tree.
		if pointer, ok := field.Type().(*types.Pointer); ok && types.Identical(pointer.Elem().Underlying(), t) {
			continue
		}
		if value := w.value(field.Type(), depth+1); value != "" {
			filled = append(filled, field.Name()+": "+value)
		}
	}
	return strings.Join(filled, ", ")
}

// stubFunction returns a literal that gives zero values.
func (w *speller) stubFunction(sig *types.Signature) string {
	var results []*types.Var
	for result := range sig.Results().Variables() {
		results = append(results, types.NewParam(0, nil, "_", result.Type()))
	}
	if len(results) == 0 {
		return w.spell(sig) + " {}"
	}
	return fmt.Sprintf("%s { return }", w.spell(types.NewSignatureType(nil, nil, nil, sig.Params(), types.NewTuple(results...), sig.Variadic())))
}
