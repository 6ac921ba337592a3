package fixture

import (
	"regexp"
	"strings"
)

var (
	pathRE     = regexp.MustCompile(`\w*//[a-z]*`)
	commentRE  = regexp.MustCompile(`^/(\w*)`)
	tailRE     = regexp.MustCompile(`(a|b)+\.$`)
	signedRE   = regexp.MustCompile(`^[-+]?[0-9]+`)
	indentedRE = regexp.MustCompile(`^[ a]{0,3}--`)
	spacesRE   = regexp.MustCompile(`\s+`)
	notWordRE  = regexp.MustCompile(`[^a-z0-9]+`)
	markRE     = regexp.MustCompile(`a*(?:%|42|é)`)
	foldedRE   = regexp.MustCompile(`(?i)s?a-`)
	variableRE = regexp.MustCompile(`\$name|\$a`)
	dollarRE   = regexp.MustCompile(`\$abc(.)`)
	anyByteRE  = regexp.MustCompile(`\x{FFFD}/`)
	lineEnds   = strings.NewReplacer("\n\n", "\n", "//", "/")
)

func Literal(s string) bool {
	return pathRE.MatchString(s) // want "has no"
}

func Negated(lines [][]byte) bool {
	return !pathRE.Match(lines[0]) || len(lines) > 2 // want "has no"
}

func Converted(b []byte) bool {
	return pathRE.MatchString(string(b)) // want "has no"
}

func Prefix(s string) []string {
	return commentRE.FindStringSubmatch(s) // want "does not start with"
}

func PrefixAgain(s string) int {
	return len(commentRE.FindStringSubmatch(s[1:])) // want "does not start with"
}

func Suffix(s string) bool {
	return s != "" && tailRE.MatchString(s) // want "does not end in"
}

func FirstByte(s string, b []byte) (string, []byte) {
	text := signedRE.FindString(s) // want "starts with a byte"
	return text, signedRE.Find(b)  // want "starts with a byte"
}

func Tied(b []byte) bool {
	return indentedRE.Match(b) // want "has no"
}

func Set(s string, b []byte) (string, []byte) {
	text := spacesRE.ReplaceAllString(s, " ")        // want "none of the characters"
	return text, spacesRE.ReplaceAll(b, []byte{'_'}) // want "none of the characters"
}

func NegatedSet(s string) int {
	return len(notWordRE.ReplaceAllLiteralString(s, "--")) // want "none of the characters"
}

func Alternatives(s string, n int) [][]int {
	return markRE.FindAllStringIndex(s, n) // want "or"
}

func Folded(s string) string {
	return foldedRE.ReplaceAllStringFunc(s, strings.ToUpper) // want "has no"
}

func Dollars(s string) ([]int, []int) {
	first := variableRE.FindStringIndex(s)    // want "has no"
	return first, dollarRE.FindStringIndex(s) // want "has no"
}

func InvalidBytes(s string) bool {
	return anyByteRE.MatchString(s) // want "has no"
}

func Replacer(s string) string {
	return lineEnds.Replace(s) // want "has no"
}

// TagRE may be assigned by another package.
var TagRE = regexp.MustCompile(`a+,`)

func Exported(s string) bool {
	return TagRE.MatchString(s) // want "assumes that no test"
}

var (
	namePattern = `[a-z]+`
	pairRE      = regexp.MustCompile(namePattern + "%" + namePattern)
)

func BuiltFromVariables(s string) bool {
	return pairRE.MatchString(s) // want "has no"
}
