package fixture

import "strings"

type Options struct{ Strict bool }

func Guarded(s string) bool { return strings.Contains(s, "a") && s[0] == 'b' }

func Shared(s string, o *Options) bool { return strings.Contains(s, "a") && o.Strict }

func HasEffect(s string, n int) bool {
	count := func() string { n++; return s }
	return strings.Contains(count(), "a") && n > 0
}

func Explained(s string, ok bool) bool {
	return strings.Contains(s, "a") && // the usual reason
		ok
}
