package workspace

import (
	"regexp"
	"strings"
)

// NarrowPattern returns a pattern for go test that selects as much of one top-level test or
// benchmark as another pattern does, and nothing else. It is "" if that is none of it.
func NarrowPattern(pattern, name string) string {
	var narrowed []string
	for _, alternative := range splitOutsideBrackets(pattern, '|') {
		levels := splitOutsideBrackets(alternative, '/')
		// The test binary reports a pattern that is malformed.
		if matches, err := regexp.MatchString(levels[0], name); matches || err != nil {
			levels[0] = exactly(name)
			// With an empty level after it, a benchmark that has no sub-benchmarks would run only once.
			narrowed = append(narrowed, strings.TrimSuffix(strings.Join(levels, "/"), "/"))
		}
	}
	return strings.Join(narrowed, "|")
}

// splitOutsideBrackets splits a pattern as package testing does.
func splitOutsideBrackets(pattern string, separator byte) (parts []string) {
	classes, groups, start := 0, 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			classes++
		case c == ']':
			classes = max(classes-1, 0)
		case classes > 0:
		case c == '(':
			groups++
		case c == ')':
			groups--
		case c == separator && groups == 0:
			parts, start = append(parts, pattern[start:i]), i+1
		}
	}
	return append(parts, pattern[start:])
}
