package fix

import (
	"fmt"
	"strings"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/unit"
)

const (
	// A rewrite may add this share of bytes or allocations, or else up to the
	// slack, which lets small counts move.
	growthBound = 0.10
	slackBytes  = 64
	slackAllocs = 1

	// Where only memory is better, time must be estimated no higher than it was,
	// and shown to be below this.
	timeCeiling = 1.10

	// A candidate that cannot bring time below this is given up.
	smallestGain = 1 - bench.DefaultThreshold

	// An interval of time whose ends differ by this factor is not worth showing.
	vagueTime = 10

	// Candidates come best first, so a later one that cannot beat an earlier by
	// this is not worth more time.
	closeCandidate = 0.93
)

// harm returns why an outcome rules a rewrite out, or "".
func harm(o bench.Outcome) string {
	switch {
	case o.Time.Verdict == bench.Worse:
		return "slower: " + describe(o)
	case outgrows(o.Bytes, slackBytes), outgrows(o.Allocs, slackAllocs):
		return fmt.Sprintf("memory grows by more than %s: %s", unit.Percent(growthBound), describe(o))
	}
	return ""
}

func outgrows(c bench.Comparison, slack float64) bool {
	return c.Verdict == bench.Worse && c.Head-c.Base > max(growthBound*c.Base, slack)
}

func isGain(o bench.Outcome) bool {
	if harm(o) != "" {
		return false
	}
	return o.Time.Verdict == bench.Better || o.Any(bench.Better) && !o.Any(bench.Worse) && isNoSlower(o)
}

func isNoSlower(o bench.Outcome) bool {
	isWithinThreshold := *o.Time.High <= 1+bench.DefaultThreshold // a provisional outcome is never Same
	seemsNoSlower := *o.Time.Ratio <= 1 && *o.Time.High <= timeCeiling
	return o.Time.Verdict == bench.Same || isWithinThreshold || seemsNoSlower
}

// isDecided lets a measurement stop once more of it could not change the search.
// A gain in memory still waits for a time that is good enough to rank it by.
func isDecided(o bench.Outcome) bool {
	return harm(o) != "" || isGain(o) && *o.Time.High / *o.Time.Low < 1.3 || gainsLessThan(o, smallestGain)
}

// gainsLessThan holds where memory is no better, and time is shown to be above a ratio.
func gainsLessThan(o bench.Outcome, ratio float64) bool {
	mayBeBetter := func(c bench.Comparison) bool {
		return c.Verdict == bench.Better || c.Verdict == bench.Unsure && c.Head < c.Base
	}
	return !mayBeBetter(o.Bytes) && !mayBeBetter(o.Allocs) && *o.Time.Low > ratio
}

// isHarmless lets a measurement stop that only has to rule out a slowdown.
func isHarmless(o bench.Outcome) bool { return harm(o) != "" || *o.Time.High <= timeCeiling }

// isRanked lets a measurement of one candidate against the best so far stop.
func isRanked(o bench.Outcome) bool {
	return isDecided(o) || gainsLessThan(o, closeCandidate)
}

// noGain says why a harmless outcome is not enough.
func noGain(o bench.Outcome) string {
	if o.Time.Verdict == bench.Unsure && o.Any(bench.Better) && !o.Any(bench.Worse) {
		return "less memory, but too noisy to rule out a slowdown, so try a larger --budget: " + describe(o)
	}
	return "no gain shown: " + describe(o)
}

// describe gives an outcome's time, and whatever else changed.
func describe(o bench.Outcome) string {
	time := "time " + unit.Change(*o.Time.Ratio)
	switch o.Time.Verdict {
	case bench.Same:
		time = "same time"
	case bench.Unsure:
		time = fmt.Sprintf("time between %s and %s", unit.Change(*o.Time.Low), unit.Change(*o.Time.High))
	}
	parts := []string{time}
	if o.Time.Verdict == bench.Unsure && *o.Time.High > vagueTime**o.Time.Low && (o.Any(bench.Better) || o.Any(bench.Worse)) {
		parts = nil
	}
	for _, c := range []bench.Comparison{o.Bytes, o.Allocs} {
		if c.Verdict == bench.Better || c.Verdict == bench.Worse {
			parts = append(parts, fmt.Sprintf("%s → %s %s", unit.Count(c.Base), unit.Count(c.Head), c.Unit))
		}
	}
	return strings.Join(parts, ", ") + " in " + o.Time.String()
}
