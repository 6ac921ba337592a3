package fix

import (
	"fmt"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// Times here are ratios, of the code with an edit to the code without it.
const (
	// A gain in time may cost this share more bytes or allocations. Or it may cost the
	// slack, if that is more, since any step in a small count is a large share of it.
	growthBound = 0.10
	slackBytes  = 64
	slackAllocs = 1
	slackPeak   = 1 << 20 // bytes; a heap grows in steps of about this

	// A gain in memory alone needs a time that is shown to be below this, and estimated
	// no higher than it was. To show that the time is the same, within the threshold,
	// can take more than the budget on a noisy machine.
	timeCeiling = 1.10

	// It may be estimated higher if it is shown to be below this. That does not follow
	// --threshold, as a user who ignores small gains has not agreed to larger losses.
	unnoticedSlowdown = 1 + bench.DefaultThreshold

	// A gain is measured on until the ends of its interval are within this factor,
	// because the candidates of a site are ranked by those intervals.
	rankableWidth = 1.3

	// A rule lists its candidates best first, so a later one that cannot beat an earlier
	// by this is not worth more time.
	closeCandidate = 0.93

	// A part of a bundle that cannot bring time below this is not worth its lines.
	uselessPart = 0.995

	// An interval whose ends differ by this factor tells a reader nothing.
	vagueWidth = 10
)

// harmIn returns why an outcome rules an edit out, or "".
func harmIn(o bench.Outcome) string {
	switch {
	case o.Time.Verdict == bench.Worse:
		return "slower: " + describeOutcome(o)
	case outgrows(o.Bytes, slackBytes), outgrows(o.Allocs, slackAllocs):
		return fmt.Sprintf("memory grows by more than %s: %s", unit.Percent(growthBound), describeOutcome(o))
	}
	for _, c := range o.Metrics {
		takesMoreCPU := c.Unit == unit.CPU && c.Verdict == bench.Worse
		peaksHigher := c.Unit == unit.Peak && outgrows(c, slackPeak)
		if takesMoreCPU || peaksHigher {
			what := map[string]string{unit.CPU: "CPU time", unit.Peak: "peak memory"}[c.Unit]
			return fmt.Sprintf("%s grows from %s to %s: %s",
				what, unit.Format(c.Base, c.Unit), unit.Format(c.Head, c.Unit), describeOutcome(o))
		}
	}
	return ""
}

func isHarm(o bench.Outcome) bool { return harmIn(o) != "" }

func outgrows(c bench.Comparison, slack float64) bool {
	return c.Verdict == bench.Worse && c.Head-c.Base > max(growthBound*c.Base, slack)
}

// isGain reports whether an outcome is a reason to keep an edit.
func isGain(o bench.Outcome) bool {
	switch {
	case isHarm(o):
		return false
	case o.Time.Verdict == bench.Better:
		return true
	}
	return onlyImproves(o) && isNoSlower(o) // a gain in memory
}

// onlyImproves holds where time, bytes or allocations are better, and none is worse.
func onlyImproves(o bench.Outcome) bool { return o.Any(bench.Better) && !o.Any(bench.Worse) }

func isNoSlower(o bench.Outcome) bool {
	isWithinThreshold := *o.Time.High <= unnoticedSlowdown // a provisional outcome is never Same
	seemsNoSlower := *o.Time.Ratio <= 1 && *o.Time.High <= timeCeiling
	return o.Time.Verdict == bench.Same || isWithinThreshold || seemsNoSlower
}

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
		isRankableGain := isGain(o) && *o.Time.High / *o.Time.Low < rankableWidth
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
	return isHarm(o) || isGain(o) || savesTime(o) || *o.Time.Low > uselessPart
}

// onceHarmIsDecided is the [stopRule] where only a slowdown has to be ruled out.
func onceHarmIsDecided(o bench.Outcome) bool { return isHarm(o) || *o.Time.High <= timeCeiling }

// whyNoGain says why a harmless outcome is not enough.
func whyNoGain(o bench.Outcome) string {
	if o.Time.Verdict == bench.Unsure && onlyImproves(o) {
		return "less memory, but too noisy to rule out a slowdown, so try a larger --budget: " + describeOutcome(o)
	}
	return "no gain shown: " + describeOutcome(o)
}

// describeGain leads with the workload where that is a test or a command, as the gain may
// be its alone.
func describeGain(o bench.Outcome) string {
	switch {
	case o.Time.Kind() == bench.BenchmarkKind:
		return describeOutcome(o)
	case o.Time.Verdict == bench.Better:
		return fmt.Sprintf("faster in %s: %s", o.Time.Benchmark, describeChanges(o))
	}
	return fmt.Sprintf("less memory in %s: %s", o.Time.Benchmark, describeChanges(o))
}

func describeOutcome(o bench.Outcome) string { return describeChanges(o) + " in " + o.Time.String() }

// describeChanges gives an outcome's time, and whatever else changed. It leaves out a
// vague time if there is something else to say.
func describeChanges(o bench.Outcome) string {
	var parts []string
	for _, c := range []bench.Comparison{o.Bytes, o.Allocs} {
		if c.Verdict == bench.Better || c.Verdict == bench.Worse {
			parts = append(parts, fmt.Sprintf("%s → %s %s", unit.Count(c.Base), unit.Count(c.Head), c.Unit))
		}
	}
	isVague := o.Time.Verdict == bench.Unsure && *o.Time.High > *o.Time.Low*vagueWidth
	if !isVague || len(parts) == 0 {
		parts = append([]string{describeTime(o.Time)}, parts...)
	}
	return strings.Join(parts, ", ")
}

func describeTime(time bench.Comparison) string {
	switch time.Verdict {
	case bench.Same:
		return "same time"
	case bench.Unsure:
		return fmt.Sprintf("time between %s and %s", unit.Change(*time.Low), unit.Change(*time.High))
	default:
		return "time " + unit.Change(*time.Ratio)
	}
}
