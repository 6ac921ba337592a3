package fixture

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"
)

func OwnBytes(s string) string {
	b := bytes.NewBufferString(s + s)
	b.WriteString(string(b.Next(len(s) + 1))) // want "buffer's own"
	return b.String()
}

func WrittenBetween(data []byte) bool {
	line := string(data)
	data[0] = 'a'
	return strings.HasPrefix(line, "a") // want "may change"
}

func WrittenByArgument(data []byte) int {
	wipe := func() byte { clear(data); return 0 }
	return strings.IndexByte(string(data), wipe()) // want "may change"
}

func Changed(s string) int {
	change := func() byte { s = "a"; return 'a' }
	return bytes.IndexByte([]byte(s), change()) // want "order in which things"
}

func Deferred(data []byte) string {
	var b strings.Builder
	func() {
		defer b.WriteString(string(data)) // want "may change"
		clear(data)
	}()
	return b.String()
}

type never struct{ *regexp.Regexp }

func (never) MatchString(string) bool { return false }

func Unchanged(s string, data []byte) []any {
	io.Discard.Write([]byte(s))
	bufio.NewWriter(io.Discard).Write([]byte(s))
	return []any{
		bytes.Contains([]byte(s), data),
		bytes.TrimSpace([]byte(s)),
		[]byte(strings.TrimSpace(string(data))),
		never{word}.Match([]byte(s)),
	}
}
