package fixture

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
)

type Pair struct {
	Key   string
	Count int
}

func Local(pairs []*Pair, f float64, data []byte) string {
	var b strings.Builder
	fmt.Fprintln(&b, "total", len(pairs), f) // want "write 2 strings without fmt"
	_, _ = fmt.Fprintf(&b, "%s 100%%\n", data)
	for _, p := range pairs {
		fmt.Fprintf(&b, "%s=%d,", p.Key, p.Count) // want "formatting on the stack"
	}
	return b.String()
}

func ThroughSprintf(key string, r rune, ok bool) []byte {
	b := new(bytes.Buffer)
	b.WriteString(fmt.Sprintf("%q", key)) // want "write 4 strings"
	io.WriteString(b, fmt.Sprint(ok))
	b.Write([]byte(fmt.Sprintf("<%c>", r)))
	// The last line.
	line := fmt.Sprintf("%s\n", key) // with its end
	b.WriteString(line)
	return b.Bytes()
}

type printer struct {
	out    bytes.Buffer
	indent string
}

func (p *printer) pair(pair *Pair) {
	fmt.Fprintf(&p.out, "%s- %s: %d\n", p.indent, pair.Key, pair.Count) // want "without fmt"
}

func (p *printer) nested(key string) {
	fmt.Fprintf(&p.out, "(%s %s)", key, p.note()) // want "without fmt"
}

func (p *printer) note() string {
	p.out.WriteString("note")
	return p.out.String()
}

func SeenAfterPanic(pair *Pair, key string) (text string) {
	p := &printer{indent: " "}
	defer func() { text = fmt.Sprint(recover(), p.out.String()) }()
	p.nested(key)
	p.pair(pair)
	return ""
}

func OwnBytes(text string) string {
	b := bytes.NewBufferString(text + text)
	head := b.Next(len(text) + 1)
	fmt.Fprintf(b, "-%s", head) // want "without fmt"
	return b.String()
}

func ReadsItself(text string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:%d", text, b.Len()) // want "without fmt"
	return b.String()
}

type chunks []string

func (c *chunks) Write(p []byte) (int, error) {
	*c = append(*c, string(p))
	return len(p), nil
}

func Buffered(words []string) []string {
	var got chunks
	w := bufio.NewWriterSize(&got, 8)
	mark := func() string { w.WriteByte('!'); return "?" }
	for i, word := range words {
		fmt.Fprintf(w, "%d: %s\n", i, word) // want "write 2 strings"
		fmt.Fprint(w, mark())
	}
	w.Flush()
	return got
}

func Hexadecimal(data []byte, s string) string {
	var local strings.Builder
	fmt.Fprintf(&local, "%x:%x", data, s+"!") // want "write 2 strings"
	shared := bytes.NewBufferString(s)
	fmt.Fprintf(shared, "%x:%x", data, s[1:])
	return local.String() + shared.String()
}
