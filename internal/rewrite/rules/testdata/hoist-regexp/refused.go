package fixture

import "regexp"

func BadPattern(s string) (bool, error) {
	return regexp.MatchString(`a(`, s) // want "does not compile"
}

func Longest(s string, longest bool) string {
	re := regexp.MustCompile(`a|abc`) // want "is changed"
	if longest {
		lengthen(re)
	}
	return re.FindString(s)
}

func lengthen(re *regexp.Regexp) { re.Longest() }

func Escapes(s string) bool {
	var all []*regexp.Regexp
	for range 2 {
		re := regexp.MustCompile(`a`) // want "is changed"
		all = append(all, re)
	}
	return all[0] == all[1]
}

func RenamesGroup(name string) string {
	names := regexp.MustCompile(`(a)`).SubexpNames() // want "is changed"
	names[1] += name
	return names[1]
}

func PassesResults(s string) bool {
	return first(regexp.MatchString(`a+`, s)) // want "straight to an assignment"
}

func first(ok bool, _ error) bool { return ok }

func constructor() *regexp.Regexp { return regexp.MustCompile(`a+`) }
