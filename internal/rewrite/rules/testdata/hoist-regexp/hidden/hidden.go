package fixture

import (
	"fmt"
	"regexp"
)

type checker interface{ check(string) bool }

type digits struct{}

// Go sees no dependency of these on the methods below.
var (
	accepted = checker(digits{}).check("42")
	printed  = fmt.Sprint(digits{})
)

func (digits) check(code string) bool {
	return regexp.MustCompile(`^\d+$`).MatchString(code) // want "codeRE"
}

func (digits) String() string { return trim("a42") }

func trim(s string) string {
	return regexp.MustCompile(`\d`).ReplaceAllString(s, "") // want "digitRE"
}

func (digits) unreached(word string) bool {
	return regexp.MustCompile(`^\w+$`).MatchString(word) // want "wordRE"
}

func Results(s string) (bool, string, bool) { return accepted, printed, digits{}.check(s) }
