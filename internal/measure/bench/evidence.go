package bench

import (
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
)

// A side is an index into an array that holds something of each version.
const (
	baseSide = 0
	headSide = 1
)

// Evidence is all that has been observed of two versions of a benchmark. A
// [sampler] adds to it. The [judge] and the [scheduler] only read it.
type evidence struct {
	versions [2]version // by side
	// tracks are in the order in which they were started. The first is of Steady.
	tracks     []*track
	longRounds []longRound
	turns      turnRounds // of a command
	// spent is the time that short samples and their warm-ups have taken, which is
	// what the budget limits.
	spent time.Duration
	// onOneCPU sums the CPU time and the wall time of the samples that ran on one CPU.
	onOneCPU driver.Sample

	alone         bool // the two versions' processes cannot be alive together
	startsQuickly bool // new processes reach the benchmark soon enough to be worth starting
}

// A version is what is known of the base or of the head.
type version struct {
	calibration
	n   int // the iterations of a steady sample
	run Run // the steady samples
}

// measured returns the steady samples, or if there are none the calibration's.
func (v version) measured() Run {
	if len(v.run.Samples) == 0 {
		return Run{Samples: []driver.Sample{v.full}, Single: v.single}
	}
	return v.run
}

// A track is one method's observations.
type track struct {
	method Method
	series series
	cpu    series // the same rounds' ratios of CPU time, where those count
	rounds int
	spent  time.Duration
	block  block // the latest
}

// A block is the rounds that a track has had in a row in one process pair.
type block struct {
	pair   pairID
	rounds int
	spent  time.Duration
}

// A step asks for one round.
type step struct {
	method   Method
	pair     pairID
	fresh    bool          // it needs new processes
	length   time.Duration // of each version's run, for Total
	unpaused bool          // those runs take no turns
}

func (e *evidence) steady() *track { return e.tracks[0] }

// trackOf returns nil for a method that has had no round.
func (e *evidence) trackOf(method Method) *track {
	for _, t := range e.tracks {
		if t.method == method {
			return t
		}
	}
	return nil
}

// observe adds the log ratio that a step gave.
func (e *evidence) observe(s step, logRatio float64, took time.Duration) {
	t := e.trackOf(s.method)
	if t == nil {
		t = &track{method: s.method, series: series{}}
		e.tracks = append(e.tracks, t)
	}
	if s.pair != t.block.pair {
		t.block = block{pair: s.pair}
	}
	t.series[s.pair] = append(t.series[s.pair], logRatio)
	t.rounds++
	t.spent += took
	t.block.rounds++
	t.block.spent += took
}

// observeCPU adds the ratio of CPU times in the round that was observed last.
func (e *evidence) observeCPU(s step, base, head driver.Sample) {
	t := e.trackOf(s.method)
	if t.cpu == nil {
		t.cpu = series{}
	}
	t.cpu[s.pair] = append(t.cpu[s.pair], math.Log(cpuNs(head)/cpuNs(base)))
}

// either reports whether something holds for at least one version.
func (e *evidence) either(holds func(calibration) bool) bool {
	return holds(e.versions[baseSide].calibration) || holds(e.versions[headSide].calibration)
}

// Both versions run the same iterations, since their cost may vary, unless one
// is this much faster, when its samples would be too short to trust.
const sameCountRatio = 3

// canShareCount reports whether the versions are close enough in speed to run the
// same number of iterations.
func (e *evidence) canShareCount() bool {
	ratio := nsPerOp(e.versions[baseSide].full) / nsPerOp(e.versions[headSide].full)
	return math.Abs(math.Log(ratio)) < math.Log(sameCountRatio)
}

// Code that allocates heavily may be a third slower in every other process, as its
// heap happens to lie. Four process pairs then agree by chance too often.
const pairsForHeavyAllocation = alignments + 2

// pairsForModerateChange returns how many process pairs must show a change that is
// small enough for the placement of code or data to explain it.
func (e *evidence) pairsForModerateChange() int {
	if e.either(calibration.allocatesHeavily) {
		return pairsForHeavyAllocation
	}
	return alignments
}

// pairsToShowChange is [evidence.pairsForModerateChange], as far as short samples can have them.
func (e *evidence) pairsToShowChange() int {
	if !e.startsQuickly {
		return alignments // as no alignment will get a second pair
	}
	return e.pairsForModerateChange()
}

// Samples count as disturbed if on average they get less than these shares of the CPUs
// that the best one got. The share on several CPUs is lower, because there the
// collector makes it vary by itself.
const (
	undisturbedShare         = 0.82
	undisturbedShareOnOneCPU = 0.92
)

// isDisturbed reports whether other work on the machine keeps taking the CPUs.
func (e *evidence) isDisturbed() bool {
	steady := Run{Samples: slices.Concat(e.versions[baseSide].run.Samples, e.versions[headSide].run.Samples)}
	var sum driver.Sample
	for _, s := range steady.Samples {
		sum.CPU += s.CPU
		sum.Time += s.Time
	}
	_, most := steady.cores()
	steadyLoses := cores(sum) < undisturbedShare*most
	oneCPULoses := e.onOneCPU.Time > 0 && cores(e.onOneCPU) < undisturbedShareOnOneCPU*min(most, 1)
	return steadyLoses || oneCPULoses
}

// These tell parallel and waiting code by the number of CPUs that a sample keeps busy.
const (
	// The collector alone keeps less than one more CPU busy, so code that uses more than
	// this in every sample is parallel itself.
	coresBeyondCollector = 2
	// Code that gives the collector little to do is parallel if any sample uses this many.
	coresBeyondSerial = 1.3
	// A busy machine keeps even a computing benchmark waiting half of the time, so code
	// counts as idle only if no sample reaches this.
	coresWhenIdle = 0.4
)

// isParallel reports whether either version works on several CPUs at once.
func (e *evidence) isParallel() bool {
	return slices.ContainsFunc(e.versions[:], func(v version) bool {
		fewest, most := v.run.cores()
		usesMoreThanOne := most > coresBeyondSerial && !v.allocatesHeavily()
		return v.callsRunParallel() || fewest > coresBeyondCollector || usesMoreThanOne
	})
}

// mostlyWaits reports whether either version is idle for most of its time.
func (e *evidence) mostlyWaits() bool {
	return slices.ContainsFunc(e.versions[:], func(v version) bool {
		_, most := v.run.cores()
		return most < coresWhenIdle
	})
}
