package fixture

type title string

func Direct(s string) (all []rune) {
	for _, r := range []rune(title(s)) { // want "range over title(s) itself"
		s = "changed"
		all = append(all, r)
	}
	return all
}

func Held(s string) (n int) {
	runes := []rune(s) // want "range over s itself"
	n++
	for range runes {
		n++
	}
	return n
}
