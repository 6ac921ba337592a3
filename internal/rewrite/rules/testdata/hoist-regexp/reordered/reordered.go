package fixture

import "regexp"

var log []string

// If first waited for a new variable, second would overtake it.
var (
	first  = clean("a b")
	second = note("second")
)

func note(s string) string {
	log = append(log, s)
	return s
}

func clean(s string) string {
	return note(regexp.MustCompile(`\s+`).ReplaceAllString(s, "")) // want "order in which package variables"
}

func Log() []string { return log }
