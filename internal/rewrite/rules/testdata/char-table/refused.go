package fixture

import (
	"os"
	"strings"
)

func Cheap(c byte) bool { return 'a' <= c && c <= 'z' || c == '_' }

func TwoCharacters(c, d byte) bool {
	return c == d || c == 'a' || c == 'c' || c == 'e' || c == 'g' || c == 'i'
}

func BySystem(c byte) bool {
	return c == os.PathSeparator || c == 'a' || c == 'c' || c == 'e' || c == 'g' || c == 'i'
}

func Counting(c byte) (calls int, found bool) {
	is := func(want byte) bool { calls++; return c == want }
	found = is('a') || is('c') || is('e') || is('g') || is('i') || is('k')
	return calls, found
}

func Dividing(c byte) bool {
	return 9/c == 1 || c == 'a' || c == 'c' || c == 'e' || c == 'g' || c == 'i'
}

func WordSized(c byte) bool {
	return uint(c)-1 > 1<<31 || c == 'a' || c == 'c' || c == 'e' || c == 'g' || c == 'i'
}

func Wide(c byte) int {
	if c == 'a' || c == 'c' || c == 'e' || c == 'g' || c == 'i' || c == 'k' {
		return 256
	}
	return 0
}

func Panicking(c byte) bool {
	if c == 'a' || c == 'c' || c == 0 {
		return true
	}
	if c == 'g' || c == 'i' || c == 255 {
		return false
	}
	panic("other")
}

func Reordered(r rune) (bool, bool) {
	change := func() bool { r = 'a'; return true }
	return strings.ContainsRune("ab", r), change() // want "order"
}
