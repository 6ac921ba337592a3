package check

import (
	"slices"
	"testing"

	"github.com/whet/whet/internal/verify/oldnew"
)

func TestAWaiverLiftsOnlyWhatItNamesInItsOwnFunction(t *testing.T) {
	const plain = "package p\n\nfunc F() {\n}\n\nfunc G() {}\n"
	above := func(comment string) string { return "package p\n" + comment + "\nfunc F() {\n}\n\nfunc G() {}\n" }
	everything := []string{"value", "nil-or-empty", "growth", "race", "test", "G", "unchecked"}
	without := func(lifted ...string) []string {
		return slices.DeleteFunc(slices.Clone(everything), func(s string) bool { return slices.Contains(lifted, s) })
	}
	f := newFixture(t)
	for name, test := range map[string]struct {
		base, head string
		off        bool
		left       []string
	}{
		"any difference":  {plain, above("//whet:waive callers only range over it"), false, without("value", "nil-or-empty", "unchecked")},
		"typed with gaps": {plain, above("// whet:waive: see: the manual\r"), false, without("value", "nil-or-empty", "unchecked")},
		"in the body":     {plain, "package p\n\nfunc F() { //whet:waive nil-or-empty: it is meant\n}\n\nfunc G() {}\n", false, without("nil-or-empty")},
		"two kinds":       {plain, above("//whet:waive growth, unchecked: names are few"), false, without("growth", "unchecked")},
		"a race":          {plain, above("//whet:waive race: it is benign"), false, without("value", "nil-or-empty", "unchecked")},
		"no reason":       {plain, above("//whet:waive value:"), false, everything},
		"another word":    {plain, above("//whet:waived it"), false, everything},
		"on the base too": {above("//whet:waive meant"), above("//whet:waive meant"), false, everything},
		"reworded":        {above("//whet:waive value: meant"), above("//whet:waive value: meant again"), false, without("value")},
		"turned off":      {plain, above("//whet:waive meant"), true, everything},
	} {
		t.Run(name, func(t *testing.T) {
			c := newChecker(Options{NoWaivers: test.off})
			c.base, c.head = f.version(test.base), f.version(test.head)
			c.diff = newDiff(c.base, c.head, []string{f.file})
			c.report.Change = &Change{Functions: []oldnew.Function{{Name: "F", Path: f.file, Line: 3, Outcome: oldnew.NotCompared}}}
			add := func(kind Kind, line int, message string, difference oldnew.Kind) {
				finding := c.head.findingAt(kind, f.file, line)
				finding.Message, finding.Difference = message, &oldnew.Difference{Kind: difference}
				c.add(finding)
			}
			add(Behaviour, 3, "value", oldnew.Value)
			add(Behaviour, 3, "nil-or-empty", oldnew.Emptiness)
			add("growth", 3, "growth", "")
			add(Race, 3, "race", oldnew.Race)
			add(Test, 3, "test", "")
			add(Behaviour, 6, "G", oldnew.Value)
			c.applyWaivers()

			var left []string
			for _, finding := range c.report.Findings {
				left = append(left, finding.Message)
			}
			if len(c.report.Gaps) > 0 {
				left = append(left, "unchecked")
			}
			if !slices.Equal(left, test.left) {
				t.Errorf("left %v, want %v", left, test.left)
			}
			if lifted := len(everything) - len(left); lifted > 0 && len(c.report.Waivers[0].Covers) != lifted {
				t.Errorf("the waiver lists %v, and lifts %d", c.report.Waivers[0].Covers, lifted)
			}
		})
	}
}
