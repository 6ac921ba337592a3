package fixture

import "strings"

func deferring(s string, done func()) string {
	defer done()
	var b strings.Builder
	b.WriteString(s) // want "defers"
	return b.String()
}

func passesOn(s string) string {
	if len(s) > 3 {
		return s
	}
	var b strings.Builder
	b.WriteString(s)
	return b.String()
}

var text = "outer"

func hides(s string) string {
	s += text
	var text strings.Builder
	text.WriteString(s)
	return text.String()
}

func alwaysKept(s string) string {
	var b strings.Builder
	b.WriteString(s)
	return b.String()
}

func callers(s string) (bool, string) {
	return deferring(s, func() {}) == passesOn(s) || hides(s) == s, alwaysKept(s)
}

func longConstant(s string) string {
	if s == "" {
		return "a text that is too long for each caller to have a copy"
	}
	var b strings.Builder
	b.WriteString(s)
	return b.String()
}

func isLongConstant(s string) bool { return longConstant(s) == s }
