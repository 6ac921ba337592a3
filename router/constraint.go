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

// matchers holds one compiled copy of each regexp.
type matchers map[string]func(string) bool

func (m matchers) constraint(expr, suffix string) (_ *constraint, err error) {
	if expr != "" && m[expr] == nil {
		m[expr], err = compileMatcher(expr)
	}
	return &constraint{expr, suffix, m[expr]}, err
}

// A checker tests one path against the constraints of routes that otherwise match
// it. There may be thousands, so it keeps the segments that it has unescaped.
type checker struct {
	path     requestPath
	segments [16]string
}

func (c *checker) satisfies(rt *route) bool {
	for i := range rt.segments {
		if want := rt.segments[i].constraint; want != nil && !want.accepts(c.segment(i)) {
			return false
		}
	}
	return true
}

func (c *checker) segment(i int) string {
	kept := i < len(c.segments)
	if kept && c.segments[i] != "" {
		return c.segments[i]
	}
	text, _ := cutSegment(skipSegments(string(c.path), i+1))
	if text = c.path.decode(text); kept {
		c.segments[i] = text
	}
	return text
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
