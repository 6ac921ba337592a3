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
// identical source by a percent or two, and now and then by a third or more. So a
// change must hold in several takes, each a pair of processes of one layout: the
// smaller it is, the more of them.
const (
	layouts = workspace.Layouts
	// Past these log ratios it needs one take, or two. Below them it needs every layout.
	oneTakeReach, twoTakesReach = 1.0, 0.5
	// A layout that lies this far from three that show no change is left out.
	freakLayout = 0.05
	usualSpread = 0.012 // between takes
	// How many standard errors of that an interval allows for. A false change does
	// more harm than a false "same", which takes must conspire to give.
	changeErrors, sameErrors = 2.5, 1.5
)

// A rule turns evidence into verdicts.
type rule struct {
	alpha float64 // the chance that an interval misses
	Gate
}

// sameAlpha is the chance that the interval of a "same" misses, or any that is
// shown. That is no alarm, so it need not shrink with the number of benchmarks.
const sameAlpha = 0.05

// newRule keeps the chance of any false alarm among all the benchmarks under 5%.
func newRule(gate Gate, benchmarks int) rule {
	return rule{alpha: min(0.01, 0.05/float64(max(benchmarks, 1))), Gate: gate}
}

// tolerance is the threshold of time, as a log ratio.
func (r rule) tolerance() float64 { return math.Log1p(r.Threshold(unit.Time)) }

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

// A series holds observations of log(head/base) by take. A take's number, modulo
// that of the layouts, is its layout.
type series map[int][]float64

// groups leaves out a take that has only just begun, and those of one layout.
func (s series) groups(withoutLayout int) (groups [][]float64) {
	for _, take := range slices.Sorted(maps.Keys(s)) {
		if (len(s[take]) > 1 || take == 0) && take%layouts != withoutLayout {
			groups = append(groups, s[take])
		}
	}
	return groups
}

func (s series) inLayout(layout int) (observations []float64) {
	for take, own := range s {
		if take%layouts == layout {
			observations = append(observations, own...)
		}
	}
	return observations
}

// latestTake returns the layout's newest take, or its first if it has had none.
func (s series) latestTake(layout int) int {
	take := layout
	for len(s[take+layouts]) > 0 {
		take += layouts
	}
	return take
}

func (s series) hasEveryLayout() bool { return len(s[layouts-1]) > 1 && len(s[layouts-2]) > 1 }

// withoutFreak pools all the takes but those of a layout that lies far from the rest.
func (s series) withoutFreak() (_ stats.Pool, freak int, found bool) {
	for layout := 0; layout < layouts && s.hasEveryLayout(); layout++ {
		rest, own := stats.Combine(s.groups(layout)), stats.Summarize(s.inLayout(layout))
		if math.Abs(own.Mean-rest.Mean) > max(freakLayout, 4*own.StdErr, 8*math.Hypot(rest.GroupError(), rest.StdErr)) {
			return rest, layout, true
		}
	}
	return stats.Pool{}, 0, false
}

// A finding is what a series shows so far.
type finding struct {
	change   stats.Interval // of the log ratio
	verdict  Verdict
	stdErr   float64 // of sampling
	spread   float64 // the deviation between takes
	lack     lack
	freak    int // the layout that was left out
	hasFreak bool
	// isSampledEnough says that the takes so far show a change, and that only more
	// takes are needed for a verdict.
	isSampledEnough bool
}

func (f finding) radius() float64 { return f.change.High - f.change.Mid }

// A lack is what stands between a series and a verdict. Each costs more to make
// up than the one before.
type lack int

const (
	lacksSamples      lack = iota
	lacksSecondLayout      // there seems to be no change, which one more layout can confirm
	lacksTakes             // there seems to be a change, which only other takes can confirm
)

// takesFor returns how many takes must show a change, given the number for one of
// moderate size.
func takesFor(change stats.Interval, moderate int) int {
	switch least := max(change.Low, -change.High); {
	case least > oneTakeReach:
		return 1
	case least > twoTakesReach:
		return 2
	}
	return moderate
}

// judgeTime wants that many takes for a change of moderate size.
func (r rule) judgeTime(s series, takes int) finding {
	if rest, freak, found := s.withoutFreak(); found {
		// That is no way to show a change: three takes can agree on one by chance.
		if f := r.judgeSame(rest); f.verdict == Same {
			f.freak, f.hasFreak = freak, true
			return f
		}
	}
	groups := s.groups(-1)
	pool := stats.Combine(groups)
	f := r.judgeSame(pool)
	if f.verdict == Same && len(groups) > 1 {
		return f
	}
	f.verdict = Unsure
	sampled := pool.Interval(r.alpha)
	if !sampled.Bounded() {
		return f // with the looser interval, which lets a slow benchmark stop here
	}
	f.change = sampled.Widen(pool.GroupRadius(usualSpread, changeErrors, r.alpha))
	if verdict := Judge(f.change, r.tolerance()); verdict != Same && len(groups) >= takesFor(f.change, takes) {
		f.verdict = verdict
	}
	// Only the verdict must allow for the other benchmarks, but what is shown must not seem to gainsay it.
	shown := pool.Interval(sameAlpha).Widen(pool.GroupRadius(usualSpread, changeErrors, sameAlpha))
	if Judge(shown, r.tolerance()) == f.verdict {
		f.change = shown
	}
	f.lack = r.lackOf(pool)
	f.isSampledEnough = f.lack == lacksTakes && slices.Contains([]Verdict{Better, Worse}, Judge(sampled, r.tolerance()))
	return f
}

func (r rule) lackOf(pool stats.Pool) lack {
	size := math.Abs(pool.Mean)
	// Layout alone could account for the last quarter of the threshold.
	seemsChanged := size > max(r.tolerance()*3/4, 3*pool.StdErr)
	switch {
	case seemsChanged:
		return lacksTakes
	case size+2*pool.StdErr < r.tolerance():
		return lacksSecondLayout
	}
	return lacksSamples
}

// judgeSame gives the verdict Same, or Unsure.
func (r rule) judgeSame(pool stats.Pool) finding {
	change := pool.Interval(sameAlpha).Widen(sameErrors * pool.GroupError())
	f := finding{change: change, verdict: Unsure, stdErr: pool.StdErr, spread: pool.Spread()}
	if Judge(change, r.tolerance()) == Same && pool.Interval(r.alpha).Bounded() {
		f.verdict = Same
	}
	return f
}

// compareTime shows the base as measured, and the head as the paired ratio
// implies: that is far steadier than the head's own median.
func compareTime(b Benchmark, typical float64, method Method, f finding) Comparison {
	ratio := f.change.Map(func(x float64) float64 { return math.Exp(min(x, 700)) })
	return Comparison{
		Benchmark: b, Unit: unit.Time, Base: typical, Head: typical * ratio.Mid,
		Ratio: &ratio.Mid, Low: &ratio.Low, High: &ratio.High, Verdict: f.verdict, Method: method,
	}
}

// memoryNoise is what the runtime's own allocations, and pools that a collection
// has emptied, can add to an operation of a long run and to a run of one.
var memoryNoise = map[string]struct{ anOp, aRun float64 }{unit.Bytes: {1, 16 << 10}, unit.Allocs: {0.02, 24}}

// difference falls back on the looser interval where a slow benchmark has had too
// few rounds for the other.
func (r rule) difference(base, head []float64) stats.Interval {
	summary := stats.Summarize(differences(base, head))
	if strict := summary.Interval(r.alpha); strict.Bounded() {
		return strict
	}
	return summary.Interval(sameAlpha)
}

// differences overwrites head.
func differences(base, head []float64) []float64 {
	for i := range head {
		head[i] -= base[i]
	}
	return head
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
	return c.withRatio(change)
}

// withRatio gives a comparison of amounts its ratio, and bounds from those of its difference.
func (c Comparison) withRatio(change stats.Interval) Comparison {
	c.Ratio, c.Low, c.High = nil, nil, nil
	if c.Base > 0 {
		ratio := c.Head / c.Base
		bounds := change.Map(func(d float64) float64 { return max(c.Base+settle(d, c.Unit), min(c.Head, 0)) / c.Base })
		c.Ratio, c.Low, c.High = &ratio, new(min(bounds.Low, ratio)), new(max(bounds.High, ratio))
	}
	return c
}
