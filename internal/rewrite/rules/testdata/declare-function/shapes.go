package fixture

// isBlank matches a space or a tab.
var isBlank = func(b byte) bool { // want "declare isBlank as a function"
	return b == ' ' || b == '\t'
}

func Blanks(s string) (n int) {
	for i := range len(s) {
		if isBlank(s[i]) {
			n++
		}
	}
	return n
}
