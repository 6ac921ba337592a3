package bench

import (
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/driver"
	"github.com/whet/whet/internal/unit"
)

const (
	// A spot check shows the figures of the two samples that ended the calibration if they
	// are this close. Otherwise it adds up to this many rounds, if they fit this time.
	closeTime            = 1.1
	spotRounds, spotTime = 2, 50 * time.Millisecond
	// Versions that look unlike get this many rounds in each layout, as identical code may
	// be unlucky in one. If they still do, they are compared in full.
	spotBlock      = 4
	mostSpotRounds = layouts * spotBlock

	// The best times of identical code lie within these factors, whatever its layout
	// and, if it allocates heavily, wherever its heap lies.
	alikeTime, alikeAllocatingTime = 1.3, 1.7
	// Its bytes, allocations and live heap lie within this factor, or within a slack.
	alikeMemory = 1.1
	heapSlack   = 256 << 10
)

// spotCheck is the [decider] for a benchmark that the change cannot reach. That is
// the evidence for its "same". The samples give the figures to show, and guard
// against ways that the source does not tell of. If they look unlike, it is unsure.
func (j judge) spotCheck(e *evidence) (*step, Outcome) {
	rounds, runs := e.steady().rounds, e.allSamples()
	isPrecise := areWithin(runs, nsPerOp, closeTime, 0) || rounds >= spotRounds || e.spent >= spotTime
	switch hasFigures := rounds >= j.MinRounds && isPrecise; {
	case hasFigures && e.looksAlike(runs):
		return nil, j.unaffected(runs)
	case hasFigures && rounds >= mostSpotRounds:
		return nil, Outcome{Time: Comparison{Verdict: Unsure}}
	}
	return &step{method: Steady, take: rounds / spotBlock % layouts}, Outcome{}
}

// allSamples returns the steady samples, after the one that ended the calibration.
func (e *evidence) allSamples() (runs [2]Run) {
	for i, s := range e.sides {
		runs[i] = Run{Samples: append([]driver.Sample{s.full}, s.run.Samples...), Single: s.single}
	}
	return runs
}

// areWithin reports whether two versions' lowest values of something lie within a
// factor of each other, or within a slack.
func areWithin(runs [2]Run, of func(driver.Sample) float64, factor, slack float64) bool {
	a, b := least(runs[0].Samples, of), least(runs[1].Samples, of)
	return max(a, b) <= factor*min(a, b) || math.Abs(a-b) <= slack
}

func (e *evidence) looksAlike(runs [2]Run) bool {
	times := alikeTime
	if e.either(calibration.allocatesHeavily) {
		times = alikeAllocatingTime
		// The size of the heap sets the pace of the collector.
		if !areWithin(runs, func(s driver.Sample) float64 { return float64(s.LiveHeap) }, alikeMemory, heapSlack) {
			return false
		}
	}
	for name, noise := range memoryNoise {
		perOp := func(s driver.Sample) float64 { return Run{Samples: []driver.Sample{s}}.whole(name)[0] }
		if !areWithin(runs, perOp, alikeMemory, noise.anOp+noise.aRun/float64(e.sides[0].n)) {
			return false
		}
	}
	// Where no sample had the CPUs to itself, the wall clock says little.
	isWorkAlike := e.steady().rounds >= spotRounds && areWithin(runs, unqueuedNs, times, 0)
	isTimeAlike := areWithin(runs, nsPerOp, times, 0) || isWorkAlike && areWithin(runs, nsPerOp, 2*times, 0)
	return isTimeAlike && areWithin(runs, func(s driver.Sample) float64 { return float64(s.Goroutines) }, 1, 0)
}

// unaffected gives both versions the figures of all the samples, as they are one program.
func (j judge) unaffected(runs [2]Run) Outcome {
	base, head := runs[0], runs[1]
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
	return o
}
