package bench

// This file reads an outcome as a gain, as harm or as neither.

import (
	"fmt"
	"strings"

	"github.com/whet/whet/internal/base/unit"
)

// Times here are ratios, of the head to the base.
const (
	// A gain in time may cost this share more bytes or allocations. Or it may cost the
	// slack, if that is more, since any step in a small count is a large share of it.
	growthBound = 0.10
	slackBytes  = 64
	slackAllocs = 1
	slackPeak   = 1 << 20 // bytes; a heap grows in steps of about this

	// TimeCeiling is what a time must be shown to be below, where no verdict says that it is
	// no worse. A gain in memory alone must also be estimated no slower. To show that the time
	// is the same, within the threshold, can take more than the budget on a noisy machine.
	TimeCeiling = 1.10

	// It may be estimated higher if it is shown to be below this. That does not follow
	// --threshold, as a user who ignores small gains has not agreed to larger losses.
	unnoticedSlowdown = 1 + DefaultThreshold

	// An interval whose ends differ by this factor tells a reader nothing.
	vagueWidth = 10
)

// Harm returns why an outcome rules an edit out, or "".
func (o Outcome) Harm() string {
	switch {
	case o.Time.Verdict == Worse:
		return "slower: " + o.Describe()
	case outgrows(o.Bytes, slackBytes), outgrows(o.Allocs, slackAllocs):
		return fmt.Sprintf("memory grows by more than %s: %s", unit.Percent(growthBound), o.Describe())
	}
	for _, c := range o.Metrics {
		takesMoreCPU := c.Unit == unit.CPU && c.Verdict == Worse
		peaksHigher := c.Unit == unit.Peak && outgrows(c, slackPeak)
		if takesMoreCPU || peaksHigher {
			what := map[string]string{unit.CPU: "CPU time", unit.Peak: "peak memory"}[c.Unit]
			return fmt.Sprintf("%s grows from %s to %s: %s",
				what, unit.Format(c.Base, c.Unit), unit.Format(c.Head, c.Unit), o.Describe())
		}
	}
	return ""
}

func outgrows(c Comparison, slack float64) bool {
	return c.Verdict == Worse && c.Head-c.Base > max(growthBound*c.Base, slack)
}

// IsGain reports whether an outcome is a reason to keep an edit.
func (o Outcome) IsGain() bool {
	switch {
	case o.Harm() != "":
		return false
	case o.Time.Verdict == Better:
		return true
	}
	return o.OnlyImproves() && o.IsNoSlower() // a gain in memory
}

// OnlyImproves holds where time, bytes or allocations are better, and none is worse.
func (o Outcome) OnlyImproves() bool { return o.Any(Better) && !o.Any(Worse) }

// IsNoSlower reports whether the samples speak against a loss of time, even with no verdict.
func (o Outcome) IsNoSlower() bool {
	isWithinThreshold := *o.Time.High <= unnoticedSlowdown // a provisional outcome is never Same
	seemsNoSlower := *o.Time.Ratio <= 1 && *o.Time.High <= TimeCeiling
	return o.Time.Verdict == Same || isWithinThreshold || seemsNoSlower
}

// Describe gives [Outcome.Changes] with the workload's name.
func (o Outcome) Describe() string { return o.Changes() + " in " + o.Time.String() }

// Changes gives an outcome's time, and whatever else changed. It leaves out a
// vague time if there is something else to say.
func (o Outcome) Changes() string {
	var parts []string
	for _, c := range []Comparison{o.Bytes, o.Allocs} {
		if c.Verdict == Better || c.Verdict == Worse {
			parts = append(parts, fmt.Sprintf("%s → %s %s", unit.Count(c.Base), unit.Count(c.Head), c.Unit))
		}
	}
	isVague := o.Time.Verdict == Unsure && *o.Time.High > *o.Time.Low*vagueWidth
	if !isVague || len(parts) == 0 {
		parts = append([]string{describeTime(o.Time)}, parts...)
	}
	return strings.Join(parts, ", ")
}

func describeTime(time Comparison) string {
	switch time.Verdict {
	case Same:
		return "same time"
	case Unsure:
		return fmt.Sprintf("time between %s and %s", unit.Change(*time.Low), unit.Change(*time.High))
	default:
		return "time " + unit.Change(*time.Ratio)
	}
}
