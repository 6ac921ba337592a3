// Package explain says which of the user's lines cost what, and why.
//
// Profiles are first summed into a [Tally], which charges each sample to the
// innermost line that is the user's. [Explainer.Describe] then puts words to
// the lines, from what ran beneath them, the compiler's notes and the rules.
package explain

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/profile/prof"
)

// A Cost is for one operation of a benchmark, or for the whole of a profile.
type Cost struct {
	Ns     float64 `json:"ns_per_op"`
	Bytes  float64 `json:"bytes_per_op"`
	Allocs float64 `json:"allocs_per_op"`
	// Wait is the nanoseconds that goroutines spent blocked, summed over them.
	Wait float64 `json:"wait_ns_per_op,omitempty"`
}

// Add adds a multiple of d.
func (c *Cost) Add(d Cost, factor float64) {
	c.Ns += d.Ns * factor
	c.Bytes += d.Bytes * factor
	c.Allocs += d.Allocs * factor
	c.Wait += d.Wait * factor
}

// allocPrecision is the least count that is not the runtime's own noise.
const allocPrecision = 0.01

// settled drops the rounding error and noise that subtraction leaves.
func (c Cost) settled() Cost {
	round := func(v float64) float64 { return max(math.Round(v/allocPrecision)/(1/allocPrecision), 0) }
	c = Cost{max(math.Round(c.Ns*1e4)/1e4, 0), round(c.Bytes), round(c.Allocs), round(c.Wait)}
	if c.Allocs == 0 && c.Bytes < 1 {
		c.Bytes = 0
	}
	return c
}

// In returns the cost in one of a benchmark's standard units.
func (c Cost) In(name string) float64 {
	switch name {
	case unit.Bytes:
		return c.Bytes
	case unit.Allocs:
		return c.Allocs
	}
	return c.Ns
}

// Share returns the largest share that c has of a total, in any unit.
func (c Cost) Share(total Cost) (share float64) {
	for _, pair := range [][2]float64{{c.Ns, total.Ns}, {c.Bytes, total.Bytes}, {c.Allocs, total.Allocs}, {c.Wait, total.Wait}} {
		if pair[1] > 0 {
			share = max(share, pair[0]/pair[1])
		}
	}
	return share
}

// A Report explains benchmarks, or else profiles.
type Report struct {
	Benchmarks []Benchmark `json:"benchmarks"`
}

// SortBy ranks each benchmark's lines by a unit, the costliest first.
func (r *Report) SortBy(name string) {
	for _, b := range r.Benchmarks {
		slices.SortStableFunc(b.Lines, func(x, y Line) int { return cmp.Compare(y.In(name), x.In(name)) })
	}
}

// A Benchmark is explained by its lines. For a profile, Name is its source.
type Benchmark struct {
	bench.Benchmark
	Cost
	Profile bool `json:"profile,omitempty"` // costs are the profile's totals
	// Unattributed is the part of Cost that no line has: the harness, the
	// runtime's own work, and allocations that the profile hides.
	Unattributed Cost       `json:"unattributed"`
	Samples      int        `json:"samples"`      // that the lines' times rest on
	Collector    *Collector `json:"gc,omitempty"` // nil with too few CPU samples
	Parallel     bool       `json:"parallel,omitempty"`
	// LockWait is the part of Wait that was spent on mutexes.
	LockWait float64  `json:"lock_wait_ns_per_op,omitempty"`
	Lines    []Line   `json:"lines"`            // the costliest first
	Advice   []Advice `json:"advice,omitempty"` // the costliest first
	Notes    []string `json:"notes,omitempty"`
}

// A Collector is the garbage collector's share of CPU time, and what it means.
type Collector struct {
	Share   float64 `json:"share"`
	Meaning string  `json:"meaning"`
}

// A Place is a line of the user's source.
type Place struct {
	File     string `json:"file"` // relative to its module's root, with slashes
	Module   string `json:"module,omitempty"`
	Line     int    `json:"line"`
	Function string `json:"function"`
	Path     string `json:"-"` // as typed from the working directory
}

// A Line is a place with its cost, which includes the libraries that it calls.
type Line struct {
	Place
	Cost
	Source string `json:"source"`
	Cause  string `json:"cause"`
	Advice string `json:"advice"`
	Rule   string `json:"rule,omitempty"` // one that fix can try here
	// AdviceKind is that of the benchmark's advice that is about most of this cost.
	AdviceKind advice.Kind `json:"advice_kind,omitempty"`
	// Callers are the lines that this one was inlined into, the costliest first.
	Callers []Caller `json:"callers,omitempty"`
}

// A Caller is a place that pays for part of an inlined line.
type Caller struct {
	Place
	Cost
}

// Benchmarks profiles and explains the selected benchmarks, each apart from the
// others, with a CPU profile of about the given length.
func Benchmarks(ctx context.Context, ws *workspace.Workspace, patterns []string, opts bench.Options, length time.Duration) (*Report, error) {
	suite, err := bench.Open(ctx, ws.Head, patterns, opts)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	e, err := New(ctx, ws.Head, suite.Packages)
	if err != nil {
		return nil, err
	}
	tallies := make([]*Tally, len(suite.Benchmarks))
	for i, b := range suite.Benchmarks {
		opts.Status("profiling %s (%d of %d)", b, i+1, len(tallies))
		if tallies[i], err = e.profileAll(ctx, suite, b, length); err != nil {
			return nil, err
		}
	}
	for _, t := range tallies {
		if t.hiddenAllocs >= allocPrecision {
			opts.Status("counting the tiny allocations of %s (the first time, this rebuilds the standard library)", t.name)
			if err := t.recountAllocs(ctx, suite); err != nil {
				return nil, err
			}
		}
	}
	suite.Close()
	opts.Status("reading the compiler's notes")
	described, err := e.Describe(ctx, tallies)
	if note := suite.ReleaseNote(); note != "" && len(described) > 0 {
		described[0].Notes = append(described[0].Notes, note+".") // a report has no notes of its own
	}
	return &Report{described}, err
}

func (e *Explainer) profileAll(ctx context.Context, suite *bench.Suite, b bench.Benchmark, length time.Duration) (*Tally, error) {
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
		t.hiddenAllocs = breakdown.Allocs - t.addBreakdown(breakdown, Cost{Bytes: 1, Allocs: 1}).Allocs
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

// ProfileTime tallies a benchmark's time, and only its totals of memory.
func (e *Explainer) ProfileTime(ctx context.Context, suite *bench.Suite, b bench.Benchmark, length time.Duration) (*Tally, error) {
	profile, run, err := suite.Profile(ctx, b, driver.CPUProfile, length)
	if err != nil {
		return nil, err
	}
	sample := run.Samples[0]
	t := newTally(e.sourceOf(suite.Tree), b)
	t.total = Cost{Ns: run.Typical(unit.Time), Bytes: run.Typical(unit.Bytes), Allocs: run.Typical(unit.Allocs)}
	busy := t.addBenchmarkCPU(profile, float64(sample.CPU)/float64(sample.N))
	t.parallel = sample.Parallel || busy > 1.5*t.total.Ns
	var snapshots []*prof.Profile
	if busy < 0.75*t.total.Ns {
		if snapshots, err = suite.Snapshots(ctx, b, driver.Snapshots, length/3); err != nil {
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
