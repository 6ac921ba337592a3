package gotest

// A test that fails on both sides fails its parents and its package too, and so could mask
// a new failure of theirs: a parent that now panics, or a TestMain that now finds a leak.

import (
	"context"
	"slices"
)

// mostMasks bounds the runs that look for a masked failure. Each takes off one level of
// failing subtests, and few tests are nested more deeply.
const mostMasks = 4

// findMasked runs the package without the tests that the trial saw fail. A parent that
// fails all the same gets a trial, and if it is cleared it is left out too, and so on up
// to the package. It returns those that regressed.
//
// The earlier statuses are of a run of the head that the trial did not count.
func (t *trial) findMasked(ctx context.Context, earlier map[string]Status) ([]Outcome, error) {
	failing := union(failedTests(earlier), t.head.names(Failed, Hung), t.base.names(Failed, Hung))
	failing = filter(failing, func(name string) bool { return name != "" })
	if t.base.Runner == nil || len(failing) == 0 {
		return nil, nil
	}
	skip := union(Innermost(failing), t.hung, t.skip)
	for range mostMasks {
		rest := &trial{head: &history{Side: t.head.Side}, base: &history{Side: t.base.Side}, skip: skip}
		run, err := rest.try(ctx, rest.head, nil)
		if err != nil || run.BuildError != nil {
			return nil, err
		}
		// Any other test passed before, and so may only need one that is left out.
		masked := filter(Innermost(run.Suspects()), func(name string) bool {
			return name == "" || slices.Contains(failing, name)
		})
		regressed, err := rest.judgeUnmasked(ctx, run, masked)
		if err != nil || len(regressed) > 0 || len(run.Failures()) == 0 {
			return regressed, err
		}
		skip = union(skip, run.Failures())
	}
	return nil, nil
}

// judgeUnmasked starts a new trial from a run of the head, and returns the suspects that regressed.
func (t *trial) judgeUnmasked(ctx context.Context, run *Run, suspects []string) (regressed []Outcome, _ error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	t.suspects = suspects
	t.head.record(run, nil)
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	for _, name := range suspects {
		if o := t.outcome(name); o.Verdict == Regressed {
			o.Unmasked = run
			regressed = append(regressed, o)
		}
	}
	return regressed, nil
}
