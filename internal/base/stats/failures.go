package stats

import "math"

// luck is the chance below which a test's failures are not put down to
// flakiness. Six of six, against none of six, is the least that passes it.
const luck = 0.002

// Failures is how often a test failed with a change, and without it.
type Failures struct{ Fails, Runs, BaseFails, BaseRuns int }

// IsBroken holds where luck cannot explain the change's failures, by Fisher's exact test.
func (n Failures) IsBroken() bool {
	all, chance := n.Fails+n.BaseFails, 0.0
	for fails := n.Fails; fails <= min(all, n.Runs); fails++ {
		chance += math.Exp(logChoose(n.Runs, fails) + logChoose(n.BaseRuns, all-fails) - logChoose(n.Runs+n.BaseRuns, all))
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

// IsDoubtful holds where the change's failures are the more frequent so far.
func (n Failures) IsDoubtful() bool { return n.Fails*n.BaseRuns > n.BaseFails*n.Runs }

// LooksBroken decides against the change where time allows no more runs.
func (n Failures) LooksBroken() bool {
	return n.BaseRuns > 0 && n.BaseFails == 0 && n.Fails > 1 && 4*n.Fails >= n.Runs
}
