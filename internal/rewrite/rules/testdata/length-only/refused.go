package fixture

import "strings"

func EmptySeparator(s, sep string) int {
	n := len(strings.Split(s, ""))        // want "may be empty"
	return n + len(strings.Split(s, sep)) // want "may be empty"
}

func Effects(s string) int {
	grow := func() string { s += "x"; return "" }
	return len(s + grow()) // want "order"
}

func TwoPanics(a, b []string) int {
	return len(a[2] + b[3][1:]) // want "order"
}

func AlsoUsed(a, b string) (string, int) {
	joined := a + b
	return joined, len(joined)
}

func glued(a, b string) string { return a + b }

func constantDivisor(n int) int { return n / len(glued("", "")) }
