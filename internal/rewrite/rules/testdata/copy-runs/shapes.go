package fixture

import (
	"bytes"
	"strings"
	"unicode"
)

func Escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch r {
		case '/':
			b.WriteRune('\\') // want "write ASCII to b as bytes"
			b.WriteRune(r)
		case ' ':
		case '\n':
			return b.String()
		case 'é':
			b.WriteRune(r)
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func Upper(runes []rune) string {
	b := new(strings.Builder)
	for _, r := range runes {
		b.WriteRune(unicode.ToUpper(r)) // want "write ASCII to b as bytes"
	}
	return b.String()
}

func Buffered(s string, limit int) string {
	var b bytes.Buffer
	for i, r := range s {
		if r == ',' && b.Len() > limit {
			break
		}
		if i != 1 {
			b.WriteRune(r) // want "write s to b in runs"
		}
	}
	return b.String()
}

func Bytes(s string) string {
	b := strings.Builder{}
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '/' {
			b.WriteString("%2F")
		} else if c != 'b' {
			b.WriteByte(c) // want "write s to b in runs"
		}
	}
	return b.String()
}
