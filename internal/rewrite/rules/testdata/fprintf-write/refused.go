package fixture

import (
	"bytes"
	"fmt"
	"strings"
)

func Counted(s string) (int, error) {
	var b strings.Builder
	return fmt.Fprintf(&b, "<%s>", s) // want "results of the write"
}

func Formats(err error, n int) string {
	var b strings.Builder
	fmt.Fprint(&b, err)       // want "has a method"
	fmt.Fprintf(&b, "%+d", n) // want "plain verb"
	return b.String()
}

func Changed(s string) string {
	var b strings.Builder
	change := func() string { s = "changed"; return "" }
	fmt.Fprintf(&b, "%s%s", s, change()) // want "order in which things"
	return b.String()
}

func BytesChanged(data []byte) string {
	var b strings.Builder
	wipe := func() string { clear(data); return "" }
	fmt.Fprintf(&b, "%s%s", data, wipe()) // want "order in which things"
	return b.String()
}

func Swapped(s string) string {
	b := new(bytes.Buffer)
	swap := func() string { b = new(bytes.Buffer); return s }
	fmt.Fprintf(b, "<%s>", swap()) // want "more than once"
	return b.String()
}

func Fetched(s string) (calls int) {
	get := func() *bytes.Buffer { calls++; return new(bytes.Buffer) }
	fmt.Fprintf(get(), "<%s>", s) // want "more than once"
	return calls
}

func jump(b *strings.Builder, words []string) {
	if words == nil {
		goto done
	}
	fmt.Fprintf(b, "<%s>", words[0]) // want "goto"
done:
}
