package fixture

import (
	"bytes"
	"fmt"
	"strings"
)

func Escaped(s string) string {
	var b strings.Builder
	for _, r := range s {
		escape(&b, r)
		b.WriteRune(r) // want "grow b by len(s) first"
	}
	return b.String()
}

func escape(b *strings.Builder, r rune) {
	if r == '\\' {
		b.WriteRune(r)
	}
}

type Field struct{ Key, Value string }

func Measured(fields []Field) string {
	b := new(strings.Builder)
	for _, f := range fields {
		b.WriteString(f.Key) // want "sum of the lengths"
		fmt.Fprintf(b, ": %s\n", f.Value)
	}
	return b.String()
}

type List struct{ Items []int }

func Guessed(l *List) []byte {
	var b bytes.Buffer
	b.WriteByte('[') // want "grow b by 8 * len(l.Items)"
	for _, n := range l.Items {
		fmt.Fprintf(&b, "%d,", n)
	}
	return b.Bytes()
}

func Straight(key string, values []string, l *List) string {
	var b strings.Builder
	if key == "" {
		return ""
	}
	b.WriteString(key) // want "grow b by len(key) + 17"
	b.WriteByte('=')
	b.WriteString(values[0])
	fmt.Fprint(&b, len(l.Items))
	return b.String()
}

func UnknownBound(n int) string {
	var b strings.Builder
	for i := 0; i < n; i++ {
		b.WriteByte('.') // want "grow b by 32"
	}
	return b.String()
}
