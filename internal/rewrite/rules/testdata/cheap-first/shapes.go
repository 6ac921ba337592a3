package fixture

import "strings"

func And(s, t string, depth int) bool {
	return strings.Contains(s, t) && depth > 0 // want "test depth > 0 first"
}

func Or(seen map[string]bool, s string, force bool) bool {
	return s == "" || seen[s] || strings.ToLower(s) == "a" || force // want "test force first"
}

func unchecked(words []string, ok bool) bool {
	return strings.Contains(words[0], "a") && ok // want "assumes that strings.Contains(words[0], \"a\") always returns, and never panics"
}

func bothUnchecked(a, b []string, ok bool) bool {
	return strings.Contains(a[0], "a") && strings.Contains(b[0], "b") && ok // want "assumes that each of"
}
