package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	// maxProfiledAllocs bounds a run that records every allocation, at a
	// microsecond or more each.
	maxProfiledAllocs = 50_000
	// Heap snapshots record every allocation too, in one run where a breakdown has three.
	maxSnapshotAllocs = 4 * maxProfiledAllocs
	// blockProfileTime can be short, as that profile records waits as they happen.
	blockProfileTime = 100 * time.Millisecond
)

// ErrNotExact says that this toolchain cannot be made to show tiny allocations.
var ErrNotExact = errors.New("the toolchain's allocator cannot be adapted")

// A Breakdown is a cumulative profile of one operation: the sum of its terms.
type Breakdown struct {
	Terms []Term
	// Ops is the number of operations at which the factors are whole numbers.
	Ops int
	// Bytes and Allocs are the runtime's own counts for an operation in the profiled runs.
	Bytes, Allocs float64
	ofCommand     bool
}

// A command's profile may miss this share of its allocations, and this many, with no tiny
// ones to blame. It may be a sample, and leaves out those of the runtime's start.
const (
	commandAllocShare = 0.02
	commandAllocSlack = 500
)

// Hidden takes the allocations an operation that the profile shows, and returns how many it misses.
func (b Breakdown) Hidden(shown float64) float64 {
	if b.ofCommand && b.Allocs-shown < commandAllocShare*b.Allocs+commandAllocSlack {
		return 0
	}
	return b.Allocs - shown
}

// A Term is a profile, and the factor by which its values count.
type Term struct {
	Profile *prof.Profile
	Factor  float64
}

// Profile profiles about d of a benchmark's timed work, and returns the run that
// it covers. CPU samples with [driver.UntimedLabel] fell outside that work. Other
// kinds hold the profiled runs before it too, unless the suite was closed since.
func (s *Suite) Profile(ctx context.Context, b Benchmark, kind driver.Profile, d time.Duration) (*prof.Profile, Run, error) {
	if s.command != nil {
		return s.profileCommand(ctx, b, kind, d)
	}
	subject, c, err := s.calibrated(ctx, b)
	if err != nil {
		return nil, Run{}, err
	}
	p, sample, err := subject.profile(ctx, kind, max(c.iterationsFor(d), c.full.N))
	return p, Run{Samples: []driver.Sample{sample}, Single: c.single}, err
}

// Snapshots returns goroutine or heap profiles from about d of a benchmark's timed work.
func (s *Suite) Snapshots(ctx context.Context, b Benchmark, kind driver.Profile, d time.Duration) (snapshots []*prof.Profile, err error) {
	data, err := s.recordSnapshots(ctx, b, kind, d)
	for series := json.NewDecoder(bytes.NewReader(data)); err == nil && series.More(); {
		var encoded []byte
		var snapshot *prof.Profile
		if err = series.Decode(&encoded); err == nil {
			snapshot, err = prof.Parse(encoded)
		}
		if err == nil {
			snapshots = append(snapshots, snapshot.Where(isOfTheProgram))
		}
	}
	return snapshots, err
}

func (s *Suite) recordSnapshots(ctx context.Context, b Benchmark, kind driver.Profile, d time.Duration) ([]byte, error) {
	if s.command != nil {
		return s.recordCommandSnapshots(ctx, b, kind, d)
	}
	subject, c, err := s.calibrated(ctx, b)
	if err != nil {
		return nil, err
	}
	n := c.iterationsFor(d)
	if kind == driver.HeapSnapshots {
		n = min(n, max(int(maxSnapshotAllocs/c.allocsPerOp()), 1))
	}
	data, _, err := subject.record(ctx, kind, n)
	return data, err
}

// ProfileBlocking profiles where a benchmark's goroutines wait for each other.
func (s *Suite) ProfileBlocking(ctx context.Context, b Benchmark) (Breakdown, error) {
	if s.command != nil {
		return s.breakDownCommand(ctx, b, driver.BlockProfile, false)
	}
	subject, c, err := s.calibrated(ctx, b)
	if err != nil {
		return Breakdown{}, err
	}
	return subject.profileEach(ctx, driver.BlockProfile, c.iterationsFor(blockProfileTime))
}

// ProfileAllocs records every allocation of a few iterations. Tiny objects that
// share a block count as one, unless exact is set, which rebuilds the standard
// library on first use.
func (s *Suite) ProfileAllocs(ctx context.Context, b Benchmark, exact bool) (Breakdown, error) {
	if s.command != nil {
		return s.breakDownCommand(ctx, b, driver.AllocProfile, exact)
	}
	subject, c, err := s.calibrated(ctx, b)
	if err == nil && exact {
		err = subject.useExact(ctx)
	}
	if err != nil {
		return Breakdown{}, err
	}
	stopsTimerInLoop := c.untimed() > c.full.Time/10
	if stopsTimerInLoop {
		subject.procs = 1 // each other CPU would record an allocation after each stop
	}
	return subject.profileEach(ctx, driver.AllocProfile, roundCount(min(float64(c.full.N), maxProfiledAllocs/c.allocsPerOp())))
}

// allocsPerOp is at least 1.
func (c calibration) allocsPerOp() float64 { return max(float64(c.full.Allocs)/float64(c.full.N), 1) }

// LastBinary returns the path of the binary that started last, which lasts as long
// as the workspace. For a test binary it is "" once the suite is closed.
func (s *Suite) LastBinary() string {
	if len(s.live) == 0 {
		return s.lastCommand
	}
	return s.binaries[s.live[len(s.live)-1].build].Path
}

// roundCount rounds down to a multiple of 2, 4, 6, 12, 60 or 240, so that a loop
// that cycles through a few inputs gives each the same weight.
func roundCount(n float64) int {
	for _, step := range []int{240, 60, 12, 6, 4, 2} {
		if n >= float64(step) {
			return int(n) / step * step
		}
	}
	return 1
}

func (s *Suite) calibrated(ctx context.Context, b Benchmark) (*liveSubject, calibration, error) {
	subject := s.subject(b)
	c, err := subject.calibrate(ctx)
	if err == nil {
		_, err = subject.use(ctx, 0)
	}
	return subject, c, err
}

func (l *liveSubject) useExact(ctx context.Context) (err error) {
	s := l.suite
	if s.exact == "" {
		if s.exact, err = newOverlay(s.Tree, driver.ExactOverlay); err != nil {
			return fmt.Errorf("%w: %w", ErrNotExact, err)
		}
	}
	build := s.buildOf(l.bench.Package, 0)
	build.Overlay, build.Padding = s.exact, ""
	_, err = l.useBuild(ctx, build)
	return err
}

// profileEach subtracts a run of n iterations from one of 2n. That cancels all
// that a run does only at first: set-up with no ResetTimer, refilling a
// sync.Pool, or counting through the small numbers that box for free.
func (l *liveSubject) profileEach(ctx context.Context, kind driver.Profile, n int) (Breakdown, error) {
	each := 1 / float64(n)
	terms := []Term{{Factor: each}, {Factor: -2 * each}, {Factor: each}}
	var samples [3]driver.Sample
	for i, count := range []int{1, n, 2 * n} {
		var err error
		if terms[i].Profile, samples[i], err = l.profile(ctx, kind, count); err != nil {
			return Breakdown{}, err
		}
	}
	added := func(before, after uint64) float64 { return max(float64(after)-float64(before), 0) * each }
	return Breakdown{
		Terms: terms, Ops: n, Bytes: added(samples[1].Bytes, samples[2].Bytes), Allocs: added(samples[1].Allocs, samples[2].Allocs),
	}, nil
}

func (l *liveSubject) profile(ctx context.Context, kind driver.Profile, n int) (*prof.Profile, driver.Sample, error) {
	data, sample, err := l.record(ctx, kind, n)
	if err != nil {
		return nil, sample, err
	}
	p, err := prof.Parse(data)
	return p, sample, err
}

func (l *liveSubject) record(ctx context.Context, kind driver.Profile, n int) ([]byte, driver.Sample, error) {
	file := l.suite.Tree.Workspace().TempFile(string(kind) + ".pprof")
	sample, err := l.run(ctx, driver.Run{N: n, Profile: kind, File: file})
	if err != nil {
		return nil, sample, err
	}
	data, err := os.ReadFile(file)
	return data, sample, err
}
