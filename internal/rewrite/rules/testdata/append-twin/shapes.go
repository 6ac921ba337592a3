package fixture

import (
	"bytes"
	"strings"
)

type key []string

// String joins the parts with dots.
func (k key) String() string {
	if len(k) == 0 {
		return "(root)"
	}
	var b strings.Builder
	b.Grow(len(k) * 25)
	for _, part := range k {
		if b.Len() > 0 {
			b.WriteByte('.') // want "build the result of String"
		}
		b.WriteString(part)
	}
	return b.String()
}

func Known(parts []string, known map[string]int) (int, string) {
	return known[key(parts).String()], key(parts).String()
}

func squeezed(s string, drop ...rune) string {
	out := new(bytes.Buffer)
	for _, r := range s {
		if r == 0 {
			return ""
		}
		if r != drop[0] {
			out.WriteRune(r) // want "build the result of squeezed"
		}
	}
	return out.String()
}

func SameSqueezed(a, b string) bool { return squeezed(a, ' ') == squeezed(b, 'a') }
