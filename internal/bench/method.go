package bench

import (
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/whet/whet/internal/driver"
	"github.com/whet/whet/internal/unit"
)

// A Method is a way to observe the ratio of two versions' times.
//
// Steady samples are what go test would measure, and as noisy. The other methods
// are far quieter. Each is blind to something, so its result counts only once
// Total has borne it out. None runs both versions at the same moment.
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

	// Total times whole runs as long as go test's, and so sees every cost.
	Total Method = "total"
	// Unaffected is no observation: the benchmark runs no changed code and reads
	// no changed data.
	Unaffected Method = "unaffected"
)

// Methods lists the methods that a user can choose.
func Methods() []Method { return []Method{Auto, Steady, Burst, CPUTime, Parallel} }

// Past these lengths of an operation a method gains too little on the next.
const (
	slowestBurst   = 5 * time.Millisecond
	slowestCPUTime = 40 * time.Millisecond
)

// A plan says how a method other than Steady takes one observation.
type plan struct {
	slice   time.Duration // of a sample; 0 for a steady one
	samples int           // of each version
	oneCPU  bool
	cost    func([]driver.Sample) float64 // of an operation
}

func (p *pair) plan(method Method) plan {
	switch method {
	case Burst:
		// On one CPU the collector's work would land in every sample.
		if p.either(calibration.allocatesHeavily) && !p.either(callsRunParallel) {
			return plan{500 * time.Microsecond, 4, false, bestTime}
		}
		return plan{700 * time.Microsecond, 4, true, bestTime}
	case CPUTime:
		return plan{0, 1, true, func(s []driver.Sample) float64 { return float64(max(s[0].CPU, 1)) / float64(s[0].N) }}
	}
	return plan{time.Millisecond, 2, false, func(s []driver.Sample) float64 { return nsPerOp(s[0]) + nsPerOp(s[1]) }}
}

func bestTime(samples []driver.Sample) float64 { return least(samples, nsPerOp) }

// fineRound takes one observation by a method other than Steady.
func (p *pair) fineRound(ctx context.Context, method Method, layout int) (float64, error) {
	plan, order := p.plan(method), p.nextOrder()
	var runs [2]driver.Run
	for _, i := range order {
		if err := p.ready(ctx, i, layout, p.sides[i].n); err != nil {
			return 0, err
		}
		runs[i] = driver.Run{N: p.sides[i].n}
		if plan.slice > 0 {
			runs[i] = driver.Run{N: p.sliceCount(plan.slice), SkipGC: true}
		}
		if !plan.oneCPU {
			continue
		}
		runs[i].Procs = 1
		// Without pinning the method is noisier, and as sound.
		if unpin, err := p.subjects[i].pin(); err == nil {
			defer func() { _ = unpin() }() // fails only if the process has gone, which a sample reports
		}
	}
	var samples [2][]driver.Sample
	for turn := range 2 * plan.samples {
		i := order[(turn+1)/2%2] // ABBA
		sample, err := p.sample(ctx, i, runs[i])
		if err != nil {
			return 0, err
		}
		samples[i] = append(samples[i], sample)
	}
	return math.Log(plan.cost(samples[1]) / plan.cost(samples[0])), nil
}

// sliceCount returns the iterations of a short sample, the same for both sides.
func (p *pair) sliceCount(slice time.Duration) int {
	n := 1.0
	for _, s := range p.sides {
		n = max(n, float64(max(slice, time.Duration(float64(s.fixedTime())/fixedShare)))/nsPerOp(s.full))
	}
	return int(math.Round(n))
}

// fineMethods returns those that suit both versions, by their steady samples so
// far. A later one is for when an earlier proves too noisy.
func (e *evidence) fineMethods() (methods []Method) {
	parallel, waits := e.isParallel(), e.waits()
	brief := !e.either(calibration.isTooLongForBursts)
	// Windows counts CPU time in steps of 16 ms.
	countsCPU := !waits && runtime.GOOS != "windows" && !e.either(func(c calibration) bool { return nsPerOp(c.full) > float64(slowestCPUTime) })
	switch {
	case !e.similar() || e.either(calibration.keepsOwnTime):
		return nil
	case brief && parallel && !waits:
		return []Method{Parallel, Burst}
	case parallel && !brief:
		return nil
	case brief && (!countsCPU || !e.garbageDiffers()):
		methods = append(methods, Burst)
	}
	if countsCPU {
		methods = append(methods, CPUTime)
	}
	return methods
}

// isParallel reports whether either version works on several CPUs at once.
func (e *evidence) isParallel() bool {
	return slices.ContainsFunc(e.sides[:], func(s side) bool {
		// The collector alone keeps less than one more CPU busy.
		fewest, most := s.run.cores()
		return s.full.Parallel || fewest > 2 || most > 1.3 && !s.allocatesHeavily()
	})
}

// waits reports whether either version is mostly idle.
func (e *evidence) waits() bool {
	return slices.ContainsFunc(e.sides[:], func(s side) bool {
		// A busy machine keeps even a computing benchmark waiting half the time.
		_, most := s.run.cores()
		return most < 0.4
	})
}

// isTooLongForBursts reports whether one operation, or what each sample does only
// once, would outlast or swamp a very short sample.
func (c calibration) isTooLongForBursts() bool {
	op := time.Duration(nsPerOp(c.full))
	return op > slowestBurst || c.setupTime() > shortestSample/2 || c.fixedTime() > max(op/2, 100*time.Microsecond)
}

// garbageChange is the change in bytes, as a log ratio, past which a burst would miss
// too much of the collector's work.
const garbageChange = 0.15

func (e *evidence) garbageDiffers() bool {
	bytes := func(i int) float64 { return e.sides[i].run.Typical(unit.Bytes) + 1 }
	return e.either(calibration.allocatesHeavily) && math.Abs(math.Log(bytes(1)/bytes(0))) >= garbageChange
}

func callsRunParallel(c calibration) bool { return c.full.Parallel }

// keepsOwnTime reports whether the benchmark reports its own ns/op, or stops its
// timer in the loop. Either way CPU time and short samples say little of it.
func (c calibration) keepsOwnTime() bool {
	return reportsTime(c.full) || c.untimed() > c.full.Time/2
}
