package fixture

import (
	"fmt"
	"strconv"
	"strings"
)

func Numbers(b []byte, n int, u uint64, f float64, s string, r rune) []byte {
	b = append(b, strconv.Itoa(n)...) // want "make no string in 6 calls"
	b = append(b, []byte(strconv.FormatUint(u, 16))...)
	b = append(b, strconv.FormatFloat(f, 'e', -1, 32)...)
	b = append(b, strconv.Quote(s)...)
	b = append(b, string(r)...)
	return append(b, fmt.Sprint(u)...)
}

type line []byte

func Steps(b line, keys []string, n int) line {
	for i := range keys {
		b = append(b, keys[i]+"="+strconv.Itoa(n)...) // want "3 calls"
		b = fmt.Appendf(b, " (%d of %d)", i, len(b))
		end := fmt.Sprintln(i)
		b = append(b, end...)
	}
	return b
}

func Returned(b []byte, key string) []byte {
	return append(b, "<"+key+">"...) // want "make no string"
}

func Overlapping(data []byte) []byte {
	b := data[:0]
	b = append(b, "-"+string(data[:len(data)/2])...) // want "make no string"
	return b
}

func Converted(n int64) []byte {
	return []byte(strconv.FormatInt(n, 36)) // want "make no string"
}

func Written(n int) string {
	var b strings.Builder
	b.WriteString(strconv.Itoa(n)) // want "make no string"
	return b.String()
}
