package fixture

import "strings"

func Varying(s, old string) string { return strings.NewReplacer(old, "x").Replace(s) }

func Odd(s string) string {
	if s == "" {
		return s
	}
	return strings.NewReplacer("a").Replace(s) // want "odd number"
}

func fresh() *strings.Replacer {
	return strings.NewReplacer("a", "b") // want "is kept"
}

func Distinct() bool { return fresh() != fresh() }

func Overwritten(s string) string {
	r := strings.NewReplacer("a", "b") // want "may be changed"
	s = r.Replace(s)
	*r = strings.Replacer{}
	return r.Replace(s)
}
