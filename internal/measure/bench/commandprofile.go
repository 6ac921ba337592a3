package bench

// This file profiles a command, from its first package's initialisation to its exit.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	// maxProfiledRuns bounds the runs of a very short command, each of which takes some
	// milliseconds more to write its profile.
	maxProfiledRuns = 300
	// maxRecordedAllocs is about how many allocations a run records. Of more, it records a
	// sample, which gives a line with 1% of them to within 2%.
	maxRecordedAllocs = 300_000

	// These rates are those of a benchmark's profiles.
	commandCPUHz   = 1000
	commandBlockNs = 10_000
)

// A commandProfiler runs a command that was built to take profiles.
type commandProfiler struct {
	*commandSubject
	usual driver.Sample // a run with no profile
}

func (s *Suite) commandProfiler(ctx context.Context, b Benchmark, hook *workspace.Hook) (commandProfiler, error) {
	subject := s.commandSubject(b)
	c, err := subject.calibrate(ctx)
	subject.build.Hook, subject.build.Padding = hook, ""
	return commandProfiler{subject, c.full}, err
}

// runsFor returns how many runs take about d.
func (p commandProfiler) runsFor(d time.Duration) int {
	return min(calibration{single: p.usual, full: p.usual}.iterationsFor(d), maxProfiledRuns)
}

// rate returns the runtime's setting for a kind of profile.
func (p commandProfiler) rate(kind driver.Profile) int {
	switch {
	case kind == driver.CPUProfile:
		return commandCPUHz
	case kind == driver.BlockProfile:
		return commandBlockNs
	case (kind == driver.AllocProfile || kind == driver.HeapSnapshots) && p.usual.Allocs > maxRecordedAllocs:
		// One sample in so many bytes. The runtime scales the profile up by that.
		return int(max(p.usual.Bytes/maxRecordedAllocs, 1))
	}
	return 1
}

func (p commandProfiler) record(ctx context.Context, kind driver.Profile) ([]byte, error) {
	run, err := p.prepare(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer run.stdin.Close()
	file := p.suite.Tree.Workspace().TempFile(string(kind) + ".pprof")
	defer os.Remove(file)
	run.Profile(kind, p.rate(kind), file)
	if _, err := run.Run(ctx); err != nil {
		return nil, p.blame(err)
	}
	return os.ReadFile(file)
}

// sum adds up the profiles of n runs.
func (p commandProfiler) sum(ctx context.Context, kind driver.Profile, n int) (*prof.Profile, error) {
	var all prof.Merger
	for range n {
		data, err := p.record(ctx, kind)
		if err != nil {
			return nil, err
		}
		one, err := prof.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("read the profile of %s: %w; if it takes a profile of its own, turn that off", p.bench, err)
		}
		if err := all.Add(one); err != nil {
			return nil, err
		}
	}
	return all.Profile().Where(isOfTheProgram), nil
}

// isOfTheProgram leaves out the hook's work, which would fall on the line that calls os.Exit.
func isOfTheProgram(s prof.Sample) bool {
	return !slices.ContainsFunc(s.Stack, func(f prof.Frame) bool { return driver.InHook(f.Function) })
}

// profileCommand is [Suite.Profile]. Its totals are those of runs with no profile, as
// writing one may take longer than the command does.
func (s *Suite) profileCommand(ctx context.Context, b Benchmark, kind driver.Profile, d time.Duration) (*prof.Profile, Run, error) {
	p, err := s.commandProfiler(ctx, b, &s.command.profiling)
	if err != nil {
		return nil, Run{}, err
	}
	n := p.runsFor(d)
	total := p.usual
	total.N, total.Time, total.CPU = n, total.Time*time.Duration(n), total.CPU*time.Duration(n)
	total.Elapsed, total.Bytes, total.Allocs = total.Time, total.Bytes*uint64(n), total.Allocs*uint64(n)
	sum, err := p.sum(ctx, kind, n)
	return sum, Run{Samples: []driver.Sample{total}, Single: p.usual}, err
}

// recordCommandSnapshots returns the series of several runs as one.
func (s *Suite) recordCommandSnapshots(ctx context.Context, b Benchmark, kind driver.Profile, d time.Duration) (series []byte, _ error) {
	p, err := s.commandProfiler(ctx, b, &s.command.profiling)
	for i := 0; err == nil && i < p.runsFor(d); i++ {
		var more []byte
		more, err = p.record(ctx, kind)
		series = append(series, more...)
	}
	return series, err
}

// breakDownCommand profiles one run, which is one operation.
func (s *Suite) breakDownCommand(ctx context.Context, b Benchmark, kind driver.Profile, exact bool) (Breakdown, error) {
	hook := &s.command.profiling
	if exact {
		hook = &s.command.exact
		if _, err := hook.Files(s.Tree.Workspace().GOROOT()); err != nil {
			return Breakdown{}, errors.Join(ErrNotExact, err)
		}
	}
	p, err := s.commandProfiler(ctx, b, hook)
	if err != nil {
		return Breakdown{}, err
	}
	one, err := p.sum(ctx, kind, 1)
	return Breakdown{
		Terms: []Term{{one, 1}}, Ops: 1, Bytes: float64(p.usual.Bytes), Allocs: float64(p.usual.Allocs),
		ofCommand: true,
	}, err
}
