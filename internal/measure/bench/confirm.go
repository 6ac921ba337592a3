package bench

// This file holds the outcome of the short samples, the claim, against long runs. Each
// check returns the result as it now stands, and whether that is settled. It is not
// settled while another long round could change it and is worth its seconds.

import (
	"math"
	"slices"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
)

const (
	// These are the standard errors by which long runs must clear a limit. They need fewer
	// to confirm a claim, which has its own evidence, than to give a verdict alone.
	confirmingErrors = 2.5
	overrulingErrors = 3.5
	// minRoundsToOverrule is more than one, which could be a pause of the whole machine.
	minRoundsToOverrule = 2
	// maxRoundsForPrecision bounds the rounds that only add precision, as each takes seconds.
	maxRoundsForPrecision = 3
)

// checkOutcome checks time, bytes and allocations. Custom metrics stay as they are.
func (j judge) checkOutcome(e *evidence, long longEstimate, short estimate, claim Outcome) (o Outcome, isSettled bool) {
	var timeSettled, bytesSettled, allocsSettled bool
	o, runs := claim, long.runs(e)
	o.Time, timeSettled = j.checkTime(e, long, short, claim.Time)
	o.Bytes, bytesSettled = j.checkMemory(runs, claim.Bytes)
	o.Allocs, allocsSettled = j.checkMemory(runs, claim.Allocs)
	return o, timeSettled && bytesSettled && allocsSettled
}

// checkTime confirms the claim on time, overrules it, or makes it unsure.
func (j judge) checkTime(e *evidence, long longEstimate, short estimate, claim Comparison) (_ Comparison, isSettled bool) {
	interval := long.interval()
	verdict := Judge(interval, j.logThreshold())
	isFullLength := long.runLength() == fullLongRun
	// Where short samples miss part of a change, its size is that of the long runs.
	sizesDiffer := math.Abs(long.mean-short.logRatio.Mid) > confirmingErrors*long.stdErr+short.radius()
	baseNs := claim.Base
	if sizesDiffer && isFullLength {
		baseNs = long.runs(e)[baseSide].Typical(j.timeUnit)
	}

	if j.confirms(long, short.verdict) {
		if !sizesDiffer || short.verdict == Same {
			return claim, true
		}
		if verdict == short.verdict {
			return compareTime(j.bench, baseNs, Total, interval, verdict), true
		}
	}
	if !isFullLength {
		return claim, false // brief runs can only confirm
	}

	// Each long round is in another process pair, so a change needs as many of them.
	rounds := len(long.rounds)
	roundsToOverrule := max(pairsNeeded(interval, e.pairsForModerateChange()), minRoundsToOverrule)
	if verdict.isChange() && rounds >= roundsToOverrule {
		return compareTime(j.bench, baseNs, Total, interval, verdict), true
	}

	// Neither kind of evidence has won, so the interval spans both.
	both := stats.Interval{
		Mid:  short.logRatio.Mid,
		Low:  min(interval.Low, short.logRatio.Low),
		High: max(interval.High, short.logRatio.High),
	}
	if sizesDiffer {
		both.Mid = long.mean
	}
	unsure := compareTime(j.bench, baseNs, Total, both, Unsure)
	hintsAtChange := math.Abs(long.mean) > j.logThreshold()+long.stdErr
	switch {
	case hintsAtChange:
		return unsure, rounds >= e.pairsForModerateChange()
	case short.verdict == Unsure:
		return claim, true // there is no verdict to confirm, and no sign of one to find
	}
	return unsure, rounds >= maxRoundsForPrecision
}

// hiddenLimit is the change in time, as a log ratio, that no Same or Better may hide. It is
// twice the threshold, since a few long runs are too noisy to rule out the threshold itself.
func (j judge) hiddenLimit() float64 { return math.Log1p(2 * j.Threshold(j.timeUnit)) }

// confirms reports whether long runs bear out a verdict from short samples.
func (j judge) confirms(long longEstimate, v Verdict) bool {
	radius, threshold := confirmingErrors*long.stdErr, j.logThreshold()
	switch v {
	case Same:
		return math.Abs(long.mean) <= threshold && math.Abs(long.mean)+radius < j.hiddenLimit()
	case Better:
		return long.mean < -threshold/2 && long.mean+radius < j.hiddenLimit()
	case Worse:
		return long.mean > threshold/2
	}
	return false
}

// arePausesHarmless reports whether unpaused runs show much the same as those that took
// turns. They are noisier, and so count only where they do not.
func (j judge) arePausesHarmless(paused, unpaused longEstimate) bool {
	return math.Abs(unpaused.mean-paused.mean) < j.hiddenLimit()
}

// longRunMemoryNoise is what a long run may allocate more or less by chance, as
// collections empty its pools.
var longRunMemoryNoise = map[string]float64{unit.Bytes: 1 << 20, unit.Allocs: 1000}

// checkMemory overrules a Same in bytes or allocations that long runs contradict. They
// must do so repeatedly, and by about the same amount.
func (j judge) checkMemory(runs [2]Run, claim Comparison) (_ Comparison, isSettled bool) {
	name := claim.Unit
	base, head := runs[baseSide].Typical(name), runs[headSide].Typical(name)
	threshold := j.Threshold(name) * base
	noise := max(memoryNoise[name].perOp, longRunMemoryNoise[name]/float64(runs[baseSide].Samples[0].N))
	mayStayHidden := 2 * max(threshold, noise) // twice, as in hiddenLimit
	if claim.Verdict != Same || math.Abs(head-base) <= mayStayHidden {
		return claim, true
	}
	changes := differences(runs[baseSide].Values(name), runs[headSide].Values(name))
	change := stats.Interval{Mid: head - base, Low: slices.Min(changes), High: slices.Max(changes)}
	result := claim
	result.Base, result.Head, result.Verdict = base, head, Unsure
	roundsAgree := change.High-change.Low < math.Abs(change.Mid)/2
	if roundsAgree {
		result.Verdict = Judge(change, threshold)
	}
	return result.withRatio(change), len(changes) >= maxRoundsForPrecision
}
