package fixture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
)

type loud struct{ bytes.Buffer }

func (l *loud) WriteByte(byte) error { return l.Buffer.WriteByte('!') }

func (l *loud) WriteString(string) (int, error) { return l.Buffer.WriteString("!") }

func OtherWriters(s string) ([]string, string) {
	var got chunks
	var w io.Writer = &got
	fmt.Fprintf(w, "<%s>", s) // want "2 calls"
	var l loud
	fmt.Fprintf(&l, "<%s>", s)
	return got, l.String()
}

func pair(w io.Writer, key string, n int) (int, error) {
	return fmt.Fprintf(w, "%s=%d\n", key, n) // want "without fmt"
}

// depth fails every write, and counts its callers.
type depth struct{ frames int }

func (d *depth) Write([]byte) (int, error) {
	d.frames = runtime.Callers(0, make([]uintptr, 64))
	return 1, errors.New("full")
}

func KnownAndUnknown(key string, n int) (results []string) {
	var builder strings.Builder
	var buffer bytes.Buffer
	var d depth
	for _, w := range []io.Writer{&builder, &buffer, &d} {
		n, err := pair(w, key, n)
		results = append(results, fmt.Sprint(n, err))
	}
	fmt.Fprintf(&d, "%d", n) // only numbers, for a Write that cannot be called directly
	return append(results, builder.String(), buffer.String(), fmt.Sprint(d.frames))
}

type query struct{ text *strings.Builder }

func (q *query) Write(p []byte) (int, error) { return q.text.Write(p) }

type statement struct{ *query }

func OwnWrite(n int, isNil bool) string {
	s := &statement{&query{new(strings.Builder)}}
	if isNil {
		s.query = nil
	}
	fmt.Fprintf(s, "$%d", n) // want "without fmt"
	return s.text.String()
}

func WriterSwapped(s string) []string {
	var first, second chunks
	var w io.Writer = &first
	swap := func() string { w = &second; return s }
	fmt.Fprintf(w, "<%s>", swap()) // want "without fmt"
	return first
}

func OwnWriterSwapped(s string) string {
	q := &query{new(strings.Builder)}
	swap := func() string { q = &query{new(strings.Builder)}; return s }
	fmt.Fprintf(q, "<%s>", swap()) // want "order in which things"
	return q.text.String()
}

func WriterAndOperandPanic(s string, n int) {
	writers, numbers := []io.Writer{io.Discard}, []int{1, 2}
	fmt.Fprintf(writers[n], "%s%d", s, numbers[n]) // want "order in which things"
}

func Padded(name string, n int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%-6s%03d", name, n) // want "without fmt"
	return b.String()
}
