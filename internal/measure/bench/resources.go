package bench

// This file gives the verdicts on CPU time and on peak memory.

import (
	"math"
	"slices"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

// hasResources reports whether CPU time and peak memory are among the units.
func (o Options) hasResources() bool { return o.Resources || o.Exec != "" }

// withResources adds comparisons of those, unless the benchmark reports the unit itself.
func (o Outcome) withResources(resources []Comparison) Outcome {
	for _, c := range resources {
		if !slices.ContainsFunc(o.Metrics, func(own Comparison) bool { return own.Unit == c.Unit }) {
			o.Metrics = append(o.Metrics, c)
		}
	}
	o.Runs[baseSide].HasResources, o.Runs[headSide].HasResources = true, true
	return o
}

// cpuNs is an operation's CPU time, and is positive.
func cpuNs(s driver.Sample) float64 { return float64(max(s.CPU, 1)) / float64(s.N) }

// ofCPU returns a judge that takes CPU time for the time.
func (j judge) ofCPU() judge {
	j.timeUnit = unit.CPU
	return j
}

// estimateCPU judges the CPU time of a track's rounds, as strictly as their time.
func (j judge) estimateCPU(e *evidence, t *track) trackEstimate {
	return trackEstimate{t, j.ofCPU().estimateTime(t.cpu, e.pairsToShowChange())}
}

// compareCPU shows an estimate of CPU time.
func (j judge) compareCPU(base Run, est estimate) Comparison {
	c := compareTime(j.bench, base.Typical(unit.CPU), "", est.logRatio, est.verdict)
	c.Unit = unit.CPU
	return c
}

// checkResources holds the steady samples' claim on CPU time against long runs, and takes
// peak memory from those alone, as a short sample ends before the heap has reached its goal.
func (j judge) checkResources(e *evidence, long longEstimate, time estimate) (_ []Comparison, isSettled bool) {
	short := j.estimateCPU(e, e.steady()).estimate
	longCPU := e.poolLongRounds(long.rounds, cpuNs, cpuNs, short.spread)
	// Where the time is all spent on one CPU, its more precise track speaks for CPU time too.
	goesWithTime := !e.isParallel() && !e.mostlyWaits() && math.Abs(longCPU.mean-long.mean) < j.logThreshold()/2
	sharesThreshold := j.Threshold(unit.CPU) == j.Threshold(unit.Time)
	if short.verdict == Unsure && goesWithTime && sharesThreshold {
		short = time
	}
	claim := j.compareCPU(e.versions[baseSide].run, short)
	cpu, cpuSettled := j.ofCPU().checkTime(e, longCPU, short, claim)
	cpu.Unit, cpu.Method = unit.CPU, ""

	runs := long.runs(e)
	if !havePeaks(runs) {
		return []Comparison{cpu}, cpuSettled
	}
	peak := j.comparePeaks(runs, j.fewPeaksInterval)
	rounds := len(long.rounds)
	hintsAtChange := math.Abs(peak.Head-peak.Base) > max(clearPeakChange*peak.Base, j.peakThreshold(peak.Base))
	isHopeless := rounds >= maxRoundsForPeak || rounds >= minRoundsToOverrule && !hintsAtChange
	return []Comparison{cpu, peak}, cpuSettled && (peak.Verdict != Unsure || isHopeless)
}

const (
	// PeakNoise is the least change in peak memory that counts. The peaks of identical Go
	// programs differ by hundreds of KiB, with the threads that they happen to start and
	// the pages of their binaries that the kernel maps.
	PeakNoise = 1 << 20
	// peakJitter is the least standard deviation of a peak, as a share of it, that a few
	// rounds are taken to have. It depends on when the collector happens to run.
	peakJitter = 0.03
	// Long rounds take seconds, so peak memory gets more than two only for a change of this
	// share, which a few can show, and then at most this many.
	clearPeakChange  = 0.1
	maxRoundsForPeak = alignments
)

func (j judge) peakThreshold(base float64) float64 {
	return max(j.Threshold(unit.Peak)*base, PeakNoise)
}

// havePeaks reports whether the system gave the peak of every sample.
func havePeaks(runs [2]Run) bool {
	return !slices.ContainsFunc(slices.Concat(runs[baseSide].Samples, runs[headSide].Samples),
		func(s driver.Sample) bool { return s.Peak == 0 })
}

// comparePeaks takes the way to bound the difference of the peaks, given the base's and the head's.
func (j judge) comparePeaks(runs [2]Run, bound func(base, head []float64) stats.Interval) Comparison {
	base, head := runs[baseSide], runs[headSide]
	result := Comparison{Benchmark: j.bench, Unit: unit.Peak, Base: base.Typical(unit.Peak), Head: head.Typical(unit.Peak), Verdict: Unsure}
	change := bound(base.Values(unit.Peak), head.Values(unit.Peak))
	if len(base.Samples) >= minRoundsToOverrule {
		result.Verdict = Judge(change, j.peakThreshold(result.Base))
	}
	return result.withRatio(change)
}

// fewPeaksInterval bounds the difference of the peaks of long rounds, which are too few
// for a confidence sequence. Within the threshold it is their range. Past it, it allows
// for their scatter and for the jitter that they may have missed.
func (j judge) fewPeaksInterval(base, head []float64) stats.Interval {
	changes := differences(base, head)
	seen := stats.Interval{Mid: stats.Mean(changes), Low: slices.Min(changes), High: slices.Max(changes)}
	if Judge(seen, j.peakThreshold(stats.Median(base))) == Same {
		return seen
	}
	deviation := max(stats.Deviation(changes), peakJitter*stats.Median(base))
	errors := scatterErrors
	if len(changes) < maxRoundsForPrecision {
		errors = twoRoundErrors
	}
	radius := errors * deviation / math.Sqrt(float64(len(changes)))
	return stats.Interval{Mid: seen.Mid, Low: seen.Mid - radius, High: seen.Mid + radius}
}

// twoRoundErrors is about Student's t for one degree of freedom and 98%, which the floor
// under the deviation makes stricter.
const twoRoundErrors = 30
