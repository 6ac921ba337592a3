package fixture

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

func Path(parts []string) string {
	var b strings.Builder
	for _, part := range parts {
		b.WriteByte('/') // want "build b on the stack"
		b.WriteString(part)
	}
	return b.String()
}

func Runes(runes []rune, tail []byte) string {
	out := new(bytes.Buffer)
	for _, r := range runes {
		out.WriteRune(r) // want "build out on the stack"
		out.WriteRune(',')
		out.WriteRune('é')
	}
	_, _ = out.Write(tail)
	io.WriteString(out, "end")
	return out.String()
}

func Formatted(name string, n int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s=%d", name, n) // want "build b on the stack"
	fmt.Fprintln(&b, b.Len(), b.String())
	if n < 0 {
		return b.String()
	}
	fmt.Fprint(&b, n, n)
	return b.String()
}

func Words(s string) (words []string) {
	var word strings.Builder
	for _, r := range s {
		if r != ' ' {
			word.WriteRune(r) // want "build word on the stack"
		} else if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	return append(words, word.String())
}

func Guessed(s string, n int8) string {
	var b strings.Builder
	b.Grow(int(n) * 25)
	b.WriteString(s) // want "build b on the stack"
	b.WriteByte('.')
	return b.String()
}

func Small(s string) string {
	var b strings.Builder
	b.Grow(64)
	b.WriteString(s) // want "build b on the stack"
	b.WriteByte('.')
	return b.String()
}

func Shifted(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		b.WriteRune(r + 1) // want "build b on the stack"
	}
	return b.String()
}
