package fixture

import (
	"bytes"
	"strings"
)

func Sum(a, b string, names []string) int {
	return 3*len(a+"/"+b) - len(names[0]+a) // want "measure 2 values"
}

func Parts(s string, b []byte) (int, int, int) {
	return 2 * len(strings.Split(s, "/")), len(strings.SplitAfter(s, "--")) - 1, len(bytes.Split(b, []byte("a"))) // want "3 values"
}

func Held(a, b string) int {
	joined := a + b // want "2 values"
	lines := strings.Split(a, "\n")
	a = ""
	return len(joined)*len(lines) + len(joined) + len(a)
}
