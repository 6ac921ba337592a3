package fix

// This file has what a [scratchProject] does for tests that are workloads.

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/measure/repeat"
)

const (
	// When a test fails with some edits, the original gets this many times as long to fail
	// too, within these bounds. A flaky test is then unlikely to get through.
	soakFactor   = 2
	shortestSoak = 500 * time.Millisecond
	longestSoak  = 10 * time.Second

	// failuresToBlame is how often in a row a test must fail with edits, and not without.
	failuresToBlame = 2
)

// readTests fills in the baseline's tests.
func (p *scratchProject) readTests(suite *bench.Suite) {
	for _, b := range suite.Benchmarks {
		if surveyed := suite.TestOf(b); surveyed != nil {
			p.tests = append(p.tests, p.newTest(b, surveyed))
		}
	}
	for _, surveyed := range suite.SpareTests() {
		b := bench.Benchmark{Package: surveyed.Package, Name: surveyed.Name}
		p.spareTests = append(p.spareTests, p.newTest(b, surveyed))
	}
}

func (p *scratchProject) newTest(b bench.Benchmark, surveyed *repeat.Test) *test {
	t := &test{Benchmark: b}
	t.read(surveyed)
	p.surveyed[t] = surveyed
	return t
}

func (t *test) read(surveyed *repeat.Test) {
	t.time, t.count, t.files = surveyed.Time, surveyed.Ran.Count, nil
	for block := range surveyed.Ran.Blocks {
		if !slices.Contains(t.files, block.File) {
			t.files = append(t.files, block.File)
		}
	}
}

func (p *scratchProject) qualify(ctx context.Context, t *test) (bool, error) {
	ok, err := p.original.suite.Qualify(ctx, p.surveyed[t])
	if ok {
		t.read(p.surveyed[t])
	}
	return ok, err
}

func (p *scratchProject) admit(t *test) {
	t.Benchmark = p.original.suite.Admit(p.surveyed[t])
	p.benchmarks = append(p.benchmarks, t.Benchmark)
}

func (p *scratchProject) leaveOut(failure *benchmarkFailure) {
	cause, _ := errors.AsType[*bench.Failure](failure.cause)
	p.original.suite.LeaveOut(failure.benchmark, cause)
}

// runFairly calls run, which runs a workload in some versions, and says which one failed.
//
// A test that passes when it is run once may still fail one time in a million. So edits are
// blamed only for a failure that comes again, and that the original does not show. Any
// other is put down to the original.
func (p *scratchProject) runFairly(ctx context.Context, b bench.Benchmark, versions []*version, run func() error) error {
	var earlier *benchmarkFailure
	for range failuresToBlame {
		p.stopAllBut(versions...)
		start := time.Now()
		err := attribute(run(), b, versions...)
		failure, failed := errors.AsType[*benchmarkFailure](err)
		if err == nil && earlier != nil {
			earlier.version = p.original
			return earlier
		}
		if !failed || !isTest(b) || failure.version == p.original {
			return err
		}
		if err := p.soak(ctx, b, time.Since(start)); err != nil {
			return err
		}
		earlier = failure
	}
	return earlier
}

// soak repeats a test on the original, given how long it took to fail with edits.
func (p *scratchProject) soak(ctx context.Context, b bench.Benchmark, failedAfter time.Duration) error {
	p.status("seeing whether %s fails without the rewrites too", b)
	p.stopAllBut(p.original)
	length := max(shortestSoak, min(longestSoak, soakFactor*failedAfter))
	_, _, err := p.original.suite.Profile(ctx, b, driver.CPUProfile, length)
	return attribute(err, b, p.original)
}
