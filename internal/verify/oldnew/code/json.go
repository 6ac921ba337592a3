package code

import (
	"cmp"
	"go/types"
	"reflect"
	"regexp"
	"strings"
)

// jsonPattern returns a regular expression for JSON that decodes into a type. It joins
// the constants of the code that declares the type, and so becomes input.
func jsonPattern(t types.Type, depth int) string {
	const (
		// A string is a word, a word with something that an encoder may escape, or empty.
		text = `"(\w+|\w*(\\"|\\\\|\\n|<|&|é| )\w*|)"`
		// maxDepth ends a recursive type.
		maxDepth = 3
	)
	if depth > maxDepth {
		return "null"
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case t.Info()&types.IsBoolean != 0:
			return "(true|false)"
		case t.Info()&types.IsNumeric != 0:
			return `(0|-?[1-9]|[1-9]\d+)`
		}
	case *types.Pointer:
		return jsonPattern(t.Elem(), depth+1)
	case *types.Slice:
		item := jsonPattern(t.Elem(), depth+1)
		return `\[(` + item + "(," + item + `)?)?\]`
	case *types.Map:
		return `\{(` + text + ":" + jsonPattern(t.Elem(), depth+1) + `)?\}`
	case *types.Struct:
		var members []string
		for i := range t.NumFields() {
			name, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ",")
			if t.Field(i).Exported() && name != "-" {
				key := regexp.QuoteMeta(cmp.Or(name, t.Field(i).Name()))
				members = append(members, `"`+key+`":`+jsonPattern(t.Field(i).Type(), depth+1))
			}
		}
		return `\{` + strings.Join(members, ",") + `\}`
	}
	return text
}
