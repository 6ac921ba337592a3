package fixture

import (
	"bytes"
	"strings"
)

func Pad(s string, width int) string {
	count := width - len(s)
	if count > 0 {
		b := make([]byte, count)
		for i := range b { // want "build b with strings.Repeat"
			b[i] = ' ' // a plain space
		}
		return s + string(b)
	}
	return s
}

func UsedTwice(s string) string {
	edge := make([]byte, len(s))
	for i := 0; i < len(s); i++ { // want "strings.Repeat"
		edge[i] = 0xff
	}
	return string(edge) + s + string(edge)
}

func Bytes(s string, c byte) []byte {
	mask := make([]byte, len(s))
	for i := range mask { // want "bytes.Repeat"
		mask[i] = c
	}
	return mask
}

func Unvisited(nodes []string) []int {
	distance := make([]int, len(nodes))
	for i := range distance { // want "slices.Repeat"
		distance[i] = -1
	}
	return distance
}

func MayBeNegative(n int) string {
	b := make([]byte, n)
	for i := range b { // want "by doubling"
		b[i] = '-'
	}
	return string(b)
}

func setAll[S ~[]E, E any](s S, value E) {
	for i := range s { // want "by doubling"
		s[i] = value
	}
}

func Generic(words []string, word string) { setAll(words, word) }

func Zero(ns []float64) {
	for i := 0; i < len(ns); i++ { // want "clear ns"
		ns[i] = 0
	}
}

func ZeroIsNotNil(n int) []any {
	values := make([]any, n, 255)
	for i := range len(values) { // want "by doubling"
		values[i] = 0
	}
	return values
}

func Indent(unit string, depth int) (text string) {
	for range depth { // want "add to text"
		text += unit
	}
	return text
}

func Appends(n int) (b []byte) {
	for i := 0; i < n; i++ { // want "add to b"
		b = append(b, 0xe9)
	}
	return b
}

func Writes(n int) (string, string) {
	var text strings.Builder
	for range n { // want "add to text"
		text.WriteRune('é')
	}
	buffer := new(bytes.Buffer)
	for range 3 { // want "add to buffer"
		buffer.WriteByte('é')
	}
	return text.String(), buffer.String()
}
