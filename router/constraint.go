package router

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// A constraint narrows a wildcard to the segments that end in a suffix, and
// whose value, the text before the suffix, matches a regexp.
type constraint struct {
	expr, suffix string // either may be empty
	matches      func(value string) bool
}

func (c *constraint) accepts(segment string) bool {
	value, ok := strings.CutSuffix(segment, c.suffix)
	return ok && value != "" && (c.matches == nil || c.matches(value))
}

// constraints holds one compiled copy of each regexp and suffix.
type constraints map[[2]string]*constraint

func (cs constraints) get(expr, suffix string) (c *constraint, err error) {
	key := [2]string{expr, suffix}
	if c := cs[key]; c != nil {
		return c, nil
	}
	c = &constraint{expr: expr, suffix: suffix}
	if expr != "" {
		if c.matches, err = compileMatcher(expr); err != nil {
			return nil, err
		}
	}
	cs[key] = c
	return c, nil
}

// compileMatcher returns a test of whether the whole of a value matches expr.
func compileMatcher(expr string) (func(string) bool, error) {
	// Parsed alone, as "a)|(b" would be valid between the anchors, and escape them.
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if matches := classMatcher(tree); matches != nil {
		return matches, nil
	}
	re, err := regexp.Compile(`^(?:` + expr + `)$`)
	if err != nil {
		return nil, err
	}
	return re.MatchString, nil
}

// classMatcher returns a table-driven test for the commonest kind of
// constraint, a repeated ASCII class such as [0-9]+ or \w{2,8}, or else nil.
func classMatcher(re *syntax.Regexp) func(string) bool {
	shortest, longest := 1, -1
	if re.Op == syntax.OpRepeat {
		shortest, longest = re.Min, re.Max
	} else if re.Op != syntax.OpPlus {
		return nil
	}
	class := re.Sub[0]
	if class.Op != syntax.OpCharClass {
		return nil
	}
	var member [256]bool
	for i := 0; i < len(class.Rune); i += 2 {
		for c := class.Rune[i]; c <= class.Rune[i+1]; c++ {
			if c >= utf8.RuneSelf {
				return nil
			}
			member[c] = true
		}
	}
	return func(s string) bool {
		for i := range len(s) {
			if !member[s[i]] {
				return false
			}
		}
		return len(s) >= shortest && (longest < 0 || len(s) <= longest)
	}
}
