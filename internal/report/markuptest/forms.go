package markuptest

import (
	"regexp"
	"strings"
	"sync"
)

// The grammar of attribute values. It is stricter than a browser's where that costs whet nothing.
const (
	size   = `(?:\d+(?:\.\d+)?|\.\d+)`
	number = `-?` + size
	// operand is a number in a path, where a minus sign may stand in for a separator.
	operand = `(?:[ ,]?-|[ ,])` + size
	length  = size + `(?:%|px|em|rem)?`
	point   = number + `[ ,]` + number
	paint   = `[a-zA-Z]+|#(?:[0-9a-f]{3}){1,2}|hsl\(` + size + `,` + size + `%,` + size + `%\)`
	// command is one of a path's, with as many numbers as it takes.
	command = `(?:[Zz]|[HhVv]` + number + `|[MmLlTt]` + number + operand +
		`|[QqSs]` + number + `(?:` + operand + `){3}` +
		`|[Cc]` + number + `(?:` + operand + `){5}` +
		`|[Aa]` + number + `(?:` + operand + `){6})`
	// declaration is one in a style attribute, where whet puts only sizes.
	declaration = `[a-z-]+: ?` + length
)

var attributeForms = sync.OnceValue(func() map[string]*regexp.Regexp {
	forms := map[string]*regexp.Regexp{}
	for names, form := range map[string]string{
		"x y x1 y1 x2 y2 cx cy dx dy tabindex":      number,
		"width height r rx ry stroke-width opacity": length,
		"colspan rowspan":                           `[1-9]\d*`,
		"viewBox":                                   point + ` ` + size + ` ` + size,
		"points":                                    point + `(?: ` + point + `)*`,
		"d":                                         `[Mm]` + number + operand + `(?: ?` + command + `)*`,
		"fill stroke":                               paint,
		"style":                                     declaration + `(?:; ?` + declaration + `)*`,
	} {
		for name := range strings.FieldsSeq(names) {
			forms[name] = regexp.MustCompile(`^(?:` + form + `)$`)
		}
	}
	return forms
})
