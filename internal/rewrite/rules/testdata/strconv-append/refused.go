package fixture

import (
	"fmt"
	"strconv"
)

func OtherSlice(b []byte, s string) ([]byte, []byte) {
	longer := append(b, s+s...) // want "neither assigned"
	return b, longer
}

func Capacity(n int) int {
	digits := []byte(strconv.Itoa(n)) // want "capacity"
	return min(cap(digits), 0)
}

func Jump(b []byte, s string) []byte {
	if s == "" {
		goto done
	}
	b = append(b, "-"+s...) // want "goto"
done:
	return b
}

func Replaced(b []byte) []byte {
	reset := func() string { b = nil; return "x" }
	b = append(b, "-"+reset()...) // want "more than once"
	return b
}

func TwoPanics(rows [][]byte, ns []int) []byte {
	return append(rows[2], strconv.Itoa(ns[3])...) // want "order in which things"
}

func Width(b []byte, n int) []byte {
	return fmt.Appendf(b, "%+d", n) // want "plain verb"
}

func Unchanged(b line, n int64, base int, ok bool) (any, []byte) {
	b = append(b, strconv.FormatInt(n, base)...)
	b = append(b, strconv.FormatInt(1<<(n&63), 10)...)
	b = append(b, strconv.FormatBool(ok)...)
	var typed any = append(b, strconv.FormatInt(n, 10)...)
	_, isLine := typed.(line)
	return isLine, b
}
