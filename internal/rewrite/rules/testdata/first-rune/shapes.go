package fixture

import "unicode"

type title string

func Direct(s string) rune {
	return []rune(title(s))[0] // want "decode the first rune"
}

func Guarded(names []string) bool {
	return names[0] != "" && unicode.IsUpper([]rune(names[0])[0]) // want "decode the first rune"
}

func Held(s string) rune {
	runes := []rune(s) // want "decode the first rune"
	if len(runes) == 0 {
		return -1
	}
	return runes[0]
}
