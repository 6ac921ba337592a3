package explain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/prof"
)

// Benchmarks profiles and explains the selected benchmarks, each apart from the
// others, with a CPU profile of about the given length.
func Benchmarks(
	ctx context.Context, tree *workspace.Tree, patterns []string, opts bench.Options, length time.Duration,
) (*Report, error) {
	suite, err := bench.Open(ctx, tree, patterns, opts)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	e, err := New(ctx, tree, suite.Packages)
	if err != nil {
		return nil, err
	}
	tallies, err := e.profileAll(ctx, suite, length)
	if err := cmp.Or(err, suite.WhyEmpty(patterns)); err != nil {
		return nil, err
	}
	suite.Close()
	opts.Status("reading the compiler's notes")
	described, err := e.Describe(ctx, tallies)
	for _, b := range described {
		if b.Collector != nil {
			b.Collector.Try = b.Collector.TryCommand(suite.Selection(b.Benchmark))
		}
	}
	return &Report{Benchmarks: described, Notes: suite.Notes()}, err
}

// profileAll leaves out the tests that fail meanwhile.
func (e *Explainer) profileAll(ctx context.Context, suite *bench.Suite, length time.Duration) (tallies []*Tally, _ error) {
	all := suite.Benchmarks
	for i, b := range all {
		suite.Status("profiling %s (%d of %d)", b, i+1, len(all))
		t, err := e.Profile(ctx, suite, b, length)
		if err == nil {
			tallies = append(tallies, t)
		} else if !suite.LeavesOut(b, err) {
			return nil, err
		}
	}
	for _, t := range tallies {
		if t.hiddenAllocs >= allocPrecision {
			suite.Status("counting the tiny allocations of %s (the first time, this rebuilds the standard library)", t.name)
			if err := t.recountAllocs(ctx, suite); err != nil && !suite.LeavesOut(t.name, err) {
				return nil, err
			}
		}
	}
	return subset.Where(tallies, func(t *Tally) bool { return slices.Contains(suite.Benchmarks, t.name) }), nil
}

// Profile tallies a benchmark's time, memory and waiting. Tiny allocations that
// share a block count as one.
func (e *Explainer) Profile(
	ctx context.Context, suite *bench.Suite, b bench.Benchmark, length time.Duration,
) (*Tally, error) {
	t, err := e.ProfileTime(ctx, suite, b, length)
	if err != nil {
		return nil, err
	}
	if t.total.Allocs > 0 || t.total.Bytes > 0 {
		breakdown, err := suite.ProfileAllocs(ctx, b, false)
		if err != nil {
			return nil, err
		}
		t.total.Bytes, t.total.Allocs = breakdown.Bytes, breakdown.Allocs // free of the CPU profiler's own
		t.hiddenAllocs = breakdown.Hidden(t.addBreakdown(breakdown, Cost{Bytes: 1, Allocs: 1}).Allocs)
	}
	if t.parallel {
		breakdown, err := suite.ProfileBlocking(ctx, b)
		if err != nil {
			return nil, err
		}
		t.addBreakdown(breakdown, Cost{Wait: 1})
	}
	return t, nil
}

// A benchmark's load is its CPU time over its wall time. That is about 1 for one busy
// goroutine, and these bounds leave room for the error of sampling.
const (
	parallelLoad = 1.5  // above it, several goroutines work at once
	waitingLoad  = 0.75 // below it, the benchmark waits for something
)

// snapshotsPart divides a CPU profile's length to give that of the snapshots, which only
// have to share out the waiting.
const snapshotsPart = 3

// ProfileTime tallies a benchmark's time, and only its totals of memory.
func (e *Explainer) ProfileTime(
	ctx context.Context, suite *bench.Suite, b bench.Benchmark, length time.Duration,
) (*Tally, error) {
	profile, run, err := suite.Profile(ctx, b, driver.CPUProfile, length)
	if err != nil {
		return nil, err
	}
	sample := run.Samples[0]
	t := newTally(e.sourceOf(suite.Tree), b)
	t.total = Cost{Ns: run.Typical(unit.Time), Bytes: run.Typical(unit.Bytes), Allocs: run.Typical(unit.Allocs)}
	busy := t.addBenchmarkCPU(profile, float64(sample.CPU)/float64(sample.N))
	t.parallel = sample.Parallel || busy > parallelLoad*t.total.Ns
	var snapshots []*prof.Profile
	if busy < waitingLoad*t.total.Ns {
		if snapshots, err = suite.Snapshots(ctx, b, driver.Snapshots, length/snapshotsPart); err != nil {
			return nil, err
		}
	}
	t.fitToClock(busy, snapshots)
	return t, nil
}

// recountAllocs replaces the tally's allocations with exact ones, where it can.
func (t *Tally) recountAllocs(ctx context.Context, suite *bench.Suite) error {
	breakdown, err := suite.ProfileAllocs(ctx, t.name, true)
	if errors.Is(err, bench.ErrNotExact) {
		t.notes = append(t.notes, "This toolchain hides tiny allocations from profiles, so they are left unattributed.")
		return nil
	}
	if err == nil {
		t.scale(Cost{Ns: 1, Wait: 1})
		t.addBreakdown(breakdown, Cost{Bytes: 1, Allocs: 1})
	}
	return err
}
