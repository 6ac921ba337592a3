package gotest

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

func TestAPatternSelectsByItsFirstLevelInEachAlternative(t *testing.T) {
	for pattern, want := range map[string]bool{
		".": true, "Get/none": true, "Put/a|Get": true, "(Put|Get)/a": true, "[": true,
		"Put": false, "Put/Get": false, "Put/(a|Get)": false, "(Put|Del)/a": false,
	} {
		if got := Selects(pattern, "BenchmarkGet"); got != want {
			t.Errorf("%q: got %v", pattern, got)
		}
	}
}

func TestOnlyTheNamesThatGoTestRunsAreTests(t *testing.T) {
	for name, want := range map[string]bool{
		"Test": true, "TestA": true, "Test_a": true, "Test1": true, "Testify": false, "TestMain": false, "ATest": false,
	} {
		if got := IsRunAs(name, "Test"); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
