package fixture

import "strings"

var log []string

var (
	first  = note(clean("a b"))
	second = note("c")
)

func note(s string) int {
	log = append(log, s)
	return len(log)
}

func clean(s string) string {
	return strings.NewReplacer(" ", "").Replace(s) // want "package variables"
}

func Order() (int, int) { return first, second }
