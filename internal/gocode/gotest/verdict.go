package gotest

import "math"

// A Verdict says what a test's failures come to. A graver one is greater.
type Verdict int

// The verdicts. Only Regressed puts a failure down to the change.
const (
	NeverFailed  Verdict = iota // in the head's runs that were counted
	Flaky                       // it fails now and then, and not clearly more than on the base
	FailedBefore                // it always fails, on both sides
	Uncompared                  // it fails, and there is no base, or one that does not run it
	Regressed
)

// An Outcome is what became of one test, or of a package as a whole.
type Outcome struct {
	ID
	Verdict Verdict
	Counts
	// Passed says that the head passed it at least once, and so did not only skip it.
	Passed bool
	// BasePassed says the same of the base.
	BasePassed bool
	// Unmasked is a run of the head without the tests that fail in any case, if it took
	// that to show this failure.
	Unmasked *Run
	// Crashed says that the counts are only of a parent's own crashes and hangs.
	Crashed bool
	// Unreached says that its only failures are runs that ended before it began.
	Unreached bool
}

// Counts say how often a test failed with a change, and without it.
type Counts struct{ Fails, Runs, BaseFails, BaseRuns int }

const (
	// luck is the chance below which a test's failures are not put down to flakiness.
	// Six of six, against none of six, is the least that passes it.
	luck = 0.002
	// leastFailRate is how often a test must fail to be blamed on fewer runs than
	// luck asks for. A rarer failure could easily have been missed on the base.
	leastFailRate = 0.25
)

// verdict takes whether the test, or a subtest, hung on the head and was not run there again.
func (n Counts) verdict(hung bool) Verdict {
	switch {
	case n.Fails == 0:
		return NeverFailed
	case n.BaseRuns == 0:
		return Uncompared
	case n.isBeyondLuck(), n.looksRegressed(hung):
		return Regressed
	case n.Fails == n.Runs && n.BaseFails == n.BaseRuns:
		return FailedBefore
	}
	return Flaky
}

// isBeyondLuck holds where luck cannot explain the change's failures, by Fisher's exact test.
func (n Counts) isBeyondLuck() bool {
	allFails, chance := n.Fails+n.BaseFails, 0.0
	allWays := logChoose(n.Runs+n.BaseRuns, allFails)
	for fails := n.Fails; fails <= min(allFails, n.Runs); fails++ {
		chance += math.Exp(logChoose(n.Runs, fails) + logChoose(n.BaseRuns, allFails-fails) - allWays)
	}
	return chance < luck
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		v, _ := math.Lgamma(float64(n + 1))
		return v
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// isInDoubt holds where the change's failures are the more frequent so far, and luck may
// yet explain that.
func (n Counts) isInDoubt() bool {
	return n.Fails*n.BaseRuns > n.BaseFails*n.Runs && !n.isBeyondLuck()
}

// looksRegressed decides against the change where time allows no more runs.
func (n Counts) looksRegressed(hung bool) bool {
	baseIsClean := n.BaseRuns > 0 && n.BaseFails == 0
	failsOften := n.Fails > 1 && float64(n.Fails) >= leastFailRate*float64(n.Runs)
	return baseIsClean && (failsOften || hung)
}
