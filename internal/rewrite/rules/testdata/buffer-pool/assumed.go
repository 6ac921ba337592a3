package fixture

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

func greet(w io.Writer, name string) {
	var buf bytes.Buffer // want "assumes that w.Write uses only the contents of buf"
	buf.WriteString("hello, ")
	buf.WriteString(name)
	w.Write(buf.Bytes())
}

func Greeting(name string) string {
	var out strings.Builder
	greet(&out, name)
	return out.String()
}

func word(src io.Reader) string {
	r := bufio.NewReader(src) // want "assumes that src.Read uses only the contents of r"
	text, _ := r.ReadString('/')
	return text
}

var lastSource io.Reader

// A reader that is buffered already keeps what was read ahead.
func TwoWords(text string, buffered bool) (string, string) {
	lastSource = strings.NewReader(text)
	if buffered {
		lastSource = bufio.NewReader(lastSource)
	}
	return word(lastSource), word(lastSource)
}

func head(src io.Reader) string {
	block := make([]byte, 512) // want "assumes that src.Read uses only the contents of block"
	n, _ := src.Read(block)
	return string(block[:n+1])
}

func Head(text string) string { return head(strings.NewReader(text)) }
