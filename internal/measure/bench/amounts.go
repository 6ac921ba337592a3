package bench

// This file gives the verdicts on amounts: bytes, allocations and custom metrics.

import (
	"math"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
)

// memoryNoise is what the runtime's own allocations, and pools that a collection
// has emptied, can add to each operation of a sample, and to a sample as a whole.
var memoryNoise = map[string]struct{ perOp, perRun float64 }{
	unit.Bytes:  {perOp: 1, perRun: 16 << 10},
	unit.Allocs: {perOp: 0.02, perRun: 24},
}

// compareAmounts compares in a unit other than time, which every sample must
// have. It works on differences, since either side may be 0.
func (c criteria) compareAmounts(b Benchmark, name string, base, head Run) Comparison {
	result := Comparison{Benchmark: b, Unit: name, Base: base.Typical(name), Head: head.Typical(name)}
	noise, isMemory := memoryNoise[name]
	if c.ofWholeRuns {
		noise.perOp = noise.perRun
	}
	threshold := max(c.Threshold(name)*math.Abs(result.Base), noise.perOp)
	change := c.difference(base.Values(name), head.Values(name))
	verdict := Judge(change, threshold)
	if isMemory && verdict != Same {
		// Values takes off what a run does only once. That rests on one sample a side,
		// so a change must show whether it is taken off or not.
		grossVerdict := Judge(c.difference(base.gross(name), head.gross(name)), threshold)
		bothAreZero := result.Base == 0 && result.Head == 0
		// In samples of one iteration, the noise of a whole run falls on that one.
		mayBeNoise := head.Samples[0].N == 1 && math.Abs(change.Mid) <= noise.perRun
		switch {
		case grossVerdict == Same, bothAreZero:
			verdict = Same
		case grossVerdict != verdict, mayBeNoise:
			verdict = Unsure
		}
	}
	result.Verdict = c.Orient(name, verdict)
	return result.withRatio(change)
}

// difference returns the interval of head minus base, round by round. It falls back on
// shownAlpha where a slow benchmark has had too few rounds for the criteria's own.
func (c criteria) difference(base, head []float64) stats.Interval {
	summary := stats.Summarize(differences(base, head))
	strict := summary.Interval(c.alpha)
	if strict.Bounded() {
		return strict
	}
	return summary.Interval(shownAlpha)
}

func differences(base, head []float64) []float64 {
	changes := make([]float64, len(head))
	for i := range head {
		changes[i] = head[i] - base[i]
	}
	return changes
}

// withRatio gives a comparison of amounts its ratio, and bounds from those of its difference.
func (c Comparison) withRatio(change stats.Interval) Comparison {
	c.Ratio, c.Low, c.High = nil, nil, nil
	if c.Base > 0 {
		ratio := c.Head / c.Base
		floor := min(c.Head, 0) // a bound is not negative unless the amount is
		bounds := change.Map(func(d float64) float64 { return max(c.Base+roundTo(d, c.Unit), floor) / c.Base })
		c.Ratio, c.Low, c.High = &ratio, new(min(bounds.Low, ratio)), new(max(bounds.High, ratio))
	}
	return c
}
