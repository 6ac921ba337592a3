package fixture

import "strings"

func find(s string) *version {
	if strings.Contains(s, "a") || strings.Contains(s, "b") {
		return &version{text: s}
	}
	return nil
}

func OftenNil(s string) bool { return find(s) == nil }

func last(s string) *version {
	v := &version{}
	for _, word := range strings.Fields(strings.ToLower(s)) {
		v = &version{text: word, major: v.major + 1}
	}
	return v
}

func Reassigned(s string) int { return last(s).major }

func counted(s string) (*version, int) {
	n := 0
	next := func() int { n++; return strings.Count(s, "a") + strings.Count(s, "b") }
	return &version{major: next()}, n
}

func OtherResultVaries(s string) int {
	v, n := counted(s)
	return v.major + n
}

func recovering(s string) *version {
	_ = recover()
	return &version{text: strings.ToLower(strings.TrimSpace(s))} // want "calls recover"
}

func Recovers(s string) string { return recovering(s).text }

func stored(s string) *version { return &version{text: strings.ToLower(strings.TrimSpace(s))} }

func AlwaysKept(s string) []*version { return []*version{stored(s)} }
