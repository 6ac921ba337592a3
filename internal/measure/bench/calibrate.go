package bench

import (
	"context"
	"math"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
)

const (
	// shortestSample is the length of a steady sample, unless something below needs more.
	shortestSample = 10 * time.Millisecond
	// longestSample is go test's own default, which no sample need exceed.
	longestSample = time.Second

	// A sample of a fast operation includes a cost that is paid once in this many calls.
	rareCalls     = 20_000
	fastOperation = time.Microsecond

	// A sample starts on a freshly collected heap, so it misjudges allocating
	// code unless it spans several collections.
	sampleGCs      = 3
	heavyAllocRate = 0.05 // bytes a nanosecond; below this collecting costs little
	// longestStretched bounds a sample that is lengthened for those, or for its set-up.
	longestStretched = 100 * time.Millisecond

	// Timed work that doesn't repeat may be at most this share of a sample.
	fixedShare = 1.0 / 20
	// Untimed work in the loop may stretch a sample by this much.
	untimedStretch = 4

	// These two limits are go test's own. A short run predicts a long one badly.
	maxIterations  = 1e9
	maxCountGrowth = 100
	// A sample that would grow by less than this factor is not worth taking again.
	minCountGrowth = 1.3
	// Timed set-up of this length makes samples twice the shortest, so it is measured twice.
	notableFixedTime = time.Millisecond
)

// A calibration says how many iterations make a sample that go test would confirm.
type calibration struct {
	single driver.Sample // one iteration, warm
	full   driver.Sample // a sample of the length chosen
}

// calibrate grows the iteration count until a sample is long enough. first is
// the benchmark's first run, of one iteration.
func calibrate(ctx context.Context, s subject, first driver.Sample, opts Options) (c calibration, err error) {
	c = calibration{single: first, full: first}
	isOneIterationEnough := first.Time >= longestSample && opts.SampleTime <= first.Time && opts.Iterations <= 1
	if isOneIterationEnough {
		return c, nil
	}
	// The first run paid for lazy initialisation, but may be the less disturbed.
	if c.single, err = s.run(ctx, driver.Run{N: 1}); err != nil {
		return c, err
	}
	c.shortenSingle(first)
	c.single.Allocs, c.single.Bytes = min(c.single.Allocs, first.Allocs), min(c.single.Bytes, first.Bytes)
	c.full = c.single
	if opts.Iterations > 0 {
		c.full, err = s.run(ctx, driver.Run{N: opts.Iterations})
		return c, err
	}
	for isFixedTimeChecked := false; ; {
		n := c.iterationsFor(c.wantedLength(opts))
		isLongEnough := c.full.N > 1 && float64(n) < minCountGrowth*float64(c.full.N)
		if isLongEnough || c.full.N == maxIterations {
			return c, nil
		}
		// One iteration cannot tell a slow operation from a slow set-up. Two can.
		n = min(max(n, 2), maxCountGrowth*c.full.N)
		if c.full, err = c.undisturbed(ctx, s, n); err != nil {
			return c, err
		}
		if c.fixedTime() > notableFixedTime && !isFixedTimeChecked {
			again, err := s.run(ctx, driver.Run{N: 1})
			if err != nil {
				return c, err
			}
			c.shortenSingle(again)
			isFixedTimeChecked = true
		}
		isSlowOperation := c.full.N == 2 && c.fixedTime() == 0 && c.single.Time >= c.wantedLength(opts)
		if isSlowOperation && !c.needsSecond() {
			c.full = c.single
			return c, nil
		}
	}
}

// undisturbed repeats a brief sample that spent most of its time off the CPU or with the
// timer stopped, and keeps the quickest. One interruption would otherwise pass for a long
// enough sample.
func (c calibration) undisturbed(ctx context.Context, s subject, n int) (best driver.Sample, err error) {
	const tries = 3 // few, as a benchmark that waits looks disturbed every time
	for try := range tries {
		sample, err := s.run(ctx, driver.Run{N: n})
		if err != nil {
			return best, err
		}
		untimed := sample.Elapsed - sample.Time
		if try > 0 {
			untimed = min(untimed, best.Elapsed-best.Time)
		}
		if try == 0 || sample.Time < best.Time {
			best = sample
		}
		best.Elapsed = best.Time + untimed

		hadCPU := best.CPU > best.Time/4 // well under the half that a busy machine leaves
		isStretched := untimed-c.setupTime() > max(untimedStretch*best.Time, shortestSample)
		isClean := hadCPU && !isStretched
		isCostlyToRepeat := best.Time > longestStretched
		if isClean || isCostlyToRepeat {
			break
		}
	}
	return best, nil
}

// fixedTime is the timed work that is done once however many iterations there
// are, such as set-up with no ResetTimer after it.
func (c calibration) fixedTime() time.Duration {
	n := time.Duration(c.full.N)
	// A lone iteration runs on cold caches, and so is a little slower with no set-up at all.
	isWithinNoise := c.full.Time/n > c.single.Time*8/10
	if n == 1 || isWithinNoise {
		return 0
	}
	furtherIteration := max(c.full.Time-c.single.Time, 0) / (n - 1)
	return c.single.Time - furtherIteration
}

// lengthToDiluteFixedTime is the shortest sample of which that is at most fixedShare.
func (c calibration) lengthToDiluteFixedTime() time.Duration {
	return time.Duration(float64(c.fixedTime()) / fixedShare)
}

// needsSecond reports whether a slow operation is worth running twice a sample,
// to tell its few allocations from those that a run makes only once.
func (c calibration) needsSecond() bool {
	isAffordable := c.single.Time < longestSample/4
	// Beside a megabyte, the memoryNoise of a run is within the default threshold.
	allocatesLittle := c.single.Bytes > 0 && c.single.Bytes < 1<<20
	return isAffordable && allocatesLittle
}

// setupTime is the untimed work that each sample repeats.
func (c calibration) setupTime() time.Duration { return c.single.Elapsed - c.single.Time }

// shortenSingle takes the less disturbed of two runs of one iteration.
func (c *calibration) shortenSingle(other driver.Sample) {
	setup := min(c.setupTime(), other.Elapsed-other.Time)
	c.single.Time = min(c.single.Time, other.Time)
	c.single.Elapsed = c.single.Time + setup
}

// boundSetup learns from any sample, as an interruption can pass for set-up in one.
func (c *calibration) boundSetup(s driver.Sample) {
	c.single.Elapsed = c.single.Time + min(c.setupTime(), s.Elapsed-s.Time)
	if s.N >= c.full.N {
		c.full.Elapsed = min(c.full.Elapsed, c.full.Time+s.Elapsed-s.Time)
	}
}

// untimed is the work that a sample does in its loop with the timer stopped.
func (c calibration) untimed() time.Duration { return c.full.Elapsed - c.full.Time - c.setupTime() }

func (c calibration) allocatesHeavily() bool {
	return float64(c.full.Bytes) > heavyAllocRate*float64(c.full.Time)
}

func (c calibration) callsRunParallel() bool { return c.full.Parallel }

func (c calibration) reportsTime() bool { return reportsTime(c.full) }

// wantedLength returns how long a steady sample should be, by what is known so far.
func (c calibration) wantedLength(opts Options) time.Duration {
	if opts.SampleTime > 0 {
		return opts.SampleTime
	}
	// Set-up that each sample repeats is better spent on a sample of a like length.
	forSetup := min(c.setupTime()/2, longestStretched)
	want := max(shortestSample, forSetup, c.lengthToDiluteFixedTime())
	op := c.full.Time / time.Duration(c.full.N)
	if op < fastOperation {
		want = max(want, rareCalls*op)
	}
	canCountGCs := c.full.Time > shortestSample/2
	if c.allocatesHeavily() && canCountGCs && !opts.isSpotCheck {
		// This scales the sample to sampleGCs collections, but to at most twice its length.
		forGCs := c.full.Time * sampleGCs * 2 / time.Duration(max(2*c.full.GCs, sampleGCs))
		want = max(want, min(forGCs, longestStretched))
	}
	return min(want, longestSample)
}

// iterationsFor returns how many iterations take about d. It goes by elapsed
// time too, as a loop that stops the timer could otherwise run for ever.
func (c calibration) iterationsFor(d time.Duration) int {
	cost := max(c.full.Time, (c.full.Elapsed-c.single.Elapsed)/untimedStretch, 1)
	n := math.Ceil(float64(d) * float64(c.full.N) / float64(cost))
	return int(min(max(n, 1), maxIterations))
}
