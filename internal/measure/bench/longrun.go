package bench

// This file sizes long runs, and estimates the ratio of times from them.

import (
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/gocode/driver"
)

const (
	// fullLongRun is the length of run that go test aims at when asked for a second.
	fullLongRun = 1200 * time.Millisecond
	// briefLongRun does to confirm a slowdown, which only a rare cost that the head has
	// lost could undo. It spans one that is paid every 300 ms. See also [Options.AddsNoRareCost].
	briefLongRun = 330 * time.Millisecond
)

// A longRound is one long, unbroken run of each version.
type longRound struct {
	length   time.Duration // that was asked for
	unpaused bool          // as was this
	samples  [2]driver.Sample
	firsts   [2]driver.Sample // the runs of one iteration that went before them
	turns    int              // that each run had; 1 if they were not interleaved
}

// longRunCounts returns the iterations with which each version runs for at least that
// long, if an operation's cost rises with that power of their count.
func (e *evidence) longRunCounts(length time.Duration, growth float64) (counts [2]int) {
	for side, v := range e.versions {
		// The quickest sample sets the count, as a disturbed one would make the run too short.
		quickest := v.calibration
		for _, sample := range v.run.Samples {
			other := calibration{single: v.single, full: sample}
			if other.iterationsFor(length) > quickest.iterationsFor(length) {
				quickest = other
			}
		}
		stretch := float64(quickest.iterationsFor(length)) / float64(quickest.full.N)
		counts[side] = int(math.Ceil(float64(quickest.full.N) * math.Pow(stretch, 1/(1+growth))))
	}
	// This goes by the counts, as a time that the benchmark reports says nothing of its length.
	fewer, more := slices.Min(counts[:]), slices.Max(counts[:])
	if more < sameCountRatio*fewer {
		return [2]int{more, more}
	}
	return counts
}

// tookTurns reports whether the first long runs were interleaved, which not all can be.
func (e *evidence) tookTurns() bool { return e.longRounds[0].turns > 1 }

// A clock reads the time of an operation from a sample.
type clock func(driver.Sample) float64

// cost returns a side's time for an operation, and the share of the operations that
// was the first. go test times that one only in a b.Loop loop, or if it is the only one.
// It has a clock of its own, as its idle time is not known.
func (r longRound) cost(side int, read, readFirst clock) (ns, firstShare float64) {
	sample := r.samples[side]
	goTestTimesFirst := sample.Loops || sample.N == 1
	if goTestTimesFirst && !reportsTime(sample) {
		firstShare = 1 / float64(sample.N+1)
	}
	return (1-firstShare)*read(sample) + firstShare*readFirst(r.firsts[side]), firstShare
}

// A longEstimate is what some long rounds of one kind show of the log ratio of times.
type longEstimate struct {
	rounds []longRound
	mean   float64
	// stdErr is modelled on the noise of the steady samples, and is at least scatter.
	stdErr float64
	// scatter is the standard error by the rounds' own differences. It is 0 for one round.
	scatter float64
}

func (l longEstimate) runLength() time.Duration { return l.rounds[0].length }

// These are standard errors of a long round's log ratio, by their cause.
const (
	// residualError is what taking turns leaves uncancelled, however steady the samples are.
	residualError = 0.005
	// driftError is what the machine's drift adds between runs that take no turns.
	driftError = 0.04
	// queueingError is that of the wall clock, for runs that are all waiting for a CPU.
	queueingError = 0.06
)

// estimateLongRuns pools the paused or the unpaused rounds of their latest length, given
// the spread between process pairs. There must be such a round.
//
// On a busy machine CPU time and idle time are far steadier than the wall clock, so
// they stand in for it unless it contradicts them. They cannot for parallel code, in
// which one goroutine may wait unseen while another runs.
func (e *evidence) estimateLongRuns(unpaused bool, spread float64) longEstimate {
	rounds := slices.DeleteFunc(slices.Clone(e.longRounds), func(r longRound) bool { return r.unpaused != unpaused })
	length := rounds[len(rounds)-1].length
	rounds = slices.DeleteFunc(rounds, func(r longRound) bool { return r.length != length })
	wall := e.poolLongRounds(rounds, nsPerOp, nsPerOp, spread)
	isIdleTimeKnown := e.tookTurns()
	if !isIdleTimeKnown || e.isParallel() {
		return wall
	}
	unqueued := e.poolLongRounds(rounds, unqueuedNs, nsPerOp, spread)
	// Queueing in the runs themselves counts, as the steady samples may have met none.
	wallError := max(wall.stdErr, queueingError*queuedShare(rounds))
	isSteadier := unqueued.stdErr < wallError
	wallAgrees := math.Abs(wall.mean-unqueued.mean) < overrulingErrors*wallError
	if isSteadier && wallAgrees {
		return unqueued
	}
	return wall
}

// queuedShare returns the largest share of a run that went on waiting for a CPU.
func queuedShare(rounds []longRound) (share float64) {
	for _, r := range rounds {
		for _, s := range r.samples {
			share = max(share, 1-unqueuedNs(s)/nsPerOp(s))
		}
	}
	return share
}

// poolLongRounds averages the rounds' log ratios, with nothing trimmed. They are too few to
// learn their error from, so it starts from that of a steady round, of which each is worth many.
func (e *evidence) poolLongRounds(rounds []longRound, read, readFirst clock, spread float64) longEstimate {
	deviation := e.steadyDeviation(read)
	var logRatios []float64
	var variance float64
	for _, r := range rounds {
		base, firstShare := r.cost(baseSide, read, readFirst)
		head, _ := r.cost(headSide, read, readFirst)
		logRatios = append(logRatios, math.Log(head/base))

		// A run is worth as many steady rounds as it is long, but drift cancels only once a turn.
		lengthInSamples := float64(r.samples[baseSide].N) / float64(e.versions[baseSide].n)
		worth := max(min(float64(r.turns), lengthInSamples), 1)
		variance += deviation*deviation*(1/worth+firstShare*firstShare) + spread*spread + residualError*residualError
		if r.unpaused {
			variance += driftError * driftError
		}
	}
	n := float64(len(logRatios))
	scatter := stats.Deviation(logRatios) / math.Sqrt(n)
	return longEstimate{rounds: rounds, mean: stats.Mean(logRatios), stdErr: max(math.Sqrt(variance)/n, scatter), scatter: scatter}
}

// steadyDeviation returns the standard deviation of a steady round's log ratio, by a clock.
func (e *evidence) steadyDeviation(read clock) float64 {
	var logRatios []float64
	for i, base := range e.versions[baseSide].run.Samples {
		head := e.versions[headSide].run.Samples[i]
		logRatios = append(logRatios, math.Log(read(head)/read(base)))
	}
	return stats.Deviation(logRatios)
}

// From this many rounds their scatter is trusted, with about Student's t for 3 degrees of
// freedom and 99.5%.
const (
	roundsToTrustScatter = 4
	scatterErrors        = 7.5
)

// interval is for a verdict that rests on the long runs alone. A rare cost that fell in a
// steady sample inflates the standard error, so the rounds' scatter may narrow it. Of the
// drift between unpaused runs steady samples know nothing, so there it may only widen it.
func (l longEstimate) interval() stats.Interval {
	radius := overrulingErrors * l.stdErr
	byScatter := scatterErrors * max(l.scatter, residualError)
	switch {
	case l.rounds[0].unpaused:
		radius = max(radius, byScatter)
	case len(l.rounds) >= roundsToTrustScatter:
		radius = min(radius, byScatter)
	}
	return stats.Interval{Mid: l.mean, Low: l.mean - radius, High: l.mean + radius}
}

// runs returns the rounds as two versions' samples.
func (l longEstimate) runs(e *evidence) (runs [2]Run) {
	for side := range runs {
		runs[side].Single = e.versions[side].single
		for _, r := range l.rounds {
			runs[side].Samples = append(runs[side].Samples, r.samples[side])
		}
	}
	return runs
}
