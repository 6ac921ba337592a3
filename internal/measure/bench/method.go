package bench

import (
	"math"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

// A Method is a way to observe the ratio of two versions' times.
//
// Steady samples are what go test would measure, and as noisy. Burst, CPUTime and
// Parallel are the low-noise methods. Each is blind to something, so its result counts
// only once Total has borne it out. None runs both versions at the same moment.
type Method string

// The methods. Auto picks among the others.
const (
	Auto Method = "auto"
	// Steady times samples of 10 ms or more.
	Steady Method = "steady"
	// Burst takes the best of a few very short samples, most of which run
	// undisturbed. It is blind to rare costs and to the collector.
	Burst Method = "burst"
	// CPUTime takes steady samples on one CPU and counts CPU time, the
	// collector's included. It is blind to waiting.
	CPUTime Method = "cpu"
	// Parallel times short samples on every CPU. It is blind to rare costs.
	Parallel Method = "parallel"

	// Total times long runs, as long as go test's, and so sees every cost.
	Total Method = "total"
	// Turns times whole runs of a command, in which the two versions take turns of a few
	// milliseconds. It is the low-noise method of a command.
	Turns Method = "turns"
	// Unaffected is no observation: the benchmark runs no changed code and reads
	// no changed data.
	Unaffected Method = "unaffected"
)

// Methods lists the methods that a user can choose.
func Methods() []Method { return []Method{Auto, Steady, Burst, CPUTime, Parallel} }

// A recipe says how a low-noise method makes one observation.
type recipe struct {
	length  time.Duration // of a sample; 0 for that of a steady one
	samples int           // of each version
	oneCPU  bool
	// cost reduces a version's samples to a number. Only the ratio of two is used.
	cost func([]driver.Sample) float64
}

// recipeFor takes a low-noise method. Its samples are of a millisecond or less where they
// can be, so that most fall between the interruptions of a busy machine.
func (e *evidence) recipeFor(method Method) recipe {
	switch method {
	case Burst:
		// On one CPU the collector's work would land in every sample.
		if e.either(calibration.allocatesHeavily) && !e.either(calibration.callsRunParallel) {
			return recipe{length: 500 * time.Microsecond, samples: 4, cost: bestTime}
		}
		return recipe{length: 700 * time.Microsecond, samples: 4, oneCPU: true, cost: bestTime}
	case CPUTime:
		return recipe{samples: 1, oneCPU: true, cost: cpuTime}
	}
	return recipe{length: time.Millisecond, samples: 2, cost: summedTime}
}

func bestTime(s []driver.Sample) float64   { return least(s, nsPerOp) }
func cpuTime(s []driver.Sample) float64    { return cpuNs(s[0]) }
func summedTime(s []driver.Sample) float64 { return nsPerOp(s[0]) + nsPerOp(s[1]) }

// iterationsForBoth returns how many make a sample of at least that length on both sides.
func (e *evidence) iterationsForBoth(length time.Duration) int {
	n := 1.0
	for _, v := range e.versions {
		n = max(n, float64(max(length, v.lengthToDiluteFixedTime()))/nsPerOp(v.full))
	}
	return int(math.Round(n))
}

// suitableMethods returns the low-noise methods that suit both versions, by their steady
// samples so far. A later one is for when an earlier proves too noisy.
func (e *evidence) suitableMethods() (methods []Method) {
	if !e.canShareCount() || e.either(calibration.keepsOwnTime) {
		return nil
	}
	isParallel, waits := e.isParallel(), e.mostlyWaits()
	fitsBursts := !e.either(calibration.isTooLongForBursts)
	if isParallel && !fitsBursts {
		return nil
	}
	if isParallel && !waits {
		return []Method{Parallel, Burst}
	}
	fitsCPUTime := proc.HasFineCPUClock && !waits && !e.either(calibration.isTooLongForCPUTime)
	// A burst is blind to the collector, so it gives way where that is part of the change.
	prefersCPUTime := fitsCPUTime && e.garbageDiffers()
	if fitsBursts && !prefersCPUTime {
		methods = append(methods, Burst)
	}
	if fitsCPUTime {
		methods = append(methods, CPUTime)
	}
	return methods
}

const (
	// Past these lengths of an operation a method gains too little on the next.
	slowestBurst   = 5 * time.Millisecond
	slowestCPUTime = 40 * time.Millisecond
	// A burst repeats a sample's untimed set-up eight times a round, so that must be short.
	longestBurstSetup = shortestSample / 2
	// Timed set-up lengthens a sample twentyfold (see fixedShare). Up to this much still
	// leaves it short.
	longestBurstFixedTime = 100 * time.Microsecond
)

// isTooLongForBursts reports whether one operation, or what each sample does only
// once, would outlast or swamp a very short sample.
func (c calibration) isTooLongForBursts() bool {
	op := time.Duration(nsPerOp(c.full))
	return op > slowestBurst || c.setupTime() > longestBurstSetup || c.fixedTime() > max(op/2, longestBurstFixedTime)
}

func (c calibration) isTooLongForCPUTime() bool { return nsPerOp(c.full) > float64(slowestCPUTime) }

// garbageChange is the change in bytes, as a log ratio, past which a burst would miss
// too much of the collector's work.
const garbageChange = 0.15

func (e *evidence) garbageDiffers() bool {
	// One more byte keeps the ratio finite.
	base := e.versions[baseSide].run.Typical(unit.Bytes) + 1
	head := e.versions[headSide].run.Typical(unit.Bytes) + 1
	return e.either(calibration.allocatesHeavily) && math.Abs(math.Log(head/base)) >= garbageChange
}

// keepsOwnTime reports whether the benchmark reports its own ns/op, or stops its
// timer for much of the loop. Either way CPU time and short samples say little of it.
func (c calibration) keepsOwnTime() bool {
	return c.reportsTime() || c.untimed() > c.full.Time/2
}
