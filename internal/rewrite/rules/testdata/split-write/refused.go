package fixture

import (
	"bufio"
	"io"
	"strings"
)

func Counted(s string) int {
	var b strings.Builder
	n, _ := b.WriteString(s + s) // want "results of the write"
	return n
}

func Deferred(s string) string {
	var b strings.Builder
	defer b.WriteString(s + s) // want "statement of its own"
	return b.String()
}

func Changed(s string) string {
	var b strings.Builder
	change := func() string { s = "changed"; return "" }
	b.WriteString(s + change()) // want "order in which things"
	return b.String()
}

func TwoPanics(keys []string) string {
	var b strings.Builder
	b.WriteString(keys[3] + strings.ToUpper(keys[4])) // want "order in which things"
	return b.String()
}

func Unchanged(s string) string {
	var b strings.Builder
	b.WriteString(prefix + "constant")
	bufio.NewWriter(io.Discard).WriteString(s + s)
	kept := s + s
	b.WriteString(kept)
	return b.String() + kept
}
