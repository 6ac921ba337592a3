package fixture

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

var kept *bytes.Buffer

func keep(buf *bytes.Buffer) { kept = buf }

func Returned(s string) []byte {
	var buf bytes.Buffer
	buf.WriteString(s)
	return bytes.TrimSpace(buf.Bytes())
}

func Stored(s string) string {
	var buf bytes.Buffer
	buf.WriteString(s)
	keep(&buf)
	return kept.String()
}

func NamedResult(s string) (out []byte) {
	block := make([]byte, len(s))
	out = block[:copy(block, s)]
	return
}

func Captured(s string) string {
	var buf bytes.Buffer
	buf.WriteString(s)
	later := func() string { return buf.String() }
	return later()
}

func inGoroutine(s string) {
	var buf bytes.Buffer
	go buf.WriteString(s)
}

func Capacity(s string) int {
	var buf bytes.Buffer
	buf.WriteString(s)
	return buf.Cap()
}

func PastLength(s string) string {
	var buf bytes.Buffer
	buf.WriteString(s)
	return string(buf.Bytes()[:4])
}

func NilWhenEmpty(s string) (bool, bool) {
	var buf, other bytes.Buffer
	var third bytes.Buffer
	var fourth bytes.Buffer
	buf.WriteString(other.String() + s)
	return third.Bytes() == nil, bytes.Clone(fourth.Bytes()) == nil
}

func HeldOverWrite(s string) string {
	var buf bytes.Buffer
	buf.WriteString("a")
	first := buf.Bytes()
	buf.WriteString(s)
	first[0] = 'b'
	return buf.String()
}

func ReadsInChunks(s string) string {
	var buf bytes.Buffer
	buf.ReadFrom(strings.NewReader(s))
	return buf.String()
}

func Copied(s string) string {
	var buf bytes.Buffer
	buf.WriteString(s)
	other := buf
	return other.String()
}

func InLoop(words []string) (n int) {
	for _, word := range words {
		block := make([]byte, len(word))
		n += copy(block, word)
	}
	return n
}

func OutlastsTurn(words []string) (all string) {
	last := bytes.NewBufferString("first")
	for _, word := range words {
		var buf bytes.Buffer
		buf.WriteString(word)
		all += last.String()
		last = &buf
	}
	return all
}

func deferredInLoop(out *strings.Builder, words []string) {
	for _, word := range words {
		var buf bytes.Buffer
		buf.WriteString(word)
		defer buf.WriteTo(out)
	}
}

func OnStack(s string) string {
	block := make([]byte, 512)
	return string(block[:copy(block, s)])
}

func BadCapacity(n int) int {
	block := make([]byte, 0, n)
	return cap(block)
}

func PeekedAndReturned(s string) []byte {
	r := bufio.NewReader(strings.NewReader(s))
	start, _ := r.Peek(1)
	return start
}

func handedOn(w *bufio.Writer, s string) {
	var buf bytes.Buffer
	w.Reset(&buf)
	io.WriteString(w, s)
}

func Jumps(s string) string {
	if s == "" {
		goto end
	}
	{
		var buf bytes.Buffer // want "goto"
		buf.WriteString(s)
		s = buf.String()
	}
end:
	return s
}

func WrittenWhileGrowing(s string) string {
	var buf bytes.Buffer
	buf.WriteString("a")
	buf.Bytes()[0], _ = 'b', io.EOF == buf.WriteByte(s[0])
	return buf.String()
}

func Unread(s string) string {
	var buf bytes.Buffer
	buf.WriteString(s)
	buf.ReadByte()
	buf.Grow(100)
	buf.UnreadByte()
	return buf.String()
}

func Levels(s string) int {
	var buf bytes.Buffer // want "each level of a recursion"
	buf.WriteString(s)
	n := buf.Len()
	if n == 0 {
		return 0
	}
	return n + Levels(s[:n/2])
}

func FirstLong(words []string) string {
	for _, word := range words {
		if len(word) > 3 {
			var buf bytes.Buffer
			buf.WriteString(word)
			return buf.String()
		}
	}
	return ""
}
