package bench

// This file gives the outcome of the short samples, from all their tracks.

import (
	"math"
	"slices"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
)

// minRounds is the fewest rounds from which an interval is of use.
const minRounds = 6

// A judge says what the evidence on a benchmark shows. Its methods are pure, and know
// nothing of budgets or of what is to be sampled next, which is the [scheduler]'s job.
type judge struct {
	criteria
	bench Benchmark
}

// A trackEstimate is a track, and what it shows so far.
type trackEstimate struct {
	*track
	estimate
}

func (t trackEstimate) hasInterval() bool { return t.rounds >= minRounds && t.logRatio.Bounded() }

// estimateTracks returns the estimate of the steady track, and those of the others.
func (j judge) estimateTracks(e *evidence) (steady trackEstimate, lowNoise []trackEstimate) {
	pairs := e.pairsToShowChange()
	for _, t := range e.tracks[1:] {
		lowNoise = append(lowNoise, trackEstimate{t, j.estimateTime(t.series, pairs)})
	}
	return trackEstimate{e.steady(), j.estimateTime(e.steady().series, pairs)}, lowNoise
}

// best returns the estimate that stands: the first with a verdict, or else the most
// precise, of those that steady samples do not contradict.
func (j judge) best(steady trackEstimate, lowNoise []trackEstimate) trackEstimate {
	best := steady
	for _, t := range lowNoise {
		if best.verdict != Unsure {
			break
		}
		isClearer := t.verdict != Unsure || t.stdErr < best.stdErr
		if isClearer && t.hasInterval() && !j.contradicts(steady, t) {
			best = t
		}
	}
	return best
}

// contradictionErrors is how many standard errors steady samples must lie from another
// track. It is more than the usual two, because the question is asked after every round.
const contradictionErrors = 3

// contradicts reports whether steady samples clearly show something other than a
// low-noise method, which is then blind to part of the change. That method's track
// must have an interval.
func (j judge) contradicts(steady, lowNoise trackEstimate) bool {
	// Each alignment has an offset of its own, so like is compared with like.
	var gaps []float64
	for pair, observations := range steady.series {
		expected := lowNoise.logRatio.Mid
		alike := lowNoise.series.inAlignment(pair.alignment())
		if len(alike) > 1 {
			expected = stats.Summarize(alike).Mean
		}
		for _, x := range observations {
			gaps = append(gaps, x-expected)
		}
	}
	gap := stats.Summarize(gaps)
	return math.Abs(gap.Mean) > contradictionErrors*gap.StdErr+lowNoise.radius()+j.logThreshold()
}

// shortOutcome gives the verdicts of the short samples: on time by the best track, and
// on all else by the steady samples.
func (j judge) shortOutcome(e *evidence, best trackEstimate) Outcome {
	base, head := e.versions[baseSide].run, e.versions[headSide].run
	o := Outcome{
		Time:   compareTime(j.bench, base.Typical(unit.Time), best.method, best.logRatio, best.verdict),
		Bytes:  j.compareAmounts(j.bench, unit.Bytes, base, head),
		Allocs: j.compareAmounts(j.bench, unit.Allocs, base, head),
		Runs:   [2]Run{base, head},
	}
	for _, name := range sharedMetrics(base, head) {
		o.Metrics = append(o.Metrics, j.compareAmounts(j.bench, name, base, head))
	}
	return o
}

// sharedMetrics returns the custom units that every sample of both versions has.
func sharedMetrics(base, head Run) []string {
	return slices.DeleteFunc(head.OtherUnits(), func(name string) bool {
		_, isReported := head.Samples[0].Metrics[name] // the rate that SetBytes gives only repeats the time
		isInEverySample := len(base.Values(name)) == len(base.Samples) && len(head.Values(name)) == len(head.Samples)
		return !isReported || !isInEverySample
	})
}
