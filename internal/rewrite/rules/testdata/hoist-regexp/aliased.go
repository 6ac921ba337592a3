package fixture

import rx "regexp"

type lookalike struct{}

func (lookalike) MustCompile(s string) string { return s }

func Aliased(path string) bool {
	regexp := lookalike{}
	return rx.MustCompile(`^/+a`).MatchString(path + regexp.MustCompile("a+")) // want "pathRE"
}
