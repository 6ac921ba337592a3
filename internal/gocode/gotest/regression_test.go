package gotest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
)

var (
	passes, fails, hangs = always(Passed), always(Failed), always(Hung)
	fakePackages         = []*workspace.Package{fakePackage}
)

func having(tests tests) fakeVersion { return fakeVersion{tests: tests} }

func compare(t *testing.T, b *Baseline, head Runner) Comparison {
	t.Helper()
	c, err := b.Compare(t.Context(), head, fakePackages)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// judge runs the head once, and holds a trial of what failed.
func judge(t *testing.T, base Side, head Runner) map[string]Outcome {
	t.Helper()
	first, _ := RunPackage(t.Context(), head, fakePackage, Selection{})
	if len(first.Suspects()) == 0 {
		return nil
	}
	outcomes, err := Judge(t.Context(), base, Side{Runner: head, Package: fakePackage}, first, first.Suspects())
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

// waysIn say whether the change is blamed.
var waysIn = map[string]func(t *testing.T, base, head Runner) bool{
	"Compare": func(t *testing.T, base, head Runner) bool {
		return compare(t, NewBaseline(base), head).Regressed != nil
	},
	"Judge": func(t *testing.T, base, head Runner) bool {
		for _, o := range judge(t, Side{Runner: base, Package: fakePackage}, head) {
			if o.Verdict == Regressed {
				return true
			}
		}
		return false
	},
}

// blameRate returns the share of some seeds for which the change is blamed.
func blameRate(t *testing.T, way string, base, head fakeVersion, length time.Duration, seeds uint64) float64 {
	blamed := 0.0
	for seed := range seeds {
		if waysIn[way](t, base.seeded(seed, 0, length), head.seeded(seed, 1, length)) {
			blamed++
		}
	}
	return blamed / float64(seeds)
}

func TestASteadyFailureIsBlamedOnlyIfItIsNew(t *testing.T) {
	healthy := having(tests{"A": passes, "B": passes})
	failing := having(tests{"A": fails, "B": passes})
	hanging := having(tests{"A": hangs, "B": passes})
	leaking := fakeVersion{tests: failing.tests, leaks: true}
	random := having(tests{"A/*": passes})
	needsA := having(tests{"A": passes, "B": after("A", Passed, Failed)})
	spoiledByA := having(tests{"A": passes, "B": after("A", Failed, Passed)})
	const blamed, cleared = 1.0, 0.0
	for name, c := range map[string]struct {
		base, head fakeVersion
		want       float64
	}{
		"no failure":                    {healthy, healthy, cleared},
		"a new failure":                 {healthy, failing, blamed},
		"an old failure":                {failing, failing, cleared},
		"a mended failure":              {failing, healthy, cleared},
		"a new failure beside an old":   {failing, having(tests{"A": fails, "B": fails}), blamed},
		"a failure that was skipped":    {having(tests{"A": always(Skipped)}), failing, blamed},
		"a new hang":                    {healthy, hanging, blamed},
		"an old hang":                   {hanging, hanging, cleared},
		"a hang that was a failure":     {failing, hanging, cleared},
		"a new failure beside a hang":   {hanging, having(tests{"A": hangs, "B": fails}), blamed},
		"a new crash at start-up":       {healthy, fakeVersion{diesAtStart: 1}, blamed},
		"an old crash at start-up":      {fakeVersion{diesAtStart: 1}, fakeVersion{diesAtStart: 1}, cleared},
		"a crash behind an old failure": {failing, fakeVersion{diesAtStart: 1}, blamed},
		"a new leak":                    {healthy, fakeVersion{tests: healthy.tests, leaks: true}, blamed},
		"a leak behind an old failure":  {failing, leaking, blamed},
		"an old leak and failure":       {leaking, leaking, cleared},
		"a removed test":                {failing, having(tests{"A": fails}), cleared},
		"a subtest of a random name":    {random, having(tests{"A/*": fails}), blamed},
		"a new subtest beside an old": {having(tests{"A/x": fails, "A/y": passes}),
			having(tests{"A/x": fails, "A/y": fails}), blamed},
		"a failure only after another":  {healthy, spoiledByA, blamed},
		"an old failure after another":  {spoiledByA, spoiledByA, cleared},
		"a base that fails only alone":  {needsA, having(tests{"A": passes, "B": fails}), blamed},
		"a base that passes only alone": {spoiledByA, having(tests{"A": passes, "B": fails}), cleared},
		"a base that does not build":    {fakeVersion{unbuildable: true}, failing, cleared},
		"tests that no longer compile":  {healthy, fakeVersion{unbuildable: true}, blamed},
	} {
		for way := range waysIn {
			for _, length := range []time.Duration{quick, slow} {
				if got := blameRate(t, way, c.base, c.head, length, 1); got != c.want {
					t.Errorf("%s, by %s, with tests of %s: blamed is %v", name, way, length, got == blamed)
				}
			}
		}
	}
}

func TestLuckIsSeldomBlamed(t *testing.T) {
	for _, rate := range []float64{0.05, 0.3, 0.5, 0.9} {
		for name, v := range map[string]fakeVersion{
			"fails":            having(tests{"A": passes, "B": sometimes(Failed, rate)}),
			"dies at start-up": {tests: tests{"A": passes, "B": passes}, diesAtStart: rate},
		} {
			for way := range waysIn {
				for length, most := range map[time.Duration]float64{quick: 0.02, slow: 0.05} {
					if got := blameRate(t, way, v, v, length, 300); got > most {
						t.Errorf("%s at %v on both sides, by %s, with tests of %s: blamed at %.3f",
							name, rate, way, length, got)
					}
				}
			}
		}
	}
}

func TestARareHangOnBothSidesIsSeldomBlamed(t *testing.T) {
	v := having(tests{"A": sometimes(Hung, 0.05)})
	for way := range waysIn {
		if got := blameRate(t, way, v, v, quick, 500); got > 0.03 {
			t.Errorf("by %s: blamed at %.3f", way, got)
		}
	}
}

func TestAChangeThatMakesATestFlakyOrAFlakyOneFailIsBlamed(t *testing.T) {
	for _, c := range []struct {
		way         string
		before, now float64
		length      time.Duration
		least       float64
	}{
		{"Compare", 0, 0.5, quick, 0.97},
		{"Compare", 0, 0.9, slow, 0.85},
		{"Judge", 0, 0.5, quick, 0.42}, // it is given one run, which passes half the time
		{"Judge", 0, 0.9, slow, 0.8},
		{"Compare", 0.3, 1, quick, 0.99},
		{"Judge", 0.3, 1, quick, 0.65},
		{"Compare", 0.05, 1, slow, 0.9},
		{"Judge", 0.05, 1, slow, 0.9},
	} {
		base, head := having(tests{"A": sometimes(Failed, c.before)}), having(tests{"A": sometimes(Failed, c.now)})
		if got := blameRate(t, c.way, base, head, c.length, 300); got < c.least {
			t.Errorf("%+v: blamed at %.3f", c, got)
		}
	}
}

func TestASteadyHangIsNotExcusedByARareOneOnTheBase(t *testing.T) {
	base, head := having(tests{"A": sometimes(Hung, 0.05)}), having(tests{"A": hangs})
	for way := range waysIn {
		if got := blameRate(t, way, base, head, quick, 300); got < 0.9 {
			t.Errorf("by %s: blamed at %.3f", way, got)
		}
	}
}

func TestARemovedTestIsNotBlamedForAnOldCrash(t *testing.T) {
	base := fakeVersion{tests: tests{"A": passes, "Gone": passes}, diesAtStart: 0.3}
	head := fakeVersion{tests: tests{"A": passes}, diesAtStart: 0.3}
	if got := blameRate(t, "Judge", base, head, quick, 300); got > 0.02 {
		t.Errorf("blamed at %.3f", got)
	}
}

func TestAnEditIsBlamedForWhatLeavesNoNamedFailure(t *testing.T) {
	base := having(tests{"A/*": passes})
	for name, head := range map[string]fakeVersion{
		"an exit with status 0 before the tests": {exitsAtOnce: true},
		"a hang in a subtest of a random name":   having(tests{"A/*": hangs}),
	} {
		c := compare(t, NewBaseline(base.seeded(0, 0, quick)), head.seeded(0, 1, quick))
		if c.Regressed == nil || c.Regressed.Name != "A" {
			t.Errorf("%s: blamed %v", name, c.Regressed)
		}
	}
}

func TestEachFailureGetsItsOwnVerdict(t *testing.T) {
	count := 0
	failsFirst := func(*rand.Rand, map[string]Status) Status {
		count++
		if count == 1 {
			return Failed
		}
		return Passed
	}
	base := having(tests{"Broken": passes, "Old": fails, "Once": passes, "Hangs": passes})
	head := having(tests{"Broken": fails, "Old": fails, "Once": failsFirst, "Hangs": hangs, "New": fails}).
		seeded(0, 1, quick)
	got := judge(t, Side{Runner: base.seeded(0, 0, quick), Package: fakePackage}, head)
	want := map[string]Verdict{
		"Broken": Regressed, "Old": FailedBefore, "Once": NeverFailed, "Hangs": Regressed, "New": Uncompared,
	}
	for name, verdict := range want {
		if got[name].Verdict != verdict {
			t.Errorf("%s: got %+v, want verdict %d", name, got[name], verdict)
		}
	}
	if len(got) != len(want) || head.hangs != 1 {
		t.Errorf("%d outcomes, and %d hangs", len(got), head.hangs)
	}
}

func TestWithNothingToCompareAFailureStands(t *testing.T) {
	for name, base := range map[string]Side{
		"no base":        {},
		"does not build": {Runner: fakeVersion{unbuildable: true}.seeded(0, 0, quick), Package: fakePackage},
		"dies before it": {Runner: fakeVersion{diesAtStart: 1}.seeded(0, 0, quick), Package: fakePackage},
	} {
		if o := judge(t, base, having(tests{"A": fails}).seeded(0, 1, quick))["A"]; o.Verdict != Uncompared {
			t.Errorf("%s: %+v", name, o)
		}
	}
}

func TestNoRunIsWasted(t *testing.T) {
	old := tests{"Fails": fails, "Hangs": hangs, "Other": passes}
	base := having(old).seeded(0, 0, slow)
	b := NewBaseline(base)
	compare(t, b, having(tests{"Other": passes}).seeded(0, 1, slow))
	if len(base.began) > 0 {
		t.Errorf("the base ran though nothing failed: %v", base.began)
	}
	for edit, wantHangs := range []int{1, 0, 0} {
		head := having(old).seeded(0, 1, slow)
		c := compare(t, b, head)
		var verdicts []string
		for _, o := range c.Outcomes {
			verdicts = append(verdicts, fmt.Sprint(o.Name, o.Verdict == FailedBefore))
		}
		if got := fmt.Sprint(verdicts); got != "[Failstrue Hangstrue Otherfalse true]" {
			t.Errorf("edit %d: failed before: %s", edit, got)
		}
		// The head runs once more, without its old failures, in case they mask a new one.
		if head.hangs != wantHangs || head.began["Other"] != 2 || base.hangs != 1 || base.began["Other"] != 1 {
			t.Errorf("edit %d ran %v, and the base %v", edit, head.began, base.began)
		}
	}

	head := having(tests{"Broken": fails, "Other": passes}).seeded(0, 1, slow)
	base = having(tests{"Broken": passes, "Other": passes}).seeded(0, 0, slow)
	judge(t, Side{Runner: base, Package: fakePackage}, head)
	if head.began["Other"] != 1 || base.began["Other"] != 1 {
		t.Errorf("a trial of one test ran %v, and on the base %v", head.began, base.began)
	}
}

func TestAPackageWithEffectsRunsOnce(t *testing.T) {
	for want, sparing := range map[int][]string{quickRuns: nil, 1: {fakePackage.ImportPath}} {
		b := NewBaseline(having(tests{"A": passes}).seeded(0, 0, time.Millisecond))
		b.Sparing = sparing
		head := having(tests{"A": passes}).seeded(0, 1, time.Millisecond)
		if compare(t, b, head); head.began["A"] != want {
			t.Errorf("sparing %v, the test ran %d times, want %d", sparing, head.began["A"], want)
		}
	}
}

func TestAnInterruptedTrialGivesNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	side := Side{Runner: having(tests{"A": fails}).seeded(0, 0, quick), Package: fakePackage}
	_, judgeErr := Judge(ctx, side, side, &Run{}, []string{"A"})
	_, compareErr := NewBaseline(side.Runner).Compare(ctx, side.Runner, fakePackages)
	if !errors.Is(judgeErr, context.Canceled) || !errors.Is(compareErr, context.Canceled) {
		t.Errorf("got %v and %v", judgeErr, compareErr)
	}
}
