package fixture

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

func Written(n int, words []string) (string, string, int) {
	var b strings.Builder
	b.WriteString(fmt.Sprintf("%+d", n)) // want "make no string in 3 calls"
	io.WriteString(&b, fmt.Sprintln(words))
	out := new(bytes.Buffer)
	size, _ := out.Write([]byte(fmt.Sprint(words, n)))
	return b.String(), out.String(), size
}

func Appended(b []byte, format string, n int) ([]byte, []byte) {
	return append(b, fmt.Sprintf(format, n)...), []byte(fmt.Sprintf("n=%+d", n)) // want "2 calls"
}

func Spread(b []byte, format string, n int) (string, []byte) {
	var out strings.Builder
	args := []any{n, format}
	out.WriteString(fmt.Sprintf(format, args...)) // want "2 calls"
	b = append(b, fmt.Sprintln(args...)...)
	return out.String(), b
}
