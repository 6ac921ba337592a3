package fix

import (
	"fmt"

	"github.com/whet/whet/internal/measure/bench"
)

// Times here are ratios, of the code with an edit to the code without it.
const (
	// A gain is measured on until the ends of its interval are within this factor,
	// because the candidates of a site are ranked by those intervals.
	rankableWidth = 1.3

	// A rule lists its candidates best first, so a later one that cannot beat an earlier
	// by this is not worth more time.
	closeCandidate = 0.93

	// A part of a bundle that cannot bring time below this is not worth its lines.
	uselessPart = 0.995
)

func isHarm(o bench.Outcome) bool { return o.Harm() != "" }

// gainsLessThan holds where memory is no better, and time is shown to be above a ratio.
func gainsLessThan(o bench.Outcome, ratio float64) bool {
	mayBeBetter := func(c bench.Comparison) bool {
		seemsBetter := c.Verdict == bench.Unsure && c.Head < c.Base
		return c.Verdict == bench.Better || seemsBetter
	}
	return !mayBeBetter(o.Bytes) && !mayBeBetter(o.Allocs) && *o.Time.Low > ratio
}

// A stopRule ends a measurement early, once more of it could not change what the search
// does. With nil, the measurement goes on to a full verdict.
type stopRule func(bench.Outcome) bool

// onceGainIsDecided returns the rule for a candidate against the code without it. It
// gives up one that is shown to gain less than the threshold of time.
func onceGainIsDecided(threshold float64) stopRule {
	return func(o bench.Outcome) bool {
		isRankableGain := o.IsGain() && *o.Time.High / *o.Time.Low < rankableWidth
		return isHarm(o) || isRankableGain || gainsLessThan(o, 1/(1+threshold))
	}
}

// onceRankIsDecided returns the rule for a candidate against the best one so far.
func onceRankIsDecided(threshold float64) stopRule {
	isGainDecided := onceGainIsDecided(threshold)
	return func(o bench.Outcome) bool { return isGainDecided(o) || gainsLessThan(o, closeCandidate) }
}

// savesTime reports whether time is shown to be lower, however slightly. That earns a part its
// place in a bundle, whose sum must still be a gain.
func savesTime(o bench.Outcome) bool { return *o.Time.High < 1 }

// mayHelp holds where a saving of time is likelier than not.
func mayHelp(o bench.Outcome) bool { return *o.Time.Ratio < uselessPart }

// onceSignIsDecided is the [stopRule] for a part of a bundle.
func onceSignIsDecided(o bench.Outcome) bool {
	return isHarm(o) || o.IsGain() || savesTime(o) || *o.Time.Low > uselessPart
}

// onceHarmIsDecided is the [stopRule] where only a slowdown has to be ruled out.
func onceHarmIsDecided(o bench.Outcome) bool { return isHarm(o) || *o.Time.High <= bench.TimeCeiling }

// whyNoGain says why a harmless outcome is not enough.
func whyNoGain(o bench.Outcome) string {
	if o.Time.Verdict == bench.Unsure && o.OnlyImproves() {
		return "less memory, but too noisy to rule out a slowdown, so try a larger --budget: " + o.Describe()
	}
	return "no gain shown: " + o.Describe()
}

// describeGain leads with the workload where that is a test or a command, as the gain may
// be its alone.
func describeGain(o bench.Outcome) string {
	switch {
	case o.Time.Kind() == bench.BenchmarkKind:
		return o.Describe()
	case o.Time.Verdict == bench.Better:
		return fmt.Sprintf("faster in %s: %s", o.Time.Benchmark, o.Changes())
	}
	return fmt.Sprintf("less memory in %s: %s", o.Time.Benchmark, o.Changes())
}
