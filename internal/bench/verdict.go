package bench

import (
	"maps"
	"math"
	"slices"

	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/unit"
)

// Where the linker puts code, and where a process puts data, can move the time
// of identical source by several percent. So a change must either repeat in
// other layouts, each in processes of its own, or be larger than any layout
// could make it.
const (
	minLayouts  = 4
	maxLayouts  = 8
	layoutReach = 0.22 // as a log ratio: a quarter slower
	layoutPrior = 0.02 // the spread between layouts that is assumed before any is seen
	layoutZ     = 3
)

// A rule turns evidence into verdicts.
type rule struct {
	alpha float64 // the chance that an interval misses
	Gate
}

// newRule keeps the chance of any miss among all the benchmarks under 5%.
func newRule(gate Gate, benchmarks int) rule {
	return rule{alpha: min(0.01, 0.05/float64(max(benchmarks, 1))), Gate: gate}
}

// Judge gives the verdict on a change, for which larger is worse. A change must
// be estimated past the tolerance, and be shown to exceed half of it.
func Judge(change stats.Interval, tolerance float64) Verdict {
	switch {
	case change.Low >= -tolerance && change.High <= tolerance:
		return Same
	case change.Mid > tolerance && change.Low > tolerance/2:
		return Worse
	case change.Mid < -tolerance && change.High < -tolerance/2:
		return Better
	}
	return Unsure
}

// A series holds observations of log(head/base) by layout.
type series map[int][]float64

func (s series) groups() [][]float64 {
	var groups [][]float64
	for _, layout := range slices.Sorted(maps.Keys(s)) {
		groups = append(groups, s[layout])
	}
	return groups
}

func (s series) summary() stats.Summary { return stats.Summarize(slices.Concat(s.groups()...)) }

// A finding is what a series shows so far.
type finding struct {
	change  stats.Interval // of the log ratio
	verdict Verdict
	// suspect says that there seems to be a change, which only other layouts can
	// confirm. shown says that layout is all that is left in doubt.
	suspect, shown bool
}

// A blindSpot is a share of time that a method may not see, and the change that
// is expected of it.
type blindSpot struct{ share, change float64 }

// allow widens an interval to hold the whole change, whatever the share turns
// out to be.
func (b blindSpot) allow(v stats.Interval) stats.Interval {
	whole := v.Map(func(seen float64) float64 { return (1-b.share)*seen + b.share*b.change })
	return stats.Interval{Mid: v.Mid, Low: min(v.Low, whole.Low), High: max(v.High, whole.High)}
}

func (r rule) judgeTime(s series, blind blindSpot) finding {
	summary, tolerance := s.summary(), math.Log1p(r.Threshold(unit.Time))
	sampled := blind.allow(summary.Interval(r.alpha))
	// Layouts that agree by chance are too rare to allow for.
	if change := sampled.Widen(layoutZ * stats.GroupError(s.groups(), 0)); Judge(change, tolerance) == Same {
		return finding{change: change, verdict: Same}
	}
	f := finding{change: sampled.Widen(layoutZ * stats.GroupError(s.groups(), layoutPrior))}
	f.verdict = Judge(f.change, tolerance)
	large := f.change.Low > layoutReach || f.change.High < -layoutReach
	if f.verdict == Same || len(s) < minLayouts && !large {
		f.verdict = Unsure
	}
	if f.verdict == Unsure {
		// More samples cost less than more links, so let them settle what looks large.
		size := math.Abs(summary.Mean)
		f.suspect = size > max(tolerance/2, 2.5*summary.StdErr) && size < 2*layoutReach
		f.shown = f.suspect && Judge(sampled, tolerance) != Unsure
	}
	return f
}

// compareTime shows the base as measured, and the head as the paired ratio
// implies: that is far steadier than the head's own median.
func compareTime(b Benchmark, typical float64, t *track) Comparison {
	ratio := t.change.Map(func(x float64) float64 { return math.Exp(min(x, 700)) })
	return Comparison{
		Benchmark: b, Unit: unit.Time, Base: typical, Head: typical * ratio.Mid,
		Ratio: &ratio.Mid, Low: &ratio.Low, High: &ratio.High, Verdict: t.verdict, Method: t.method,
	}
}

// memoryNoise is what the runtime's own allocations, and pools that a collection
// has emptied, can add to an operation of a long run and to a run of one.
var memoryNoise = map[string]struct{ anOp, aRun float64 }{unit.Bytes: {1, 16 << 10}, unit.Allocs: {0.02, 24}}

func (r rule) difference(base, head []float64) stats.Interval {
	for i := range head {
		head[i] -= base[i]
	}
	return stats.Summarize(head).Interval(r.alpha)
}

// compareAmounts compares in a unit other than time, which every sample must
// have. It works on differences, since either side may be 0.
func (r rule) compareAmounts(b Benchmark, name string, base, head Run) Comparison {
	c := Comparison{Benchmark: b, Unit: name, Base: base.Typical(name), Head: head.Typical(name)}
	noise, isMemory := memoryNoise[name]
	tolerance := max(r.Threshold(name)*math.Abs(c.Base), noise.anOp)
	change := r.difference(base.Values(name), head.Values(name))
	if c.Verdict = Judge(change, tolerance); isMemory && c.Verdict != Same {
		// What a run does only once rests on one sample a side, so a change must
		// show whether that is taken off or not.
		switch whole := Judge(r.difference(base.whole(name), head.whole(name)), tolerance); {
		case whole == Same, c.Base == 0 && c.Head == 0:
			c.Verdict = Same
		case whole != c.Verdict, head.Samples[0].N == 1 && math.Abs(change.Mid) <= noise.aRun:
			c.Verdict = Unsure
		}
	}
	c.Verdict = r.Orient(name, c.Verdict)
	if c.Base > 0 {
		ratio := c.Head / c.Base
		bounds := change.Map(func(d float64) float64 { return max(c.Base+settle(d, name), min(c.Head, 0)) / c.Base })
		c.Ratio, c.Low, c.High = &ratio, new(min(bounds.Low, ratio)), new(max(bounds.High, ratio))
	}
	return c
}
