package inspect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
)

// With fewer CPU samples than this, one of them is over 2% of the whole.
const fewSamples = 50

// A version is the benchmarks of one tree, ready to be profiled.
type version struct {
	*bench.Suite
	explainer *explain.Explainer
	finder    *source.Finder
	kind      Kind
	length    time.Duration
}

func openVersion(ctx context.Context, r Request, tree *workspace.Tree, patterns []string) (*version, error) {
	suite, err := bench.Open(ctx, tree, patterns, r.Bench)
	if err != nil {
		return nil, err
	}
	explainer, err := explain.New(ctx, tree, suite.Packages)
	return &version{suite, explainer, r.newFinder(tree.SourceRoots()), r.Kind, r.Length}, err
}

// profile runs a benchmark in a process of its own, since most kinds of profile
// hold all that a process has done. It adds notes to the subject.
func (v *version) profile(
	ctx context.Context, b bench.Benchmark, subject *Subject,
) (p *prof.Profile, _ side, err error) {
	defer v.Close()
	if note := v.ReleaseNote(); note != "" {
		subject.note(note + ".")
	}
	ops := 0 // for a level, which is not shared among them
	switch v.kind {
	case Allocs:
		p, ops, err = v.allocations(ctx, b, subject)
	case Heap:
		p, err = v.peak(ctx, b, driver.HeapSnapshots, subject)
	case Goroutine:
		p, err = v.peak(ctx, b, driver.Snapshots, subject)
	default:
		p, ops, err = v.run(ctx, b, subject)
	}
	if err != nil {
		return nil, side{}, err
	}
	c := &code{
		finder: func() *source.Finder { return v.finder }, tree: v.Tree, built: map[string]string{},
		binaries: &binaries{given: []string{v.LastBinary()}},
	}
	asTheUsers := func(function, file string) (string, string) {
		user := v.Tree.UserFile(file)
		c.built[user] = file
		if symbol.IsTesting(function) {
			function = strings.Replace(function, ").whet_", ").", 1)
		}
		return function, user
	}
	p = p.Revised(prof.Revision{Types: v.kind.sampleTypes(), DropLabel: driver.UntimedLabel, Rename: asTheUsers})
	whole, shown := p, prof.Revision{Omit: isDriver}
	if v.kind == Allocs || v.kind == Heap {
		shown.TrimLeaf = symbol.IsRuntime // as a heap profile does, but for the driver's
	}
	p = p.Revised(shown)
	if ops > 0 {
		p = p.Per("op", float64(ops))
	}
	s := newSide(p, c)
	s.ops, s.evidence = float64(max(ops, 1)), whole
	return p, s, nil
}

// isDriver knows the files that the driver adds to package testing.
func isDriver(f prof.Frame) bool {
	return symbol.Package(f.Function) == "testing" && strings.HasPrefix(source.Base(f.File), "whet_")
}

func (v *version) workIn(p *prof.Profile) *prof.Profile {
	return p.Where(func(s prof.Sample) bool { return explain.IsTimed(s) && v.explainer.IsWork(v.Tree, s.Stack) })
}

// run takes a CPU, mutex or block profile.
func (v *version) run(ctx context.Context, b bench.Benchmark, subject *Subject) (_ *prof.Profile, ops int, err error) {
	p, run, err := v.Profile(ctx, b, driver.Profile(v.kind), v.length)
	if err != nil {
		return nil, 0, err
	}
	work, sample := v.workIn(p), run.Samples[0]
	if v.kind == CPU {
		if sumOf(work, "samples") < fewSamples {
			subject.note("There are few CPU samples, so shares are rough; raise --seconds, or if it mostly waits, " +
				"try --type block.")
		}
		// The kernel may deliver fewer samples than the profile's period claims.
		each := float64(sample.CPU) / max(sumOf(p.Where(explain.IsTimed), "samples"), 1)
		count, _ := p.TypeIndex("samples")
		cpu, _ := p.TypeIndex("cpu")
		work = work.Revised(prof.Revision{Reweigh: func(values []int64) {
			values[cpu] = int64(math.Round(each * float64(values[count])))
		}})
	}
	return work, sample.N, nil
}

func sumOf(p *prof.Profile, sampleType string) float64 {
	_, all := p.SumThrough(sampleType, func(string) bool { return false })
	return all
}

// allocations counts each one, again with another allocator if tiny ones are hidden.
func (v *version) allocations(ctx context.Context, b bench.Benchmark, subject *Subject) (*prof.Profile, int, error) {
	const noise = 0.01 // allocations an operation, which may be the runtime's own
	breakdown, err := v.ProfileAllocs(ctx, b, false)
	if err != nil {
		return nil, 0, err
	}
	p, err := v.sumOfTerms(breakdown)
	if err != nil || breakdown.Hidden(sumOf(p, "alloc_objects")/float64(breakdown.Ops)) < noise {
		return p, breakdown.Ops, err
	}
	v.Status("counting the tiny allocations of %s (the first time, this rebuilds the standard library)", b)
	exact, err := v.ProfileAllocs(ctx, b, true)
	if errors.Is(err, bench.ErrNotExact) {
		subject.note("This toolchain hides tiny allocations from profiles, so some are missing.")
		return p, breakdown.Ops, nil
	}
	if err != nil {
		return nil, 0, err
	}
	p, err = v.sumOfTerms(exact)
	return p, exact.Ops, err
}

func (v *version) sumOfTerms(breakdown bench.Breakdown) (*prof.Profile, error) {
	var terms []*prof.Profile
	for _, term := range breakdown.Terms {
		terms = append(terms, v.workIn(term.Profile).Scaled(math.Round(term.Factor*float64(breakdown.Ops))))
	}
	sum, err := prof.Merge(terms...)
	if err != nil {
		return nil, err
	}
	// The sizes of what one line allocates can differ between the terms, and must cancel.
	sum = sum.Revised(prof.Revision{Types: Allocs.sampleTypes(), DropLabel: "bytes"})
	return sum.Revised(prof.Revision{Reweigh: func(values []int64) {
		for i := range values {
			values[i] = max(values[i], 0)
		}
	}}), nil
}

// mayBeTimed leaves out what was allocated before the driver could stop the
// recording: by the runtime for itself, and as packages were initialised.
func mayBeTimed(s prof.Sample) bool {
	return slices.ContainsFunc(s.Stack, func(f prof.Frame) bool { return !symbol.IsRuntime(f.Function) }) &&
		!slices.ContainsFunc(s.Stack, func(f prof.Frame) bool { return f.Function == "runtime.main" })
}

// peak returns the fullest of many snapshots, since what a benchmark holds is gone
// when it ends.
func (v *version) peak(
	ctx context.Context, b bench.Benchmark, kind driver.Profile, subject *Subject,
) (*prof.Profile, error) {
	snapshots, err := v.Snapshots(ctx, b, kind, v.length/3)
	if err != nil {
		return nil, err
	}
	if len(snapshots) == 0 && b.Kind() == bench.CommandKind {
		return nil, fmt.Errorf("%s ends too soon for a snapshot; give it more to do", b)
	}
	if len(snapshots) == 0 {
		return nil, fmt.Errorf("%s kept its timer on too briefly for a snapshot; raise --seconds, "+
			"or leave it out with --skip-bench", b)
	}
	subject.note(fmt.Sprintf("This is the fullest of the snapshots that were taken while the %s ran.", b.Kind()))
	var fullest *prof.Profile
	most := -1.0
	for _, snapshot := range snapshots {
		work := v.workIn(snapshot)
		if v.kind == Heap && b.Kind() != bench.CommandKind {
			work = work.Where(mayBeTimed)
		}
		if size := sumOf(work, v.kind.sampleTypes()[0]); size > most {
			fullest, most = work, size
		}
	}
	return fullest, nil
}
