package check

import (
	"strings"
	"testing"

	"golang.org/x/tools/cover"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew"
)

func TestOnlyTheBasesTestsVouchForWhatNoInputReached(t *testing.T) {
	const before = "package p\nfunc F() {\n\ta()\n\tb()\n\tc()\n}\n"
	const now = "package p\nfunc F() {\n\tx()\n\tb()\n}\n"
	f := newFixture(t)
	removed := func(line int) []oldnew.OldLine { return []oldnew.OldLine{{Path: f.file, Line: line}} }
	for name, test := range map[string]struct {
		fn                  oldnew.Function
		isTested, editsTest bool
		gap                 string
	}{
		"unreached":          {oldnew.Function{Unreached: []int{3}}, false, false, "no input reached the change to F at line 3"},
		"tested":             {oldnew.Function{Unreached: []int{3}}, true, false, ""},
		"by an edited test":  {oldnew.Function{Unreached: []int{3}}, true, true, "line 3"},
		"one way":            {oldnew.Function{OneWay: []int{3}}, true, false, "the same way"},
		"rewritten in place": {oldnew.Function{Unreached: []int{3}, UnreachedRemoved: removed(3)}, true, false, ""},
		"only removed":       {oldnew.Function{Unreached: []int{3}, UnreachedRemoved: removed(5)}, true, false, "line 5 of the base"},
		"not compared":       {oldnew.Function{Outcome: oldnew.NotCompared, Reason: "why"}, true, false, "earlier self: why"},
		"listed elsewhere":   {oldnew.Function{Outcome: oldnew.NotCompared, ListedUnder: "G"}, true, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := newChecker(Options{})
			c.base, c.head = f.version(before), f.version(now)
			c.diff = newDiff(c.base, c.head, []string{f.file})
			c.tested, c.editedTests = []*workspace.Package{f.pkg}, map[*workspace.Package]bool{f.pkg: test.editsTest}
			if test.isTested {
				c.coverage[f.file] = []cover.ProfileBlock{{StartLine: 2, StartCol: 10, EndLine: 5, EndCol: 2, Count: 1}}
			}
			test.fn.Name, test.fn.Path = "F", f.file
			gaps := c.gapsIn(test.fn)
			if (len(gaps) == 0) != (test.gap == "") || len(gaps) > 0 && !strings.Contains(gaps[0].Message, test.gap) {
				t.Errorf("got %v, want %q", gaps, test.gap)
			}
		})
	}
}
