package fixture

import "strings"

func Wide(s string) int {
	i := strings.IndexAny(s, "éa")          // want "ASCII"
	return i + strings.IndexAny(s, "\xff/") // want "ASCII"
}

func NotAMatch(s, chars string) (int, int) {
	return strings.IndexAny(s, chars), strings.IndexAny(s, "/")
}
