package gotest

// A test that fails on both sides fails its parents and its package too, and so could mask
// a new failure of theirs: a parent that now panics, or a TestMain that now finds a leak.
//
// Only whole tests are left out to see past them. To skip a subtest would run the code that
// it guards, since t.Run returns true for one that is skipped.

import (
	"context"
	"slices"
)

// mostMaskingTests keeps the pattern that skips them well under the 128 KiB that Linux
// allows an argument. A package with more failing tests shows little in any case.
const mostMaskingTests = 500

// crashesOfParent counts only the crashes and hangs of a parent's own code. It reports false
// unless a subtest fails on the base, and the head alone has had such a crash.
func (t *trial) crashesOfParent(name string) (n Counts, ok bool) {
	crashes, hung := t.head.crashes(name), slices.Contains(t.hung, name)
	hasCrashed := crashes > 0 || hung
	if !hasCrashed || t.base.crashes(name) > 0 {
		return Counts{}, false
	}
	if !slices.ContainsFunc(t.base.names(Failed), func(sub string) bool { return IsSubtestOf(sub, name) }) {
		return Counts{}, false
	}
	_, n.Runs = t.head.count(name)
	_, n.BaseRuns = t.base.count(name)
	n.Fails = crashes
	if crashes == 0 { // it hung in a run that is not otherwise counted
		n.Fails, n.Runs = 1, 1
	}
	return n, true
}

// judgePackageAlone runs the package without the tests that the head has failed, and holds a
// trial if it fails all the same. Without one, the outcome is the zero value.
//
// The earlier statuses are of a run of the head that the trial did not count.
func (t *trial) judgePackageAlone(ctx context.Context, earlier map[string]Status) (Outcome, error) {
	failing := topLevels(union(failedTests(earlier), t.head.names(Failed, Hung)))
	if t.base.Runner == nil || len(failing) == 0 || len(failing) > mostMaskingTests {
		return Outcome{}, nil
	}
	alone := &trial{
		head: &history{Side: t.head.Side}, base: &history{Side: t.base.Side},
		suspects: []string{""}, skip: union(failing, topLevels(t.skip)),
	}
	run, err := alone.try(ctx, alone.head, nil)
	// A test that fails only now may need one of those that are left out.
	if err != nil || run.BuildError != nil || !slices.Equal(run.Suspects(), alone.suspects) {
		return Outcome{}, err
	}
	alone.head.record(run, nil)
	if err := alone.run(ctx); err != nil {
		return Outcome{}, err
	}
	o := alone.outcome("")
	o.Unmasked = run
	return o, nil
}
