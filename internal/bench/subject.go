package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/whet/whet/internal/driver"
	"github.com/whet/whet/internal/workspace"
)

// A subject is one version of one benchmark, ready to be sampled. Tests put a
// simulated machine behind it.
type subject interface {
	// link makes a code layout ready to use.
	link(ctx context.Context, layout int) error
	// use makes later calls go to a process of that layout, and reports whether
	// the benchmark had yet to run in it.
	use(ctx context.Context, layout int) (cold bool, err error)
	run(ctx context.Context, run driver.Run) (driver.Sample, error)
	// interleave runs this subject and another of its kind a turn at a time.
	interleave(ctx context.Context, other subject, runs [2]driver.Run, unpaused bool) (driver.Interleaved, error)
	// first returns the benchmark's first run in the process, of one iteration.
	first() driver.Sample
	calibrate(ctx context.Context) (calibration, error)
	pin() (unpin func() error, err error)
	// setUp returns how long a new process takes to reach the benchmark, at most.
	setUp() time.Duration
	// end ends the layout's process, so that its next use starts another.
	end(layout int)
	// release ends the subject's processes.
	release()
}

// A process is a live test binary, and the benchmark that it holds.
type process struct {
	*driver.Process
	build workspace.Build
	held  Benchmark
	first driver.Sample // of the held benchmark
	runs  int           // of that
	// setUp is the longest that it has taken to reach a benchmark, since it entered
	// the top-level benchmark that it is in.
	setUp   time.Duration
	startUp time.Duration // to reach its first benchmark
}

// largeProcess is the memory from which a process does not wait for its layout's
// next turn, unless that is the first layout.
const largeProcess = 256 << 20

// process returns a process of the build. Those of the package's other layouts
// live on, so that their set-up need not run again.
func (s *Suite) process(ctx context.Context, build workspace.Build) (*process, error) {
	pkg := build.Package.ImportPath
	s.closeWhere(func(p *process) bool {
		waits := s.alone[pkg] == nil && p.build == s.layout(pkg, p.build.Layout) && (p.build.Layout == 0 || p.first.Memory < largeProcess)
		return p.build != build && (!waits || build.Overlay != s.overlay)
	})
	if i := slices.IndexFunc(s.live, func(p *process) bool { return p.build == build }); i >= 0 {
		return s.live[i], nil
	}
	if err := s.link(ctx, build); err != nil {
		return nil, err
	}
	args := []string{"-test.run=^$", "-test.bench=" + s.Bench, "-test.skip=" + s.Skip, "-test.benchtime=1x", fmt.Sprint("-test.short=", s.Short)}
	var started *driver.Process
	err := s.Tree.Use(func(disk workspace.OnDisk) (err error) { // so that it finds this version's test data
		cmd := disk.Command(ctx, build.Package.Dir, s.binaries[build].Path, append(args, s.Args...)...)
		cmd.Env = append(cmd.Env, s.Env...)
		started, err = driver.Start(cmd, s.Timeout)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("start the benchmarks of %s: %w", build.Package.ImportPath, err)
	}
	p := &process{Process: started, build: build}
	s.live = append(s.live, p)
	return p, nil
}

// A liveSubject is a subject in real processes.
type liveSubject struct {
	suite   *Suite
	bench   Benchmark
	current *process
	procs   int // of runs that don't say

	isSpotCheck bool
}

func (s *Suite) subject(b Benchmark) *liveSubject {
	return &liveSubject{suite: s, bench: b, procs: b.Procs}
}

func (l *liveSubject) link(ctx context.Context, layout int) error {
	builds := []workspace.Build{l.suite.layout(l.bench.Package, layout)}
	// What needs a third layout will need the rest, and they link in parallel.
	for next := layout + 1; layout > 1 && next < layouts; next++ {
		builds = append(builds, l.suite.layout(l.bench.Package, next))
	}
	return l.suite.link(ctx, builds...)
}

func (l *liveSubject) use(ctx context.Context, layout int) (cold bool, err error) {
	return l.useBuild(ctx, l.suite.layout(l.bench.Package, layout))
}

func (l *liveSubject) useBuild(ctx context.Context, build workspace.Build) (cold bool, err error) {
	p, err := l.suite.process(ctx, build)
	if err != nil {
		return false, err
	}
	if l.current = p; p.held == l.bench {
		return false, nil
	}
	if p.held.TopLevel() != l.bench.TopLevel() {
		p.setUp = p.startUp
	}
	p.held, p.runs = Benchmark{}, 0
	start := time.Now()
	if p.first, err = p.Seek(ctx, l.bench.Name, l.suite.orders[l.bench.Package].before(l.bench)); err != nil {
		return false, l.blame(err)
	}
	took := time.Since(start) - p.first.Time
	p.held, p.setUp, p.startUp = l.bench, max(p.setUp, took), cmp.Or(p.startUp, took-p.first.Elapsed+p.first.Time)
	return true, nil
}

// TopLevel returns the name of the benchmark's function.
func (b Benchmark) TopLevel() string { return driver.Function(b.Name) }

func (l *liveSubject) run(ctx context.Context, run driver.Run) (driver.Sample, error) {
	if run.Procs == 0 {
		run.Procs = l.procs
	}
	l.current.runs++
	sample, err := l.current.Run(ctx, run)
	return sample, l.blame(err)
}

func (l *liveSubject) interleave(ctx context.Context, other subject, runs [2]driver.Run, unpaused bool) (driver.Interleaved, error) {
	both := [2]*liveSubject{l, other.(*liveSubject)}
	for i, s := range both {
		s.current.runs++
		runs[i].Procs = s.procs
	}
	result, err := driver.Interleave(ctx, [2]*driver.Process{both[0].current.Process, both[1].current.Process}, runs, unpaused)
	if err != nil {
		both[1-result.Failed].release() // it is in the middle of a run
	}
	return result, both[result.Failed].blame(err)
}

func (l *liveSubject) first() driver.Sample { return l.current.first }

func (l *liveSubject) calibrate(ctx context.Context) (c calibration, err error) {
	c, ok := l.suite.calibrations[l.bench]
	if ok {
		return c, nil
	}
	if _, err := l.use(ctx, 0); err != nil {
		return c, err
	}
	opts := l.suite.Options
	opts.isSpotCheck = l.isSpotCheck
	if c, err = calibrate(ctx, l, l.current.first, opts); err == nil && !l.isSpotCheck {
		l.suite.calibrations[l.bench] = c
	}
	return c, err
}

func (l *liveSubject) pin() (func() error, error) { return l.current.Pin() }

func (l *liveSubject) setUp() time.Duration { return l.current.setUp }

func (l *liveSubject) end(layout int) {
	l.suite.closeWhere(func(p *process) bool { return p.build.Layout == layout })
}

func (l *liveSubject) release() { l.suite.Close() }

func (l *liveSubject) blame(err error) error {
	if errors.Is(err, driver.ErrMissing) {
		err = &driver.Failure{Benchmark: l.bench.Name, What: "skipped itself, or did not come under that name again"}
	}
	err = l.suite.blame(l.bench.Package, err)
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.bench, failure.runs = l.bench, l.current.runs
	}
	return err
}
