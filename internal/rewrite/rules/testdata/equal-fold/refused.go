package fixture

import "strings"

type verdict bool

func NotAMatch(a, b string) (bool, bool, bool, verdict) {
	return strings.ToLower(a) == b, strings.ToLower(a) == strings.ToUpper(b), strings.ToLower(a) < "b", strings.ToLower(a) == "a"
}

func ChangedSince(s string) bool {
	lower := strings.ToLower(s)
	s += "x"
	return lower == "a"
}

func AlsoKept(s string) (string, bool) {
	lower := strings.ToLower(s)
	return lower, lower == "a"
}

func ChangedByTheOther(s string) bool {
	next := func() string { s = "a"; return "A" }
	return strings.ToLower(s) == strings.ToLower(next()) // want "order"
}
