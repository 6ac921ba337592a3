package fixture

import "regexp"

type checker interface{ check(string) bool }

type listChecker struct{}

func (listChecker) check(s string) (ok bool) {
	defer func() { ok = ok || recover() != nil }()
	return listRE.MatchString(s) // want "before listRE is initialised"
}

var early = checker(listChecker{}).check("")

var listRE = regexp.MustCompile(`a+,`)

func Early() bool { return early }
