package check

import (
	"slices"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
)

const noCode = "package p\n"

var (
	passing = &fakeTester{statuses: statuses{"TestA": gotest.Passed}}
	failing = &fakeTester{statuses: statuses{"TestA": gotest.Failed}}
	hanging = &fakeTester{statuses: statuses{"TestA": gotest.Hung}}
	lacking = &fakeTester{}
)

// checkerOf returns one with no base if that has no tester.
func (f fixture) checkerOf(base, head *fakeTester) *checker {
	c := f.checker(noCode, noCode)
	c.Tests.Patience = time.Minute
	c.head.plain, c.head.raced = head, head
	c.base.plain, c.base.raced = base, base
	if base == nil {
		c.base = nil
	}
	return c
}

func (f fixture) runOnce(t *testing.T, tester *fakeTester) *gotest.Run {
	run, _ := gotest.RunPackage(t.Context(), tester, f.pkg, gotest.Selection{})
	return run
}

func TestOnlyWhatIsWrongFailsACheck(t *testing.T) {
	for _, kind := range Kinds() {
		f := Finding{Kind: kind}
		want := slices.Contains([]Kind{Race, Behaviour, Test, Growth, Leak, StartUp, Background}, kind)
		if r := (&Report{Findings: []Finding{f}}); r.Failed() != want {
			t.Errorf("with a finding of kind %s, failed is %v", kind, r.Failed())
		}
		if r := (&Report{Notes: []Finding{f}}); r.Failed() {
			t.Errorf("a note of kind %s fails the check", kind)
		}
	}
	if !(Finding{Kind: Shared, Unrefuted: true}).Fails() {
		t.Error("new shared state that nothing could try passes")
	}
}

func TestAFailingTestFailsTheCheckUnlessTheBaseOrLuckExplainsIt(t *testing.T) {
	table := func(x, y, z gotest.Status) *fakeTester {
		return &fakeTester{statuses: statuses{"TestA": max(x, y, z), "TestA/x": x, "TestA/y": y, "TestA/z": z}}
	}
	const pass, fail = gotest.Passed, gotest.Failed
	dying := &fakeTester{dies: true}
	f := newFixture(t)
	for _, c := range []struct {
		base, first, again *fakeTester
		want               string
	}{
		{passing, passing, passing, ""},
		{nil, failing, failing, "TestA fails"},
		{passing, failing, failing, "TestA passed on the base, and now fails"},
		{passing, hanging, hanging, "TestA passed on the base, and now hangs (for 1m0s)"},
		{lacking, failing, failing, "TestA fails; it is new, or does not run on the base"},
		{dying, failing, failing, "TestA fails; it is new, or does not run on the base"},
		{failing, failing, failing, "note: TestA fails, and does not pass on the base either"},
		{passing, failing, passing, "note: TestA failed once, and not when it was run again: " +
			"it is flaky, or sensitive to coverage or the race detector"},
		{table(fail, pass, pass), table(fail, fail, fail), table(fail, fail, fail),
			"TestA/y passed on the base, and now fails (and 1 more subtest)"},
		{passing, dying, dying, "the test binary of p passed on the base, and now fails"},
		{table(fail, pass, pass), dying, dying,
			"note: the test binary of p fails, and does not pass on the base either"},
		{&fakeTester{statuses: statuses{"TestA": fail, "TestB": pass}}, dying, dying,
			"the test binary of p now fails, before it comes to tests that passed on the base"},
	} {
		checker, first := f.checkerOf(c.base, c.again), f.runOnce(t, c.first)
		err := checker.judge(t.Context(), first, first.Suspects(), plainBuild)
		if got := summary(checker.report); got != c.want || err != nil {
			t.Errorf("error %v\ngot  %s\nwant %s", err, got, c.want)
		}
		if got, want := checker.report.Failed(), len(checker.report.Findings) > 0; got != want {
			t.Errorf("%s: failed is %v", c.want, got)
		}
	}
}

func TestAFailureOnlyUnderTheDetectorCountsIfItIsNewOrMisusesUnsafe(t *testing.T) {
	saying := func(output string) *fakeTester { return &fakeTester{statuses: failing.statuses, output: output} }
	f := newFixture(t)
	for name, c := range map[string]struct {
		base, raced     *fakeTester
		findings, notes int
	}{
		"it passed there on the base": {passing, failing, 1, 0},
		"it failed there on the base": {failing, failing, 0, 1},
		"it is a new test":            {lacking, failing, 0, 1},
		"there is no base":            {nil, failing, 0, 1},
		"it is only slow":             {passing, hanging, 0, 1},
		"it misuses unsafe":           {nil, saying("fatal error: checkptr: misaligned pointer conversion"), 1, 0},
		"its race is reported itself": {passing, saying("race detected during execution of test"), 0, 0},
	} {
		checker := f.checkerOf(c.base, c.raced)
		err := checker.judgeRaced(t.Context(), f.runOnce(t, passing), f.runOnce(t, c.raced))
		if r := checker.report; len(r.Findings) != c.findings || len(r.Notes) != c.notes || err != nil {
			t.Errorf("%s: error %v, and the report\n%s", name, err, summary(r))
		}
	}
}
