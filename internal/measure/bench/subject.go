package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A subject is one version of one benchmark, ready to be sampled. Tests put a
// simulated machine behind it.
type subject interface {
	// link builds the binary of a function alignment.
	link(ctx context.Context, alignment int) error
	// use makes later calls go to a process of that alignment, and reports whether
	// the benchmark had yet to run in it.
	use(ctx context.Context, alignment int) (cold bool, err error)
	run(ctx context.Context, run driver.Run) (driver.Sample, error)
	// interleave runs this subject and another of its kind a turn at a time.
	interleave(ctx context.Context, other subject, runs [2]driver.Run, unpaused bool) (driver.Interleaved, error)
	// first returns the benchmark's first run in the process, of one iteration.
	first() driver.Sample
	calibrate(ctx context.Context) (calibration, error)
	pin() (unpin func() error, err error)
	// timeToReach returns how long a new process takes to reach the benchmark, at most.
	timeToReach() time.Duration
	// end ends the alignment's process, so that its next use starts another.
	end(alignment int)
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
	// timeToReach is the longest that it has taken to reach a benchmark, since it entered
	// the top-level benchmark that it is in.
	timeToReach time.Duration
	startUp     time.Duration // to reach its first benchmark
}

// largeProcess is the memory from which a process does not wait for its alignment's
// next turn, unless that is the first alignment.
const largeProcess = 256 << 20

// process returns a process of the build. Those of the package's other alignments
// live on, so that their set-up need not run again.
func (s *Suite) process(ctx context.Context, build workspace.Build) (*process, error) {
	pkg := build.Package.ImportPath
	s.closeWhere(func(p *process) bool {
		if p.build == build {
			return false
		}
		isCurrent := p.build == s.buildOf(pkg, p.build.Alignment)
		isWorthItsMemory := p.build.Alignment == 0 || p.first.Memory < largeProcess
		mayWait := s.alone[pkg] == nil && isCurrent && isWorthItsMemory && build.Overlay == s.overlay
		return !mayWait
	})
	if i := slices.IndexFunc(s.live, func(p *process) bool { return p.build == build }); i >= 0 {
		return s.live[i], nil
	}
	if err := s.link(ctx, build); err != nil {
		return nil, err
	}
	launch := s.launch(build.Package)
	launch.Binary = s.binaries[build].Path
	if s.Resources {
		launch.Env = append(launch.Env, driver.PeakEnv)
	}
	var started *driver.Process
	err := s.Tree.Use(func(disk workspace.OnDisk) (err error) {
		started, err = launch.Drive(ctx, disk)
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

// sampled returns the subject of a workload of any kind.
func (s *Suite) sampled(b Benchmark) subject {
	if s.command != nil {
		return s.commandSubject(b)
	}
	return s.subject(b)
}

func (l *liveSubject) link(ctx context.Context, alignment int) error {
	return l.suite.linkAlignment(ctx, l.bench.Package, alignment)
}

func (l *liveSubject) use(ctx context.Context, alignment int) (cold bool, err error) {
	return l.useBuild(ctx, l.suite.buildOf(l.bench.Package, alignment))
}

func (l *liveSubject) useBuild(ctx context.Context, build workspace.Build) (cold bool, err error) {
	// A test may leave behind what another trips over, and has qualified only in a process of its own.
	l.suite.closeWhere(func(p *process) bool { return p.held.Kind() == TestKind && p.held.Name != l.bench.Name })
	p, err := l.suite.process(ctx, build)
	if err != nil {
		return false, err
	}
	l.current = p
	if p.held == l.bench {
		return false, nil
	}
	if p.held.TopLevel() != l.bench.TopLevel() {
		p.timeToReach = p.startUp
	}
	p.held, p.runs = Benchmark{}, 0
	start := time.Now()
	if p.first, err = p.Seek(ctx, l.bench.Name, l.suite.orders[l.bench.Package].before(l.bench)); err != nil {
		return false, l.blame(err)
	}
	took := time.Since(start) - p.first.Time
	p.held = l.bench
	p.timeToReach = max(p.timeToReach, took)
	p.startUp = cmp.Or(p.startUp, took-p.first.Elapsed+p.first.Time)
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

func (l *liveSubject) timeToReach() time.Duration { return l.current.timeToReach }

func (l *liveSubject) end(alignment int) {
	l.suite.closeWhere(func(p *process) bool { return p.build.Alignment == alignment })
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
