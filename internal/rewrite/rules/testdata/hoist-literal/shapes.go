package fixture

import (
	"slices"
	"strings"
)

const minute = 60

func Seconds(unit string) (int, bool) {
	// By suffix.
	units := map[string]int{ // want "build map[string]int once, as units"
		"":  1, // the default
		"a": minute,
		"b": 60 * minute,
	}
	n, ok := units[unit]
	return n, ok
}

func Name(n int) string {
	return map[int]string{0: "zero", 1: "one"}[n] // want "as nameTable"
}

func Days(month int) int {
	d := [...]int{31, 28, 31, 30, 31} // want "as daysTable"
	return d[month]
}

func IsStopWord(word string) bool {
	return slices.Contains([]string{"a", "b", "abc", "/"}, word) // want "build []string once"
}

type rule struct {
	name  string
	words []string
}

func longest(rules []rule) (n int) {
	for _, r := range rules {
		n = max(n, len(strings.Join(r.words, r.name)))
	}
	return n
}

func Nested(i int) (int, string) {
	rules := []rule{{name: "a"}, {"b", []string{"x", "y"}}, {}, {words: nil}} // want "as rules"
	return longest(rules), rules[i].words[0]
}
