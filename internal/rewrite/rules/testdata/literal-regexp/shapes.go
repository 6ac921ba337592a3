package fixture

import "regexp"

// suffixRE goes with its only use.
var suffixRE = regexp.MustCompile(`é$`)

func Prefix(s string) string {
	if ok, _ := regexp.MatchString(`^a\.`, s); !ok { // want "strings.HasPrefix(s, \"a.\")"
		return "no"
	}
	return "yes"
}

func Suffix(s string) bool {
	return suffixRE.MatchString(s) // want "strings.HasSuffix"
}

func Bytes(b []byte) (bool, error) {
	return regexp.Match("abc", b) // want "bytes.Contains"
}

func Whole(s string, b []byte, flip bool) (bool, bool) {
	isA := flip == regexp.MustCompile(`^a$`).MatchString(s) // want "s == \"a\""
	return isA, !regexp.MustCompile(`\Aabc\z`).Match(b)     // want "string(b) == \"abc\""
}

func Dynamic(query, line string) (bool, error) {
	return regexp.MatchString(query, line) // want "when query is plain text"
}

func DynamicMust(query string, line []byte) bool {
	return regexp.MustCompile(query).Match(line) // want "when query is plain text"
}

func Compiled(query string, lines []string, anchored bool) (matches []bool) {
	if anchored {
		query = "^" + query + "$"
	}
	re := regexp.MustCompile(query)
	for _, line := range lines {
		matches = append(matches, re.MatchString(line)) // want "when re is plain text"
	}
	return matches
}

func CompiledForOneSearch(query, line string) (bool, error) {
	re, err := regexp.Compile(query) // want "plain text"
	if err != nil {
		return true, err
	}
	return re.MatchString(line + "."), nil
}

func MustCompiledForOneSearch(query, line string) int {
	re := regexp.MustCompile(query) // want "plain text"
	if re.MatchString(line) {
		return 1
	}
	return 0
}
