package fixture

import "regexp"

// nameRE matches a name.
var nameRE = regexp.MustCompile(`^[a-z_][a-zA-Z0-9_]*$`)

func Name(s string) bool {
	return nameRE.MatchString(s) // want "in matchesName"
}

var (
	number = regexp.MustCompile(`^-?(\d+)$`)
	unsafe = regexp.MustCompile(`[^a-z/]`)
)

func Number(s string, b []byte) (bool, bool) {
	if number.MatchString(s) { // want "in matchesNumber"
		return true, false
	}
	return false, number.Match(b) // want "in matchesNumber"
}

func Unsafe(s string) (bool, string) {
	return unsafe.MatchString(s), unsafe.FindString(s) // want "in matchesUnsafe"
}

func Counted(s string) bool {
	return regexp.MustCompile(`^[a-c]{1,3}/{2,}[Aa]?`).MatchString(s) // want "byte by byte"
}

func Exactly(s string) bool {
	const pattern = `^[^\x80-\x{10FFFF}b]{2}.*$`
	return regexp.MustCompile(pattern).MatchString(s) // want "byte by byte"
}

func Segment(s string) bool {
	return regexp.MustCompile(`^[^/]+/[^/\n]*$`).MatchString(s) // want "byte by byte"
}

func Spaced(b []byte) bool {
	return regexp.MustCompile(`\s+`).Match(b) // want "byte by byte"
}

func Worded(s string, b []byte) bool {
	if regexp.MustCompile(`^/*abc\d*$`).MatchString(s) { // want "byte by byte"
		return true
	}
	return regexp.MustCompile(`^a?42[/ ]`).Match(b) // want "byte by byte"
}

var (
	spacesRE = regexp.MustCompile(`[\s/]+`)
	otherRE  = regexp.MustCompile(`[^a-z]`)
)

func Squeezed(s string) string {
	return spacesRE.ReplaceAllString(s, " ") // want "in replaceSpaces"
}

func Masked(s string) string {
	return otherRE.ReplaceAllLiteralString(s, "$") // want "in replaceOther"
}

func Stripped(s string) string {
	return regexp.MustCompile(`[ab]`).ReplaceAllString(s, "") // want "in replaceStripped"
}

var Digits = regexp.MustCompile(`^\d+`)

func Public(s string) bool {
	return Digits.MatchString(s) // want "assumes that Digits holds this pattern"
}

func Slashes(s string, b []byte) (string, bool) {
	squeezed := regexp.MustCompile(`/+`).ReplaceAllString(s, "/") // want "in replaceSlashes"
	return squeezed, regexp.MustCompile(`a+`).Match(b)            // want "in matchesSlashes"
}

func Opened(s string) bool {
	return regexp.MustCompile(`^ *[^ a]+a*`).MatchString(s) // want "byte by byte"
}
