package bench

import (
	"strings"
	"testing"
)

func TestAHeadMustKeepTheLinesThatAreSteadyInTheBase(t *testing.T) {
	// Runs are split by commas, and lines by spaces.
	steadyIn := func(runs string) *steadyLines {
		var s steadyLines
		for run := range strings.SplitSeq(runs, ",") {
			s.add(textOf([]byte(strings.ReplaceAll(run+" ", " ", "\n"))))
		}
		return &s
	}
	for _, c := range []struct {
		name, base, head string
		want             bool
	}{
		{"another timestamp", "1 a b,2 a b", "3 a b", true},
		{"a changed line", "1 a b,2 a b", "3 a c", false},
		{"a line that is changed only at times", "1 a b,2 a b", "3 a b,4 a c", false},
		{"another order", "1 a b,2 a b", "3 b a", false},
		{"a further line", "1 a b,2 a b", "3 a b c", false},
		{"any order", "a b c,b c a", "c a b", true},
		{"a changed line in any order", "a b c,b c a", "c a d", false},
		{"a log of any length", "1 a,2 3 a", "4 5 6 a", true},
	} {
		if got := steadyIn(c.head).keep(steadyIn(c.base)); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
