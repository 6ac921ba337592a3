package bench

import (
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/driver"
	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/unit"
)

const (
	// fullTotal is the length of run that go test aims at when asked for a second.
	fullTotal = 1200 * time.Millisecond
	// briefTotal does to confirm a slowdown, which only a rare cost that the head has
	// lost could undo. It spans one that is paid every 300 ms.
	briefTotal = 330 * time.Millisecond

	// leastTotalError is what turns leave uncancelled, however steady the samples are.
	leastTotalError = 0.005
	// driftError is what the machine's drift adds between runs that take no turns.
	driftError = 0.04
	// The standard errors by which a total must clear a limit to confirm short samples,
	// and to give a verdict of its own.
	confirmingErrors, overrulingErrors = 2.5, 3.5
	// mostTotals bounds the rounds that only add precision, as each takes seconds.
	mostTotals = 3
)

// A totalRound is one long, unbroken run of each version.
type totalRound struct {
	length   time.Duration // that was asked for
	unpaused bool          // as was this
	samples  [2]driver.Sample
	firsts   [2]driver.Sample // the runs of one iteration that went before them
	turns    int
}

// totalCounts returns the iterations with which each version runs for at least that
// long, if an operation's cost rises with that power of their count.
func (e *evidence) totalCounts(length time.Duration, growth float64) (counts [2]int) {
	for i, s := range e.sides {
		// A disturbed sample would make the run too short.
		for _, sample := range s.run.Samples {
			if other := (calibration{s.single, sample}); other.iterationsFor(length) > s.iterationsFor(length) {
				s.calibration = other
			}
		}
		stretch := float64(s.iterationsFor(length)) / float64(s.full.N)
		counts[i] = int(math.Ceil(float64(s.full.N) * math.Pow(stretch, 1/(1+growth))))
	}
	// This goes by the counts, as a time that the benchmark reports says nothing of its length.
	if most := max(counts[0], counts[1]); most < sameCountRatio*min(counts[0], counts[1]) {
		return [2]int{most, most}
	}
	return counts
}

// A clock reads the time of an operation from a sample.
type clock func(driver.Sample) float64

// deviation returns that of a steady round's log ratio, by a clock.
func (e *evidence) deviation(read clock) float64 {
	var ratios []float64
	for i, base := range e.sides[0].run.Samples {
		ratios = append(ratios, math.Log(read(e.sides[1].run.Samples[i])/read(base)))
	}
	return stats.Deviation(ratios)
}

// cost returns a side's time for an operation, and the share of the operations that
// was the first. go test times that one only in a b.Loop loop, or if it is the only one.
func (r totalRound) cost(side int, read clock) (ns, firstShare float64) {
	sample := r.samples[side]
	if !reportsTime(sample) && (sample.Loops || sample.N == 1) {
		firstShare = 1 / float64(sample.N+1)
	}
	return (1-firstShare)*read(sample) + firstShare*nsPerOp(r.firsts[side]), firstShare
}

// A total is what some rounds show of the log ratio of total times.
type total struct {
	rounds       []totalRound
	mean, stdErr float64
	scatter      float64 // the standard error by the rounds alone
}

// total pools the paused or the unpaused rounds of their latest length, given the spread between takes.
//
// On a busy machine CPU time and idle time are far steadier than the wall clock, so
// they stand in for it unless it gainsays them. They cannot for parallel code, in
// which one goroutine may wait unseen while another runs.
func (e *evidence) total(unpaused bool, spread float64) total {
	rounds := slices.DeleteFunc(slices.Clone(e.totals), func(r totalRound) bool { return r.unpaused != unpaused })
	length := rounds[len(rounds)-1].length
	rounds = slices.DeleteFunc(rounds, func(r totalRound) bool { return r.length != length })
	wall := e.pool(rounds, nsPerOp, spread)
	if isIdleKnown := e.tookTurns(); !isIdleKnown || e.isParallel() {
		return wall
	}
	unqueued := e.pool(rounds, unqueuedNs, spread)
	// Queueing in the runs themselves counts, as the steady samples may have met none.
	wallError := max(wall.stdErr, queueingError*queuedShare(rounds))
	if unqueued.stdErr < wallError && math.Abs(wall.mean-unqueued.mean) < overrulingErrors*wallError {
		return unqueued
	}
	return wall
}

// tookTurns reports whether the first total was interleaved, which not all can be.
func (e *evidence) tookTurns() bool { return e.totals[0].turns > 1 }

// queueingError is the standard error of a wall-clock total that is all queueing.
const queueingError = 0.06

func queuedShare(rounds []totalRound) (share float64) {
	for _, r := range rounds {
		for _, s := range r.samples {
			share = max(share, 1-unqueuedNs(s)/nsPerOp(s))
		}
	}
	return share
}

// pool has too few rounds to learn their error from. It takes that of a steady round,
// of which each is worth many.
func (e *evidence) pool(rounds []totalRound, read clock, spread float64) total {
	deviation := e.deviation(read)
	var ratios []float64
	var variance float64
	for _, r := range rounds {
		base, firstShare := r.cost(0, read)
		head, _ := r.cost(1, read)
		worth := max(min(float64(r.turns), float64(r.samples[0].N)/float64(e.sides[0].n)), 1)
		variance += deviation*deviation*(1/worth+firstShare*firstShare) + spread*spread + leastTotalError*leastTotalError
		if r.unpaused {
			variance += driftError * driftError
		}
		ratios = append(ratios, math.Log(head/base))
	}
	n := float64(len(ratios))
	scatter := stats.Deviation(ratios) / math.Sqrt(n)
	return total{rounds, stats.Mean(ratios), max(math.Sqrt(variance)/n, scatter), scatter}
}

// ownInterval is for a verdict that rests on the total alone. A rare cost that fell in a
// steady sample inflates the standard error, so the rounds' own may narrow it. Of the
// drift between unpaused runs steady samples know nothing, so there it may only widen it.
func (t total) ownInterval() stats.Interval {
	const fewestRounds, studentsErrors = 4, 7.5 // t for 3 degrees of freedom and 99.5%
	radius := overrulingErrors * t.stdErr
	switch byScatter := studentsErrors * max(t.scatter, leastTotalError); {
	case t.rounds[0].unpaused:
		radius = max(radius, byScatter)
	case len(t.rounds) >= fewestRounds:
		radius = min(radius, byScatter)
	}
	return stats.Interval{Mid: t.mean, Low: t.mean - radius, High: t.mean + radius}
}

// runs returns the rounds as two versions' samples.
func (t total) runs(e *evidence) (runs [2]Run) {
	for i := range runs {
		runs[i].Single = e.sides[i].single
		for _, r := range t.rounds {
			runs[i].Samples = append(runs[i].Samples, r.samples[i])
		}
	}
	return runs
}

// weighTotals is the second half of [judge.assess]. It holds the outcome of the short
// samples against long runs, which confirm it, overrule it or leave it unsure.
func (j judge) weighTotals(e *evidence, short reading, o Outcome) (*step, Outcome) {
	next := &step{method: Total, take: len(e.totals), fresh: e.startsQuickly, length: fullTotal}
	if next.layout() == short.freak && short.hasFreak {
		next.take++
	}
	if len(e.totals) == 0 {
		if short.verdict == Worse {
			next.length = briefTotal
		}
		return next, Outcome{}
	}
	t := e.total(false, short.spread)
	runs, claim := t.runs(e), o.Time
	var timeSettled, bytesSettled, allocsSettled bool
	o.Time, timeSettled = j.weighTime(e, t, short, o.Time)
	o.Bytes, bytesSettled = j.weighAmount(runs, o.Bytes)
	o.Allocs, allocsSettled = j.weighAmount(runs, o.Allocs)
	switch {
	case !timeSettled || !bytesSettled || !allocsSettled:
		return next, Outcome{}
	case !j.readsClock || !e.tookTurns():
		return nil, o
	}

	// Taking turns doubles the pace of the clock for each version, which refills a rate
	// limiter and cuts a timed wait short. Unpaused runs are noisier, and so only count
	// where they show something else.
	next.unpaused = true
	if !e.totals[len(e.totals)-1].unpaused {
		next.length = t.rounds[0].length
		return next, Outcome{}
	}
	unpaused := e.total(true, short.spread)
	if math.Abs(unpaused.mean-t.mean) < j.hiddenLimit() {
		return nil, o
	}
	if o.Time, timeSettled = j.weighTime(e, unpaused, short, claim); timeSettled {
		return nil, o
	}
	return next, Outcome{}
}

// hiddenLimit is the change in time, as a log ratio, that no "same" or "better" may hide.
func (j judge) hiddenLimit() float64 { return math.Log1p(2 * j.Threshold(unit.Time)) }

// weighTime returns the verdict on time, and whether more rounds are not worth taking.
func (j judge) weighTime(e *evidence, t total, short reading, c Comparison) (_ Comparison, settled bool) {
	own := finding{change: t.ownInterval()}
	own.verdict = Judge(own.change, j.tolerance())
	// Where short samples miss part of a change, the size is the total's.
	differs := math.Abs(t.mean-short.change.Mid) > confirmingErrors*t.stdErr+short.radius()
	isFull := t.rounds[0].length == fullTotal
	typical := c.Base
	if differs && isFull {
		typical = t.runs(e)[0].Typical(unit.Time)
	}
	isConfirmed := j.confirms(t, short.verdict)
	switch {
	case isConfirmed && (!differs || short.verdict == Same):
		return c, true
	case isConfirmed && own.verdict == short.verdict:
		return compareTime(j.bench, typical, Total, own), true
	case !isFull:
		return c, false
	}

	rounds, isChange := len(t.rounds), own.verdict == Better || own.verdict == Worse
	// One round alone could be a pause of the whole machine.
	if isChange && rounds >= max(takesFor(own.change, e.takes()), 2) {
		return compareTime(j.bench, typical, Total, own), true
	}
	own.verdict = Unsure
	own.change.Low, own.change.High = min(own.change.Low, short.change.Low), max(own.change.High, short.change.High)
	if !differs {
		own.change.Mid = short.change.Mid
	}
	switch hintsAtChange := math.Abs(t.mean) > j.tolerance()+t.stdErr; {
	case hintsAtChange:
		settled = rounds >= e.takes()
	case short.verdict == Unsure:
		return c, true
	default:
		settled = rounds >= mostTotals
	}
	return compareTime(j.bench, typical, Total, own), settled
}

// confirms reports whether a total bears out a verdict from short samples.
func (j judge) confirms(t total, v Verdict) bool {
	radius, tolerance, limit := confirmingErrors*t.stdErr, j.tolerance(), j.hiddenLimit()
	switch v {
	case Same:
		return math.Abs(t.mean) <= tolerance && math.Abs(t.mean)+radius < limit
	case Better:
		return t.mean < -tolerance/2 && t.mean+radius < limit
	case Worse:
		return t.mean > tolerance/2
	}
	return false
}

// rareMemory is what a long run may allocate more or less by chance, as collections
// empty its pools.
var rareMemory = map[string]float64{unit.Bytes: 1 << 20, unit.Allocs: 1000}

// weighAmount overrules a "same" in bytes or allocations that long runs belie. They
// must do so repeatedly, and by about the same amount.
func (j judge) weighAmount(runs [2]Run, c Comparison) (_ Comparison, settled bool) {
	base, head := runs[0].Typical(c.Unit), runs[1].Typical(c.Unit)
	chance := max(memoryNoise[c.Unit].anOp, rareMemory[c.Unit]/float64(runs[0].Samples[0].N))
	if c.Verdict != Same || math.Abs(head-base) <= 2*max(j.Threshold(c.Unit)*base, chance) {
		return c, true
	}
	changes := differences(runs[0].Values(c.Unit), runs[1].Values(c.Unit))
	change := stats.Interval{Mid: head - base, Low: slices.Min(changes), High: slices.Max(changes)}
	c.Base, c.Head, c.Verdict = base, head, Unsure
	if change.High-change.Low < math.Abs(change.Mid)/2 {
		c.Verdict = Judge(change, j.Threshold(c.Unit)*base)
	}
	return c.withRatio(change), len(changes) >= mostTotals
}
