package gotest

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
)

const (
	// Tests are run up to quickRuns times, while that has taken under quickTime, which
	// nobody will miss. So many runs show a test that fails one time in four, nine times
	// in ten.
	quickRuns = 8
	quickTime = time.Second

	// A suspect that is in doubt gets fewestRuns however slow it is: it must fail twice
	// to be blamed, and may pass once.
	fewestRuns = 3
	// It gets up to mostRuns while the trial has taken under doubtTime. So many put a
	// third of failures, against none, beyond luck.
	mostRuns  = 30
	doubtTime = 10 * time.Second

	// A suspect that is flaky on the base, and has yet to pass on the head, gets up to
	// steadyRuns however slow it is. Ten failures of ten, against three, are beyond luck.
	steadyRuns = 10

	// fewestCleanRuns is how often the base must pass a test that is blamed for no better
	// reason than that. A test that fails half the time on both sides does so once in 64.
	fewestCleanRuns = 6
)

// A trial runs a package's suspects on the head and the base, until it is clear why
// they fail. The package comment walks through it.
type trial struct {
	head, base *history // the base has no Runner where there is nothing to compare with
	suspects   []string // sorted, with "" for the package
	// isSearch makes a suspect of any test that fails on the way, and ends the trial once
	// one has clearly regressed.
	isSearch bool
	// mustRunWhole keeps the runs from being narrowed, which would hide the tests that are never reached.
	mustRunWhole bool

	hung  []string // on the head, where they are not run again
	skip  []string // known to hang on both sides, and so never run
	only  []string // the top-level tests that runs are narrowed to, or none for all
	spent time.Duration
}

func (t *trial) run(ctx context.Context) error {
	if t.base.Runner != nil && t.base.attempts("") == 0 {
		if err := t.runOnce(ctx, t.base); err != nil {
			return err
		}
		t.spent = 0 // one slow run of the other tests should not cut the suspects' short
	}
	t.updateSuspects()
	if t.next() != nil {
		if err := t.narrow(ctx); err != nil {
			return err
		}
	}
	for side := t.next(); side != nil; side = t.next() {
		if err := t.runOnce(ctx, side); err != nil {
			return err
		}
		t.updateSuspects()
	}
	return nil
}

// next returns the side to run, or nil if the trial is over.
func (t *trial) next() *history {
	isClear := func(name string) bool { return t.counts(name).isBeyondLuck() }
	switch {
	case t.isSearch && slices.ContainsFunc(t.suspects, isClear):
		return nil
	case slices.ContainsFunc(t.suspects, t.baseIsBehind):
		return t.base
	case slices.ContainsFunc(t.suspects, t.needsRun):
		return t.head
	case slices.ContainsFunc(t.suspects, t.needsCleanRun):
		return t.base
	}
	return nil
}

func (t *trial) baseIsBehind(name string) bool {
	return t.base.Runner != nil && t.base.attempts(name) < t.head.attempts(name)
}

// needsRun reports whether the head is to run a suspect again.
func (t *trial) needsRun(name string) bool {
	if !t.isRepeatable(name) {
		return false
	}
	runs, n := t.head.attempts(name), t.counts(name)
	isQuick := runs < quickRuns && max(t.spent, t.head.took()) < quickTime
	switch {
	case runs == 0:
		return true
	case n.isInDoubt():
		// Passes of the base alone can settle it only while the base has never failed.
		mayNowAlwaysFail := n.Fails == n.Runs && n.BaseFails > 0 && runs < steadyRuns
		mayHangAgain := slices.ContainsFunc(t.head.names(Hung), t.isRepeatable)
		hasTime := t.hasTimeAfter(runs) && !mayHangAgain
		return runs < fewestRuns || mayNowAlwaysFail || hasTime
	}
	return isQuick && !n.isBeyondLuck()
}

// needsCleanRun reports whether a suspect would be blamed on too few passes of the base.
func (t *trial) needsCleanRun(name string) bool {
	runs, n := t.base.attempts(name), t.counts(name)
	isWeak := n.looksRegressed(!t.isRepeatable(name)) && !n.isBeyondLuck()
	mayRun := runs < fewestCleanRuns || t.hasTimeAfter(runs)
	return isWeak && mayRun
}

func (t *trial) hasTimeAfter(runs int) bool { return runs < mostRuns && t.spent < doubtTime }

// isRepeatable is false for a test that hung, and for its parents, which may have failed
// only for that.
func (t *trial) isRepeatable(name string) bool {
	return !slices.ContainsFunc(t.hung, func(hung string) bool { return hung == name || IsSubtestOf(hung, name) })
}

func (t *trial) runOnce(ctx context.Context, side *history) error {
	run, err := t.try(ctx, side, t.only)
	if err != nil {
		return err
	}
	if side == t.base && run.BuildError != nil {
		run = &Run{} // it has no tests to compare with, which is not to fail them
	}
	side.record(run, t.only)
	return nil
}

func (t *trial) try(ctx context.Context, side *history, only []string) (*Run, error) {
	skip := t.hung
	if side == t.base {
		skip = t.hungOnBoth()
	}
	run, err := side.try(ctx, only, slices.Concat(t.skip, skip))
	if err != nil {
		return nil, err
	}
	t.spent += run.Took
	return run, nil
}

func (t *trial) hungOnBoth() []string {
	return subset.Where(t.hung, func(name string) bool { return t.base.has(name, Hung) })
}

// updateSuspects takes in what the latest run showed.
func (t *trial) updateSuspects() {
	t.updateHung()
	if t.isSearch {
		t.suspects = t.head.names(Failed, Hung)
	}
	for _, name := range t.base.allNames() {
		if t.missed(name) > 0 {
			t.suspects = union(t.suspects, []string{name})
		}
	}
	if len(t.only) > 0 {
		// The suspects explain the package's failure, and nothing else is run.
		t.suspects = slices.DeleteFunc(t.suspects, func(name string) bool {
			return !slices.Contains(t.only, TopLevel(name))
		})
	}
}

// updateHung decides which hangs are not worth their time to repeat. One is worth it where
// either side has also passed the test, as only more runs can then tell the sides apart.
func (t *trial) updateHung() {
	hangsOnBase := func(name string) bool { return slices.Contains(t.base.alwaysHung(), name) }
	hung := union(t.hung, t.head.alwaysHung(), subset.Where(t.head.names(Hung), hangsOnBase))
	t.hung = subset.Where(hung, func(name string) bool {
		baseFails, baseRuns := t.base.count(name)
		isFlakyOnBase := 0 < baseFails && baseFails < baseRuns
		return !isFlakyOnBase
	})
}

// narrow leaves the other tests out of later runs, unless that changes how a suspect ends.
func (t *trial) narrow(ctx context.Context) error {
	tests := subset.Where(t.suspects, func(name string) bool { return name != "" })
	only := topLevels(tests)
	if len(only) == 0 || t.mustRunWhole || t.failedBeyondItsTests() {
		return nil
	}
	alone := map[*history]*Run{}
	repeatable := subset.Where(tests, t.isRepeatable)
	if len(repeatable) > 0 {
		run, err := t.try(ctx, t.head, only)
		passesAlone := func(name string) bool { return !run.Statuses[name].IsFailure() }
		if err != nil || slices.ContainsFunc(repeatable, passesAlone) {
			return err
		}
		alone[t.head] = run
	}
	if whole := t.base.lastWhole(); whole != nil {
		run, err := t.try(ctx, t.base, only)
		endsOtherwise := func(name string) bool { return run.Statuses[name] != whole[name] && whole[name] != Hung }
		if err != nil || slices.ContainsFunc(tests, endsOtherwise) {
			return err
		}
		alone[t.base] = run
	}
	for side, run := range alone {
		side.record(run, only)
	}
	t.only = only
	t.updateSuspects()
	return nil
}

// failedBeyondItsTests reports whether the head's package has ever failed in a way that
// no test explains, as when TestMain finds a leak.
func (t *trial) failedBeyondItsTests() bool {
	return slices.ContainsFunc(t.head.runs, func(run pastRun) bool {
		hasOwnFailure := run.cutShort || len(failedTests(run.statuses)) == 0
		return run.statuses[""].IsFailure() && hasOwnFailure
	})
}

// missed counts the head's runs that should have come to a test, and ended first.
func (t *trial) missed(name string) int {
	if slices.Contains(t.hung, name) || slices.Contains(t.skip, name) || slices.Contains(t.head.Removed, name) {
		return 0
	}
	return t.head.missed(name)
}

// counts takes the runs in which a test began. Where those don't put it down to the change,
// and the head's binary has died before it, that counts as a failure too, on both sides.
func (t *trial) counts(name string) (n Counts) {
	if crashes, ok := t.crashesOfParent(name); ok {
		return crashes
	}
	n.Fails, n.Runs = t.head.count(name)
	n.BaseFails, n.BaseRuns = t.base.count(name)
	if n.Fails == 0 && slices.Contains(t.hung, name) { // in a run that is not otherwise counted
		n.Fails, n.Runs = 1, 1
	}
	missed := t.missed(name)
	if missed == 0 || n.BaseRuns == 0 || n.verdict(!t.isRepeatable(name)) == Regressed {
		return n
	}
	return Counts{
		Fails: n.Fails + missed, Runs: t.head.attempts(name),
		BaseFails: n.BaseFails + t.base.missed(name), BaseRuns: t.base.attempts(name),
	}
}

func (t *trial) outcome(name string) Outcome {
	n := t.counts(name)
	failsOnceBegun, _ := t.head.count(name)
	_, crashed := t.crashesOfParent(name)
	return Outcome{
		Crashed:    crashed,
		ID:         ID{t.head.Package.ImportPath, name},
		Verdict:    n.verdict(!t.isRepeatable(name)),
		Counts:     n,
		Passed:     t.head.has(name, Passed),
		BasePassed: t.base.has(name, Passed),
		Unreached:  failsOnceBegun == 0 && t.missed(name) > 0,
	}
}

// union returns the names that are in any of some lists, sorted.
func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
