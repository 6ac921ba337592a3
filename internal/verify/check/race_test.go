package check

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/gotest"
)

const racy = `package p

func F() {
	n = 1 // race
	m = 1
}

func G() int {
	return n // race
}
`

// findRaces takes what each version's runs log, in turn.
func (f fixture) findRaces(t *testing.T, c *checker, onBase []string, onHead string) *Report {
	t.Helper()
	c.firstRun = []*gotest.Run{f.runOnce(t, passing)}
	c.head.raced = &fakeTester{raceLogs: []string{onHead}}
	if c.base != nil {
		c.base.raced = &fakeTester{raceLogs: onBase}
	}
	if err := c.findRaces(t.Context()); err != nil {
		t.Fatal(err)
	}
	return c.report
}

func TestARaceIsNewUnlessTheBaseHasItAtTheSameLines(t *testing.T) {
	const swapped = "package p\nfunc G() int {\nreturn n // race\n}\nfunc F() {\nn = 1 // race\n}"
	edit := func(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(racy) }
	f := newFixture(t)
	for name, c := range map[string]struct {
		base, head string
		isNew      bool
	}{
		"the base has none":         {edit(" // race", ""), racy, true},
		"nothing changed":           {racy, racy, false},
		"the lines moved":           {racy, edit("package p\n", "package p\n\nvar n, m int\n"), false},
		"the lines changed order":   {racy, swapped, false},
		"a line was edited":         {racy, edit("n = 1", "n = 2"), false},
		"a function was renamed":    {racy, edit("func F", "func H"), false},
		"both were":                 {racy, edit("func F", "func H", "n = 1", "n = 2"), true},
		"it is at another old line": {racy, edit("n = 1 // race", "n = 1", "m = 1", "m = 1 // race"), true},
	} {
		r := f.findRaces(t, f.checker(c.base, c.head), []string{f.raceLog(c.base)}, f.raceLog(c.head))
		if r.Failed() != c.isNew || len(r.Findings)+len(r.Notes) != 1 {
			t.Errorf("%s: got\n%s", name, summary(r))
		}
	}
}

func TestTheBaseGetsAFewRunsToShowARace(t *testing.T) {
	f := newFixture(t)
	log := f.raceLog(racy)
	for misses, isNew := range map[int]bool{baseRaceRuns - 1: false, baseRaceRuns: true} {
		if r := f.findRaces(t, f.checker(racy, racy), append(make([]string, misses), log), log); r.Failed() != isNew {
			t.Errorf("after %d misses: got\n%s", misses, summary(r))
		}
	}
}

func TestARaceIsReportedOnceAndAtItsWrite(t *testing.T) {
	f := newFixture(t)
	r := f.findRaces(t, f.checker("", racy), nil, strings.Repeat(f.raceLog(racy), 3))
	const want = "data race: this write, and another goroutine's read at p.go:9"
	if summary(r) != want || r.Findings[0].Line != 4 || r.Findings[0].Function != "F" {
		t.Errorf("got %+v", r.Findings)
	}
}
