package fixture

import "regexp"

var swappedRE = regexp.MustCompile("a")

func Swapped(s string) bool {
	defer func() { swappedRE = regexp.MustCompile("b") }()
	return swappedRE.MatchString(s) // want "may be changed"
}

func NotPlain(s string) []bool {
	return []bool{
		regexp.MustCompile(`a.`).MatchString(s),
		regexp.MustCompile(`(?i)s`).MatchString(s),
		regexp.MustCompile(`[Aa]`).MatchString(s),
		regexp.MustCompile(`(?m)^a`).MatchString(s),
		regexp.MustCompile(`\x{FFFD}`).MatchString(s),
		regexp.MustCompilePOSIX(`^a`).MatchString(s),
	}
}

func Invalid(s string) (bool, error) { return regexp.MatchString("a(", s) }
