package bench

// This file gives the verdict on time for one series of observations.

import (
	"math"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
)

// Judge gives the verdict on a change, for which larger is worse. A change must
// be estimated past the threshold, and be shown to exceed half of it.
func Judge(change stats.Interval, threshold float64) Verdict {
	switch {
	case change.Low >= -threshold && change.High <= threshold:
		return Same
	case change.Mid > threshold && change.Low > threshold/2:
		return Worse
	case change.Mid < -threshold && change.High < -threshold/2:
		return Better
	}
	return Unsure
}

func (v Verdict) isChange() bool { return v == Better || v == Worse }

// An alpha is the chance that an interval misses the true value.
const (
	// shownAlpha is for any interval that is shown, and for that of a Same. Neither is an
	// alarm, so it need not shrink with the number of benchmarks.
	shownAlpha = 0.05
	// A Better or a Worse may be a false alarm. These bound the chance of one in each
	// benchmark, and of any in the whole run (the family-wise error rate).
	alarmAlpha       = 0.01
	familyAlarmAlpha = 0.05
)

// Criteria say how much evidence a verdict needs.
type criteria struct {
	Gate
	alpha       float64 // of the interval that must show a change
	timeUnit    string  // the time that is judged: unit.Time or unit.CPU
	ofWholeRuns bool    // an operation is a run of a command, the runtime's start included
}

// newCriteria shares the chance of a false alarm among the benchmarks of a run, by
// Bonferroni's correction.
func newCriteria(gate Gate, benchmarks int) criteria {
	return criteria{Gate: gate, alpha: min(alarmAlpha, familyAlarmAlpha/float64(max(benchmarks, 1))), timeUnit: unit.Time}
}

// logThreshold is the threshold of time, as a log ratio.
func (c criteria) logThreshold() float64 { return math.Log1p(c.Threshold(c.timeUnit)) }

// An estimate is what a series shows so far.
type estimate struct {
	logRatio stats.Interval
	verdict  Verdict
	signal   signal
	stdErr   float64 // of sampling alone
	spread   float64 // the standard deviation between process pairs
	outlier  int     // the alignment that was left out, or noAlignment
}

func (e estimate) radius() float64 { return e.logRatio.High - e.logRatio.Mid }

// A signal is what the observations suggest, whether or not they suffice for a verdict.
// It is all that [scheduler.nextRound] needs to know in order to choose a process pair.
type signal int

const (
	// noSignal says that noise still hides the answer, or that Same has been shown.
	noSignal signal = iota
	// seemsSame says that the mean lies well within the threshold.
	seemsSame
	// seemsChanged says that the mean is near or past the threshold, and clear of the noise.
	seemsChanged
	// changedInThesePairs says that sampling has shown a change in the process pairs so
	// far. Only the luck of those pairs could still explain it.
	changedInThesePairs
)

// Where the linker puts code, and where a process puts data, moves the time of
// identical source by a percent or two, and now and then by a third or more. So an
// interval is widened for the spread between process pairs.
const (
	// usualSpread is the standard deviation of that, as a log ratio. The interval of a
	// change allows for it even where the pairs so far happen to agree.
	usualSpread = 0.012
	// These are how many standard errors of the spread an interval allows for. A false
	// change does more harm than a false Same, which pairs must conspire to give.
	spreadErrorsForChange = 2.5
	spreadErrorsForSame   = 1.5
)

// A verdict must also hold in several process pairs. The smaller a change, the more
// easily their luck explains it, and so the more of them it needs.
const (
	pairsForSame = 2 // as one alignment can hide a change of 3% in a small loop
	// These are log ratios, of about 2.7x and 1.65x. Both lie well past that third.
	changeForOnePair  = 1.0
	changeForTwoPairs = 0.5
)

// pairsNeeded returns how many process pairs must show a change, given the number for
// one of moderate size.
func pairsNeeded(logRatio stats.Interval, forModerate int) int {
	atLeast := max(logRatio.Low, -logRatio.High)
	switch {
	case atLeast > changeForOnePair:
		return 1
	case atLeast > changeForTwoPairs:
		return 2
	}
	return forModerate
}

// estimateTime judges a series. A change of moderate size must show in that many
// process pairs.
func (c criteria) estimateTime(s series, pairsForModerate int) estimate {
	// An outlier is left out only to show Same. Three pairs can agree on a change by chance.
	if outlier, rest := s.outlier(); outlier != noAlignment {
		est := c.estimateSame(rest)
		if est.verdict == Same {
			est.outlier = outlier
			return est
		}
	}
	groups := s.groups(noAlignment)
	pool := stats.Combine(groups)
	est := c.estimateSame(pool)
	if est.verdict == Same && len(groups) >= pairsForSame {
		return est
	}
	est.verdict = Unsure
	if !pool.Interval(c.alpha).Bounded() {
		return est // with the interval at shownAlpha, which lets a slow benchmark stop here
	}

	strict := changeInterval(pool, c.alpha)
	verdict := Judge(strict, c.logThreshold())
	if verdict.isChange() && len(groups) >= pairsNeeded(strict, pairsForModerate) {
		est.verdict = verdict
	}
	// Only the verdict must allow for the other benchmarks, so the narrower interval is
	// shown, unless it would seem to contradict the verdict.
	est.logRatio = changeInterval(pool, shownAlpha)
	if Judge(est.logRatio, c.logThreshold()) != est.verdict {
		est.logRatio = strict
	}
	est.signal = c.signalOf(pool)
	return est
}

// estimateSame gives the verdict Same or Unsure, however few the process pairs are.
func (c criteria) estimateSame(pool stats.Pool) estimate {
	est := estimate{
		logRatio: pool.Interval(shownAlpha).Widen(spreadErrorsForSame * pool.GroupError()),
		verdict:  Unsure,
		stdErr:   pool.StdErr,
		spread:   pool.Spread(),
		outlier:  noAlignment,
	}
	couldShowChange := pool.Interval(c.alpha).Bounded()
	if couldShowChange && Judge(est.logRatio, c.logThreshold()) == Same {
		est.verdict = Same
	}
	return est
}

// changeInterval allows for both the noise of sampling and the spread between process pairs.
func changeInterval(pool stats.Pool, alpha float64) stats.Interval {
	return pool.Interval(alpha).Widen(pool.GroupRadius(usualSpread, spreadErrorsForChange, alpha))
}

// A signal only steers the sampling, so plain standard errors do for it. A change needs
// more of them than no change, as it sets off two more links.
const (
	errorsToSeemChanged = 3
	errorsToSeemSame    = 2
	// nearThreshold is a share of the threshold. Alignment alone could hide the rest.
	nearThreshold = 0.75
)

func (c criteria) signalOf(pool stats.Pool) signal {
	size, threshold := math.Abs(pool.Mean), c.logThreshold()
	standsOut := size > max(nearThreshold*threshold, errorsToSeemChanged*pool.StdErr)
	switch {
	case standsOut && Judge(pool.Interval(c.alpha), threshold).isChange():
		return changedInThesePairs
	case standsOut:
		return seemsChanged
	case size+errorsToSeemSame*pool.StdErr < threshold:
		return seemsSame
	}
	return noSignal
}

// maxLogRatio keeps a ratio finite, as JSON has no infinity. Exp overflows past 709.
const maxLogRatio = 700

// compareTime shows the base as measured, and the head as the paired ratio
// implies: that is far steadier than the head's own median.
func compareTime(b Benchmark, baseNs float64, method Method, logRatio stats.Interval, verdict Verdict) Comparison {
	ratio := logRatio.Map(func(x float64) float64 { return math.Exp(min(x, maxLogRatio)) })
	return Comparison{
		Benchmark: b, Unit: unit.Time, Base: baseNs, Head: baseNs * ratio.Mid,
		Ratio: &ratio.Mid, Low: &ratio.Low, High: &ratio.High, Verdict: verdict, Method: method,
	}
}
