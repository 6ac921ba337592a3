package gotest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsRunAs reports whether go test takes a function of a test file, by its name, for one
// of the kind that a prefix such as "Benchmark" marks.
func IsRunAs(function, prefix string) bool {
	rest, ok := strings.CutPrefix(function, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next) && function != "TestMain"
}

// Exactly returns the pattern for go test that selects some tests or benchmarks.
func Exactly(names ...string) string {
	patterns := make([]string, len(names))
	// Package testing stops at the first alternative that fits, so a subtest before its
	// parent would keep the parent from being skipped.
	for i, name := range slices.Sorted(slices.Values(names)) {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	}
	return strings.Join(patterns, "|")
}

// Selects reports whether a pattern for go test selects any of a top-level test or benchmark.
func Selects(pattern, name string) bool { return NarrowPattern(pattern, name) != "" }

// NarrowPattern returns a pattern for go test that selects as much of one top-level test or
// benchmark as another pattern does, and nothing else. It is "" if that is none of it.
func NarrowPattern(pattern, name string) string {
	var narrowed []string
	for _, alternative := range splitOutsideBrackets(pattern, '|') {
		levels := splitOutsideBrackets(alternative, '/')
		// The test binary reports a pattern that is malformed.
		if matches, err := regexp.MatchString(levels[0], name); matches || err != nil {
			levels[0] = Exactly(name)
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
