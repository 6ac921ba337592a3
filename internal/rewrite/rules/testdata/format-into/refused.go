package fixture

import (
	"fmt"
	"io"
	"strings"
)

type lazy func() string

func (f lazy) String() string { return f() }

func Replaced(b []byte) []byte {
	reset := lazy(func() string { b = nil; return "x" })
	return append(b, fmt.Sprint(reset)...) // want "changed by formatting"
}

func Empty(s string) []byte {
	return []byte(fmt.Sprintf("%.1s", s)) // want "could become nil"
}

func Capacity(n int) int {
	return min(cap([]byte(fmt.Sprintf("n=%+d", n))), 0) // want "capacity"
}

func Unchanged(ns []int) string {
	var b strings.Builder
	b.WriteString(fmt.Sprintf("%d", len(ns)))
	io.WriteString(io.Discard, fmt.Sprint(ns))
	func() {
		defer b.WriteString(fmt.Sprint(ns))
		clear(ns)
	}()
	return b.String()
}

func indexed(rows [][]byte, f lazy) []byte {
	return append(rows[0], fmt.Sprint(f)...) // want "may panic"
}
