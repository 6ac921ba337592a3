package workspace

import "testing"

func TestANarrowedPatternSelectsAsGoTestDoes(t *testing.T) {
	for pattern, want := range map[string]string{
		"":                   "^BenchmarkGet$",
		"Put":                "",
		"Put/x|Get":          "^BenchmarkGet$",
		"Get/a|Put/b|et/c/d": "^BenchmarkGet$/a|^BenchmarkGet$/c/d",
		"(Put|Get)/(a|b)":    "^BenchmarkGet$/(a|b)",
		`G[/|e]t/a\|b`:       `^BenchmarkGet$/a\|b`,
		"Put/Get":            "",
	} {
		if got := NarrowPattern(pattern, "BenchmarkGet"); got != want {
			t.Errorf("%q: got %q, want %q", pattern, got, want)
		}
	}
}
