package bench

import (
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/driver"
)

// Evidence is all that has been observed of two versions of a benchmark.
type evidence struct {
	sides [2]side // base, head
	// tracks are in the order in which they were started. The first is of Steady.
	tracks []*track
	totals []totalRound
	// spent is on rounds other than those, and is what the budget limits.
	spent time.Duration
	// confined sums the CPU time and the time of the samples that ran on one CPU.
	confined driver.Sample

	alone         bool // the two versions' processes cannot be alive together
	startsQuickly bool // new processes reach the benchmark soon enough to be worth starting
}

// A side is what is known of one version.
type side struct {
	calibration
	n   int // the iterations of a steady sample
	run Run
}

// measured returns the steady samples, or if there are none the calibration's.
func (s side) measured() Run {
	if len(s.run.Samples) == 0 {
		return Run{Samples: []driver.Sample{s.full}, Single: s.single}
	}
	return s.run
}

// A track is one method's observations.
type track struct {
	method Method
	series series
	rounds int
	spent  time.Duration

	// A block is the rounds that the track has had in one take, without a break.
	take       int
	inBlock    int
	blockSpent time.Duration
}

// A step asks for one round.
type step struct {
	method   Method
	take     int
	fresh    bool          // it needs new processes
	length   time.Duration // of each version's run, for Total
	unpaused bool          // those runs take no turns
}

func (s step) layout() int { return s.take % layouts }

func (e *evidence) steady() *track { return e.tracks[0] }

// observe adds the log ratio that a step gave.
func (e *evidence) observe(s step, observation float64, took time.Duration) {
	i := slices.IndexFunc(e.tracks, func(k *track) bool { return k.method == s.method })
	if i < 0 {
		i, e.tracks = len(e.tracks), append(e.tracks, &track{method: s.method, series: series{}})
	}
	k := e.tracks[i]
	if s.take != k.take {
		k.take, k.inBlock, k.blockSpent = s.take, 0, 0
	}
	k.series[k.take] = append(k.series[k.take], observation)
	k.rounds, k.spent = k.rounds+1, k.spent+took
	k.inBlock, k.blockSpent = k.inBlock+1, k.blockSpent+took
}

// either reports whether something holds for at least one version.
func (e *evidence) either(holds func(calibration) bool) bool {
	return holds(e.sides[0].calibration) || holds(e.sides[1].calibration)
}

// Both versions run the same iterations, since their cost may vary, unless one
// is this much faster, when its samples would be too short to trust.
const sameCountRatio = 3

func (e *evidence) similar() bool {
	return math.Abs(math.Log(nsPerOp(e.sides[0].full)/nsPerOp(e.sides[1].full))) < math.Log(sameCountRatio)
}

// takes returns how many a change of moderate size must hold in. Code that
// allocates heavily may be a third slower in every other process, as its heap
// happens to lie, and then four takes agree too often.
func (e *evidence) takes() int {
	if e.either(calibration.allocatesHeavily) {
		return layouts + 2
	}
	return layouts
}

// isDisturbed reports whether other work keeps taking the CPUs, so that samples
// get much less of them on average than at best.
func (e *evidence) isDisturbed() bool {
	// On several CPUs the collector makes the share vary by itself.
	const steadyShare, confinedShare = 0.82, 0.92
	steady := Run{Samples: slices.Concat(e.sides[0].run.Samples, e.sides[1].run.Samples)}
	var sum driver.Sample
	for _, s := range steady.Samples {
		sum.CPU, sum.Time = sum.CPU+s.CPU, sum.Time+s.Time
	}
	_, most := steady.cores()
	confinedLoses := e.confined.Time > 0 && cores(e.confined) < confinedShare*min(most, 1)
	return confinedLoses || cores(sum) < steadyShare*most
}
