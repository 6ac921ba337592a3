package fixture

import (
	"bytes"
	"io"
	"strings"
)

func Characters(r rune, c byte, u uint32) (string, int) {
	var b strings.Builder
	b.WriteString(string(r)) // want "for 5 writes"
	b.WriteString(string(c))
	io.WriteString(&b, string(rune(u)))
	b.WriteString(string([]byte{c}))
	n, _ := b.WriteString(string(r))
	return b.String(), n
}

func Literals() []byte {
	b := new(bytes.Buffer)
	b.WriteString("'") // want "for 4 writes"
	b.WriteString(`\`)
	b.Write([]byte("\n"))
	b.WriteRune('x')
	return b.Bytes()
}
