package fixture

import (
	"bytes"
	"strings"
)

const tag = "a"

var (
	marker     = []byte("ab")
	signatures = [][]byte{[]byte("b"), []byte("a,"), {0xFF}, nil}
)

func Constant(b []byte) bool {
	return bytes.HasPrefix(b, []byte("a")) || bytes.HasSuffix(b, []byte(tag+"b")) // want "test 15 signatures without a call"
}

func Literal(b []byte) bool {
	return bytes.HasPrefix(b, []byte{0xFF}) || bytes.HasSuffix(b, []byte{'"', '\n', 'é', 0})
}

func Empty(b []byte) bool { return bytes.HasPrefix(b, []byte("")) }

func Equal(b []byte) int {
	switch {
	case bytes.Equal(b, []byte("a")):
		return 1
	case !bytes.Equal([]byte{' '}, b[1:2]):
		return 2
	}
	return 0
}

func Named(b []byte) bool { return bytes.HasPrefix(b, marker) }

func Search(b []byte) int {
	for i, sig := range signatures {
		if bytes.Equal(b, sig) {
			return -i
		}
		if bytes.HasPrefix(b, sig) && bytes.HasSuffix(b, sig) {
			return i
		}
	}
	return 9
}

func SearchText(s string, parts []string) string {
	for _, part := range parts {
		if strings.HasPrefix(s, part) || strings.HasSuffix(s, part) {
			return part
		}
	}
	return "none"
}

func HidesTheName(b []byte, hasSuffix bool) bool {
	return hasSuffix && bytes.HasSuffix(b, []byte("b")) || !(!bytes.Equal(b, []byte("b")))
}
