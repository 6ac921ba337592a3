package fixture

import (
	"fmt"
	"strconv"
	"strings"
)

func tagged(b []byte, s string) []byte {
	return append(b, "-"+s...) // want "make no string"
}

func signed(b []byte, n int) []byte {
	return append(b, strconv.Itoa(n)...) // want "make no string"
}

// The caller can see whether a text that doesn't fit was begun in the old array.
func CallerHoldsMore(s string, n int) (first, second, grown []byte) {
	first, second = []byte("abc")[:3:3], []byte("abc")[:3:3]
	return first, second, append(tagged(first[:1], s), signed(second[:2], n)...)
}

func Prefix(data []byte, s string, f float64) ([]byte, []byte) {
	b := data[:len(data)/2]
	b = append(b, "-"+s...) // want "2 calls"
	return b, append(data[:1], strconv.FormatFloat(f, 'f', 9, 64)...)
}

func OperandInRoom(data []byte) []byte {
	b := data[:0]
	for i := range data {
		return fmt.Appendf(b, "-%d", data[i]) // want "make no string"
	}
	return nil
}

func KeptLonger(s string) ([]byte, []byte) {
	b := []byte{'a', 'b', 'c'}
	kept := b
	b = b[:0]
	b = append(b, "-"+s...) // want "make no string"
	return kept, b
}

func WrittenLater(s string) string {
	var out strings.Builder
	func() {
		b := []byte{'a', 'b', 'c'}
		defer out.Write(b)
		b = b[:0]
		b = append(b, "-"+s...) // want "make no string"
	}()
	return out.String()
}

func CapacityRead(s string, n int) int {
	b := make([]byte, 0, 1)
	b = append(b, "<"+s+strconv.Itoa(n)...) // want "make no string"
	return cap(b)
}

func Own(keys []string, n int, f float64) (lines []string) {
	var b []byte
	for i := range keys {
		b = b[:0]
		b = append(b, keys[i]+"="+strconv.Itoa(n)...) // want "3 calls"
		b = fmt.Appendf(b, " (%d: %s)", len(b), string(b))
		b = append(b, strconv.FormatFloat(f, 'g', -1, 64)...)
		lines = append(lines, string(b))
	}
	return lines
}

func OwnArray(key string, n int) []byte {
	var room [16]byte
	b := room[:0]
	return fmt.Appendf(b, "%s=%d", key, n) // want "make no string"
}

func New(n int) []byte {
	return append([]byte("n="), strconv.Itoa(n)...) // want "make no string"
}

func NotNegative(b []byte, s string) []byte {
	return append(b, strconv.Itoa(len(s))...) // want "make no string"
}
