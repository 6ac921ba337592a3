package check

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/whet/whet/internal/gocode/source"
)

func changedIn(before, now string) (lines []int) {
	parse := func(text string) *goFile { return newGoFile(source.Parse([]byte("package p\n" + text))) }
	old, fresh := parse(before), parse(now)
	oldCode, _ := old.code(old.Declarations[0])
	code, numbers := fresh.code(fresh.Declarations[0])
	for _, i := range changedLines(oldCode, code) {
		lines = append(lines, numbers[i])
	}
	return lines
}

func TestOnlyTokensChangeALine(t *testing.T) {
	const before = "func F() {\n\tif a {\n\t\treturn\n\t}\n\tb(\"x y\")\n}\n"
	for now, want := range map[string][]int{
		"\n// F.\nfunc F() {\r\n  if a { // why\n\n return;\n}\nb( \"x y\" )\n}": nil,
		strings.Replace(before, "x y", "x  y", 1):                                {6},
		strings.Replace(before, "if a", "c()\n\n\tif !a", 1):                     {3, 5},
		"func F() {\n\tb(\"x y\")\n}\n":                                          {3},
	} {
		if got := changedIn(before, now); !slices.Equal(got, want) {
			t.Errorf("changed lines of %q are %v, want %v", now, got, want)
		}
	}
}

func TestEveryNewLineCountsAsChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SliceOf(rapid.SampledFrom([]string{"a\n", "b\n", "c\n"})).Draw(t, "before")
		now := rapid.SliceOf(rapid.SampledFrom([]string{"a\n", "b\n", "new\n"})).Draw(t, "now")
		changed := changedLines(strings.Join(before, ""), strings.Join(now, ""))
		for i, line := range now {
			if line == "new\n" && !slices.Contains(changed, i) {
				t.Fatalf("line %d is not among %v", i, changed)
			}
		}
	})
}
