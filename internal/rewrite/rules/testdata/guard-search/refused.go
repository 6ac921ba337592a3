package fixture

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

var (
	swappedRE = regexp.MustCompile(`a+,`)
	resetRE   = regexp.MustCompile(`a+,`)
	commasRE  = regexp.MustCompile(`,+`)
	wordRE    = regexp.MustCompile(`\w+`)
	optionRE  = regexp.MustCompile(`a*,?`)
	escaper   = strings.NewReplacer("/", "//", "%", "%%")
	spacer    = strings.NewReplacer("", " ", "--", "-")
)

func Swapped(s string) bool {
	swappedRE = regexp.MustCompile(`b`)
	return swappedRE.MatchString(s) // want "may be changed"
}

func Reset(s string) bool {
	_ = resetRE.UnmarshalText([]byte("b"))
	return resetRE.MatchString(s) // want "may be changed"
}

func CountsCallers(s string) string {
	return commasRE.ReplaceAllStringFunc(s, func(string) string { // want "call stack"
		return strconv.Itoa(runtime.Callers(0, make([]uintptr, 64)))
	})
}

func NothingToLookFor(s string) (string, bool, string, string) {
	return wordRE.FindString(s), optionRE.MatchString(s), escaper.Replace(s), spacer.Replace(s)
}

func GuardedAlready(s string) bool {
	return strings.IndexByte(s, ',') > 0 && commasRE.MatchString(s)
}

var (
	separator = "%"
	_         = func() int { separator = ","; return 0 }()
	laterRE   = regexp.MustCompile("a+" + separator)
)

func PartIsAssigned(s string) bool { return laterRE.MatchString(s) }
