package bench

import (
	"maps"
	"math"
	"slices"

	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/unit"
	"github.com/whet/whet/internal/workspace"
)

// Where the linker puts code, and where a process puts data, moves the time of
// identical source by a percent or two, and now and then by a quarter. So a
// change must hold in several layouts, each in processes of its own: the smaller
// it is, the more of them.
const (
	layouts         = workspace.Layouts
	oneLayoutReach  = 0.28 // as log ratios
	twoLayoutsReach = 0.07
	// A layout that lies this far from three that agree is left out.
	freakLayout = 0.05
	layoutPrior = 0.012 // the spread between layouts that is assumed before any is seen
	// How many standard errors of layout an interval allows for. A false change
	// does more harm than a false "same", which layouts must conspire to give.
	changeErrors, sameErrors = 2.5, 1.5
)

// A rule turns evidence into verdicts.
type rule struct {
	alpha float64 // the chance that an interval misses
	Gate
}

// sameAlpha is the chance that the interval of a "same" misses. That is no alarm,
// so it need not shrink with the number of benchmarks.
const sameAlpha = 0.05

// newRule keeps the chance of any false alarm among all the benchmarks under 5%.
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

// pool leaves out a layout whose turn has only just begun, and a freak.
func (s series) pool() (_ stats.Pool, used int) {
	var groups [][]float64
	for _, layout := range slices.Sorted(maps.Keys(s)) {
		if len(s[layout]) > 1 || len(groups) == 0 {
			groups = append(groups, s[layout])
		}
	}
	for i := 0; i < layouts && len(groups) == layouts; i++ {
		rest := stats.Combine(slices.Delete(slices.Clone(groups), i, i+1))
		own := stats.Summarize(groups[i])
		if math.Abs(own.Mean-rest.Mean) > max(freakLayout, 4*own.StdErr, 8*math.Hypot(rest.GroupError(0), rest.StdErr)) {
			return rest, layouts
		}
	}
	return stats.Combine(groups), len(groups)
}

// A finding is what a series shows so far.
type finding struct {
	change  stats.Interval // of the log ratio
	verdict Verdict
	stdErr  float64 // of sampling
	// suspect says that there seems to be a change, which only other layouts can
	// confirm. shown says that layout is all that is left in doubt.
	suspect, shown bool
	// calm says that there seems to be none, which one more layout can confirm.
	calm bool
	// disputed says that the layouts disagree, and stuck that they all do, so that
	// no more samples would help.
	disputed, stuck bool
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
	pool, used := s.pool()
	tolerance := math.Log1p(r.Threshold(unit.Time))
	sameRadius, changeRadius := sameErrors*pool.GroupError(0), changeErrors*pool.GroupError(layoutPrior)
	sampled := blind.allow(pool.Interval(r.alpha))
	f := finding{change: blind.allow(pool.Interval(sameAlpha)).Widen(sameRadius), verdict: Same, stdErr: pool.StdErr}
	if sampled.Bounded() && Judge(f.change, tolerance) == Same && used > 1 {
		return f
	}
	f.change = sampled.Widen(changeRadius)
	exact := stats.Interval{Mid: pool.Mean, Low: pool.Mean, High: pool.Mean}
	f.disputed = sameRadius > tolerance/2
	f.stuck = used == layouts && sameRadius > 2*pool.StdErr &&
		Judge(exact.Widen(sameRadius), tolerance) != Same && Judge(exact.Widen(changeRadius), tolerance) == Unsure
	f.verdict = Judge(f.change, tolerance)
	least := max(f.change.Low, -f.change.High)
	large := least > oneLayoutReach || used > 1 && least > twoLayoutsReach
	if f.verdict == Same || used < layouts && !large {
		// More samples cost less than more links, so let them settle what looks large.
		size := math.Abs(pool.Mean)
		f.verdict = Unsure
		f.suspect = size > max(tolerance*3/4, 3*pool.StdErr) && size < 1.5*oneLayoutReach
		f.shown = Judge(sampled, tolerance) != Unsure
		f.calm = size+2*pool.StdErr < tolerance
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
