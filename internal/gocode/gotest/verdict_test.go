package gotest

import "testing"

func TestOnlyFailuresThatLuckCannotExplainAreTheChanges(t *testing.T) {
	for _, c := range []struct {
		Counts
		isBeyondLuck, looksRegressed bool
		verdict                      Verdict
	}{
		{Counts{6, 6, 0, 6}, true, true, Regressed},
		{Counts{3, 3, 0, 3}, false, true, Regressed},
		{Counts{12, 30, 0, 30}, true, true, Regressed},
		{Counts{30, 30, 12, 30}, true, false, Regressed}, // flaky before, and now always failing
		{Counts{steadyRuns, steadyRuns, 3, steadyRuns}, true, false, Regressed},
		{Counts{1, 3, 0, 3}, false, false, Flaky},
		{Counts{3, 30, 0, 30}, false, false, Flaky},
		{Counts{14, 30, 8, 30}, false, false, Flaky},
		{Counts{8, 8, 8, 8}, false, false, FailedBefore},
		{Counts{0, 8, 0, 0}, false, false, NeverFailed},
		{Counts{3, 3, 0, 0}, false, false, Uncompared}, // a subtest that the base never ran
	} {
		beyond, looks, verdict := c.Counts.isBeyondLuck(), c.Counts.looksRegressed(false), c.Counts.verdict(false)
		if beyond != c.isBeyondLuck || looks != c.looksRegressed || verdict != c.verdict {
			t.Errorf("%+v: beyond luck: %v; looks regressed: %v; verdict %d", c.Counts, beyond, looks, verdict)
		}
	}
}
