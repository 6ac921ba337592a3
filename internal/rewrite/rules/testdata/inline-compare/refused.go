package fixture

import (
	"bytes"
	"strings"
)

type word string

func spoil(b []byte) bool {
	clear(b)
	return true
}

func WrittenLater(b []byte) (bool, bool) { return bytes.Equal(b, []byte("a")), spoil(b) }

func TwoInputs(a, b []byte) bool { return bytes.HasPrefix(a, b) }

func Converted(s string) bool { return bytes.HasPrefix([]byte(s), []byte("a")) }

func NamedType(b []byte) bool { return bytes.HasPrefix(b, []byte(word("a"))) }

func AlreadyInline(lines []string) bool {
	for _, line := range lines {
		if strings.HasPrefix(line, "a") {
			return true
		}
	}
	return false
}

func Filter(lines []string, prefix string) (n int) {
	for _, line := range lines {
		if strings.HasPrefix(line, prefix) {
			continue
		}
		n++
	}
	return n
}

func Protected(b []byte) bool {
	return bytes.HasPrefix(b, []byte("a")) //whet:ignore
}

func Expected(b []byte) bool { return !bytes.Equal(b, marker) }
