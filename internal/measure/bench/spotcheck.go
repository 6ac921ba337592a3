package bench

// This file is the quick comparison of a benchmark that the change cannot reach.

import (
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

const (
	// A spot check's figures are only for show. The two samples that ended the calibration
	// will do if their times are within this factor.
	spotCloseFactor = 1.1
	// Otherwise it adds up to this many rounds, while it has spent less than this time.
	spotRounds = 2
	spotTime   = 50 * time.Millisecond
	// Versions that look unlike get this many rounds in each alignment, as identical code
	// may be unlucky in one. If they still do, they are compared in full.
	spotBlockRounds = 4
	maxSpotRounds   = alignments * spotBlockRounds
)

// spotCheck is the [decider] for a benchmark that the change cannot reach. That is
// the evidence for its Same. The samples give the figures to show, and guard
// against ways that the source does not tell of. If they look unlike, it is Unsure.
func (s scheduler) spotCheck(e *evidence) (*step, Outcome) {
	rounds, runs := e.steady().rounds, e.allSamples()
	isPreciseEnough := areWithin(runs, nsPerOp, spotCloseFactor, 0) || rounds >= spotRounds || e.spent >= spotTime
	hasFigures := rounds >= s.MinRounds && isPreciseEnough
	switch {
	case hasFigures && e.looksAlike(runs):
		for side := range runs {
			runs[side].HasResources = s.Resources
		}
		return nil, s.judge.unaffected(runs)
	case hasFigures && rounds >= maxSpotRounds:
		return nil, Outcome{Time: Comparison{Verdict: Unsure}}
	}
	return &step{method: Steady, pair: pairID(rounds / spotBlockRounds % alignments)}, Outcome{}
}

// allSamples returns the steady samples, after the one that ended the calibration.
func (e *evidence) allSamples() (runs [2]Run) {
	for side, v := range e.versions {
		runs[side] = Run{Samples: append([]driver.Sample{v.full}, v.run.Samples...), Single: v.single}
	}
	return runs
}

// areWithin reports whether two versions' lowest values of something lie within a
// factor of each other, or within a slack.
func areWithin(runs [2]Run, of func(driver.Sample) float64, factor, slack float64) bool {
	a, b := least(runs[baseSide].Samples, of), least(runs[headSide].Samples, of)
	return max(a, b) <= factor*min(a, b) || math.Abs(a-b) <= slack
}

const (
	// The best times of identical code lie within the first factor, whatever its alignment.
	// If it allocates heavily they lie within the second, wherever its heap lies.
	alikeTime           = 1.3
	alikeAllocatingTime = 1.7
	// A busy machine can take half of the CPU from every sample of one side.
	queueingFactor = 2
	// Its bytes, allocations and live heap lie within this factor, or within a slack.
	alikeMemory = 1.1
	heapSlack   = 256 << 10
)

// looksAlike reports whether the two versions' samples could be of one program.
func (e *evidence) looksAlike(runs [2]Run) bool {
	goroutines := func(s driver.Sample) float64 { return float64(s.Goroutines) }
	return e.isMemoryAlike(runs) && e.isTimeAlike(runs) && areWithin(runs, goroutines, 1, 0)
}

func (e *evidence) isMemoryAlike(runs [2]Run) bool {
	// The size of the heap sets the pace of the collector.
	liveHeap := func(s driver.Sample) float64 { return float64(s.LiveHeap) }
	if e.either(calibration.allocatesHeavily) && !areWithin(runs, liveHeap, alikeMemory, heapSlack) {
		return false
	}
	for name, noise := range memoryNoise {
		perOp := func(s driver.Sample) float64 { return grossPerOp(s, name) }
		slack := noise.perOp + noise.perRun/float64(e.versions[baseSide].n)
		if !areWithin(runs, perOp, alikeMemory, slack) {
			return false
		}
	}
	return true
}

func (e *evidence) isTimeAlike(runs [2]Run) bool {
	factor := alikeTime
	if e.either(calibration.allocatesHeavily) {
		factor = alikeAllocatingTime
	}
	if areWithin(runs, nsPerOp, factor, 0) {
		return true
	}
	// Where no sample had the CPUs to itself, the wall clock says little.
	isWorkAlike := e.steady().rounds >= spotRounds && areWithin(runs, unqueuedNs, factor, 0)
	return isWorkAlike && areWithin(runs, nsPerOp, queueingFactor*factor, 0)
}

// unaffected gives both versions the figures of all the samples, as they are one program.
func (j judge) unaffected(runs [2]Run) Outcome {
	base, head := runs[baseSide], runs[headSide]
	both := Run{Samples: slices.Concat(base.Samples, head.Samples), Single: head.Single}
	same := func(name string) Comparison {
		c := Comparison{Benchmark: j.bench, Unit: name, Base: both.Typical(name), Head: both.Typical(name), Verdict: Same}
		if c.Base > 0 {
			c.Ratio, c.Low, c.High = new(1.0), new(1.0), new(1.0)
		}
		return c
	}
	o := Outcome{Time: same(unit.Time), Bytes: same(unit.Bytes), Allocs: same(unit.Allocs), Runs: runs}
	o.Time.Method = Unaffected
	for _, name := range sharedMetrics(base, head) {
		o.Metrics = append(o.Metrics, same(name))
	}
	switch {
	case !head.HasResources:
		return o
	case havePeaks(runs):
		return o.withResources([]Comparison{same(unit.CPU), same(unit.Peak)})
	}
	return o.withResources([]Comparison{same(unit.CPU)})
}
