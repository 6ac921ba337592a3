package rules_test

import (
	"strings"
	"testing"
)

// Each @ marks a place for the comment.
const ignorable = `@file
package p

import "fmt"

// Labels has two sites.
@doc
func Labels(ns []int) ([]string, string) { @header
	@aboveDeclaration
	labels := []string{} @declaration
	@aboveLoop
	for _, n := range ns { @loop
		labels = append(labels, string(rune(n))) @append
	} @loopEnd
	@aboveLast
	last := fmt.Sprintf(
		"%d.", @argument
		len(ns),
	) @lastEnd
	return labels, last
	@dangling
}

func Other(n int) string { return fmt.Sprint(n) }
`

func withComment(place, comment string) string {
	var lines []string
	for line := range strings.SplitSeq(ignorable, "\n") {
		switch code, mark, marked := strings.Cut(line, "@"); {
		case mark == place:
			lines = append(lines, code+comment)
		case !marked || strings.TrimSpace(code) != "":
			lines = append(lines, strings.TrimRight(code, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func TestIgnoreCommentsProtectWhatTheyCover(t *testing.T) {
	slow := map[string]string{"slice": "labels := []string{}", "last": "fmt.Sprintf(", "other": "fmt.Sprint(n)"}
	for _, test := range []struct{ place, comment, protected string }{
		{"file", "//whet:ignore", "slice last other"},
		{"doc", "//whet:ignore", "slice last"},
		{"header", "//whet:ignore", "slice last"},
		{"aboveDeclaration", "//whet:ignore", "slice"},
		{"declaration", "// whet:ignore", "slice"},
		{"aboveLoop", "//whet:ignore\n\t// and more about it", "slice"},
		{"loop", "//whet:ignore", "slice"},
		{"append", "/* whet:ignore */", "slice"},
		{"loopEnd", "//whet:ignore", "slice"},
		{"aboveLast", "//whet:ignore it reads better", "last"},
		{"argument", "//whet:ignore", "last"},
		{"lastEnd", "//whet:ignore", "last"},
		{"dangling", "//whet:ignore", ""},
		{"doc", "//whet:ignore sprintf-concat", "last"},
		{"doc", "//whet:ignore slice-capacity: mostly empty, unlike sprintf-concat", "slice"},
		{"doc", "//whet:ignore map-size,slice-capacity sprintf-concat", "slice last"},
		{"doc", "//whet:ignore map-size", ""},
		{"doc", "//whet:ignore map-size, slice-capcity", "slice last"},
		{"doc", "//whet:ignored", ""},
		{"doc", "// See whet:ignore.", ""},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			got := rewritten(t, "1.24", strings.ReplaceAll(withComment(test.place, test.comment), "\n", newline))
			for name, code := range slow {
				if strings.Contains(got, code) != strings.Contains(test.protected, name) {
					t.Errorf("%q at %s should protect just %q:\n%s", test.comment, test.place, test.protected, got)
				}
			}
		}
	}
}

func TestASiteSaysThatItsEditIsForbidden(t *testing.T) {
	for _, site := range sitesOfFile(t, "p.go", withComment("declaration", "//whet:ignore")) {
		if site.Rule.Name == "slice-capacity" {
			if !strings.Contains(site.Refusal, "//whet:ignore") || len(site.Candidates) > 0 {
				t.Errorf("got %s", describe(site))
			}
			return
		}
	}
	t.Error("the loop is no site")
}
