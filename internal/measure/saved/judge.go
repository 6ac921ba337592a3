package saved

import (
	"math"
	"slices"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// Samples taken in a block share the machine's state and the binary's layout, so
// however many there are, they cannot show how far the whole block is off.
// Its spread is the only clue. Except for the factors, these are log ratios.
const (
	driftPerSpread = 1.5
	// A spread past calmSpread means a busy machine, which slows a whole block by
	// several times as much as it scatters the samples.
	calmSpread   = 0.08
	busyFactor   = 4
	leastDrift   = 0.05 // before any time is called changed
	busiestDrift = 1.1  // three times as slow, as a busy machine slowed identical code up to 2.6 times
)

// drift returns how far a block of times with this spread may be off.
func drift(spread float64) float64 {
	plain := driftPerSpread * spread
	return max(plain, min(plain+busyFactor*(spread-calmSpread), busiestDrift))
}

const (
	// steadySamples suffice for a count that hardly varies: by steadySpread of its median at most.
	steadySamples = 3
	steadySpread  = 0.01
	// maxRanked bounds the work for a side. Fewer samples only widen the interval.
	maxRanked = 200
)

// A rule turns unpaired samples into verdicts.
type rule struct {
	bench.Gate
	alpha float64         // the chance that sampling alone makes an interval miss
	exact map[string]bool // units that a file declares so
	// noise is the spread of times that a third of the benchmarks reach. One that
	// ran while the machine was evenly busy shows none of it, and is off all the same.
	noise float64
}

// newRule keeps the chance of any miss among all the benchmarks under 5%.
func newRule(gate bench.Gate, exact map[string]bool, pairs []*pair) rule {
	r := rule{Gate: gate, exact: exact, alpha: min(0.01, 0.05/float64(max(countComplete(pairs), 1)))}
	var spreads []float64
	for _, p := range pairs {
		if olds, news := p.samples[base][unit.Time], p.samples[head][unit.Time]; positive(olds) && positive(news) {
			spreads = append(spreads, max(spread(logs(olds)), spread(logs(news))))
		}
	}
	if len(spreads) > 0 {
		slices.Sort(spreads)
		r.noise = spreads[len(spreads)*2/3]
	}
	return r
}

// samplesNeeded returns how many on each side suffice in any unit.
func (r rule) samplesNeeded() int {
	n := 1
	for !r.enough(n, n) {
		n++
	}
	return n
}

// enough reports whether it would be rarer than alpha for all of one side's
// samples to lie beyond all of the other's by chance.
func (r rule) enough(n, m int) bool {
	chance := 2.0
	for i := 1; i <= n; i++ {
		chance *= float64(i) / float64(m+i)
	}
	return chance <= r.alpha && min(n, m) >= steadySamples
}

// compare also reports whether there were too few samples for a verdict. The
// verdict takes larger for worse.
func (r rule) compare(b bench.Benchmark, name string, olds, news []float64) (c bench.Comparison, tooFew bool) {
	c = bench.Comparison{Benchmark: b, Unit: name, Base: stats.Median(olds), Head: stats.Median(news)}
	var bounds stats.Interval // of the head, if the base is right
	isCount := isCounted(name) || r.exact[name]
	hasLogs := positive(olds) && positive(news)
	if isCount || !hasLogs {
		change := r.shift(olds, news).Widen(driftPerSpread * max(spread(olds), spread(news)))
		tolerance := r.Threshold(name) * math.Abs(c.Base)
		if name == unit.Bytes {
			tolerance = max(tolerance, 1) // go test rounds down
		}
		c.Verdict, bounds = bench.Judge(change, tolerance), change.Map(func(d float64) float64 { return c.Base + d })
	} else {
		var change stats.Interval
		change, c.Verdict = r.judgeRatio(name, logs(olds), logs(news))
		bounds = change.Map(func(x float64) float64 { return c.Base * math.Exp(x) })
	}
	tooFew = !r.enough(len(olds), len(news)) && !r.settled(name, olds, news)
	if tooFew {
		c.Verdict = bench.Unsure
	}
	setRatio(&c, bounds)
	return c, tooFew
}

// judgeRatio judges logarithms of values that depend on the machine.
func (r rule) judgeRatio(name string, olds, news []float64) (stats.Interval, bench.Verdict) {
	tolerance, sampled := math.Log1p(r.Threshold(name)), r.shift(olds, news)
	own := max(spread(olds), spread(news))
	// A drift that hides a change exactly is too rare to allow for.
	narrow := sampled.Widen(drift(own))
	if bench.Judge(narrow, tolerance) == bench.Same && r.enough(len(olds), len(news)) {
		return narrow, bench.Same
	}
	change := sampled.Widen(max(drift(own), drift(r.noise), leastDrift))
	return change, bench.Judge(change, tolerance)
}

// settled reports whether a few samples say all that more would.
func (r rule) settled(name string, olds, news []float64) bool {
	steady := func(xs []float64) bool {
		return slices.Max(xs)-slices.Min(xs) <= steadySpread*math.Abs(stats.Median(xs))
	}
	if r.exact[name] {
		return steady(olds) && steady(news)
	}
	if !isCounted(name) {
		return false
	}
	all := slices.Concat(olds, news)
	allEqual := slices.Min(all) == slices.Max(all)
	bothSteady := min(len(olds), len(news)) >= steadySamples && steady(olds) && steady(news)
	return allEqual || bothSteady
}

// shift bounds the difference of the medians by inverting the Mann-Whitney test,
// whose normal approximation errs on the wide side. With too few samples the
// bounds are the extreme differences.
func (r rule) shift(olds, news []float64) stats.Interval {
	mid := stats.Median(news) - stats.Median(olds)
	olds, news = thin(olds), thin(news)
	differences := make([]float64, 0, len(olds)*len(news))
	for _, x := range olds {
		for _, y := range news {
			differences = append(differences, y-x)
		}
	}
	slices.Sort(differences)
	n, m, z := float64(len(olds)), float64(len(news)), math.Sqrt2*math.Erfcinv(r.alpha)
	// The U statistic has mean nm/2 and variance nm(n+m+1)/12, and 0.5 is the continuity correction.
	cut := max(int(n*m/2-z*math.Sqrt(n*m*(n+m+1)/12)-0.5), 0)
	low, high := differences[cut], differences[len(differences)-1-cut]
	return stats.Interval{Mid: mid, Low: min(low, mid), High: max(high, mid)}
}

func setRatio(c *bench.Comparison, bounds stats.Interval) {
	if c.Base == 0 {
		return
	}
	ratio, low, high := c.Head/c.Base, bounds.Low/c.Base, bounds.High/c.Base
	low, high = min(low, high, ratio), max(low, high, ratio)
	if unit.IsStandard(c.Unit) {
		low = max(low, 0)
	}
	c.Ratio, c.Low, c.High = &ratio, &low, new(min(high, math.MaxFloat64))
}

// spread returns the range of the samples, less a tenth at each end.
func spread(xs []float64) float64 {
	sorted, cut := slices.Sorted(slices.Values(xs)), len(xs)/10
	return sorted[len(xs)-1-cut] - sorted[cut]
}

// thin returns at most maxRanked samples, evenly spaced by rank.
func thin(xs []float64) []float64 {
	sorted, kept := slices.Sorted(slices.Values(xs)), make([]float64, min(len(xs), maxRanked))
	for i := range kept {
		kept[i] = sorted[(2*i+1)*len(xs)/(2*len(kept))]
	}
	return kept
}

func positive(xs []float64) bool { return len(xs) > 0 && slices.Min(xs) > 0 }

func logs(xs []float64) []float64 {
	out := make([]float64, len(xs))
	for i, x := range xs {
		out[i] = math.Log(x)
	}
	return out
}
