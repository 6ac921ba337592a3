package fix

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// The benchmarks divide allTraces among them, within these bounds. Runs can be this
	// brief because a function that shows neither here nor in a profile is too rare to matter.
	shortestTrace = 3 * time.Millisecond
	longestTrace  = 30 * time.Millisecond
	allTraces     = 3 * time.Second
	// Past this many benchmarks, a process for each would take too long.
	mostTracedApart = 100

	// A trace is given up after traceTimeout, plus traceSlack times what its benchmarks
	// should take. Giving up is safe, since they then count as running everything.
	traceTimeout = 3 * time.Second
	traceSlack   = 3
)

// trace runs each benchmark briefly under test coverage. It passes over tests, whose
// coverage is known, and commands, which count as running everything.
func (p *scratchProject) trace(ctx context.Context, files []string, profiles map[bench.Benchmark]*profile) (*coverage, error) {
	p.stopAll()
	covered := &coverage{instrumented: map[string]bool{}, ran: map[bench.Benchmark]map[string][]int{}}
	benchmarks := subset.Where(p.benchmarks, func(b bench.Benchmark) bool { return b.Kind() == bench.BenchmarkKind })
	choseEverySite := len(p.benchmarks) == 1 && len(p.production) == 0 // and so runs them all
	if len(benchmarks) == 0 || choseEverySite {
		return covered, nil
	}
	pkgs := p.packagesToTrace(files)
	for _, pkg := range pkgs {
		for _, file := range pkg.Files() {
			covered.instrumented[file] = true
		}
	}
	tracer := p.newTracer(pkgs)
	groups := traceGroups(benchmarks)
	for i, group := range groups {
		p.status("finding what %s runs (%d of %d)", group.Benchmark, i+1, len(groups))
		if ran, err := p.traceGroup(ctx, tracer, group, profiles); err == nil {
			for _, b := range group.members {
				covered.ran[b] = ran
			}
		}
	}
	return covered, ctx.Err()
}

// packagesToTrace returns those that hold the files, unless they have only tests.
func (p *scratchProject) packagesToTrace(files []string) []*workspace.Package {
	return subset.Where(p.explainer.PackagesOf(files), func(pkg *workspace.Package) bool { return len(pkg.GoFiles) > 0 })
}

// newTracer returns a tester whose binaries record what they run of some packages.
func (p *scratchProject) newTracer(traced []*workspace.Package) *gotest.Tester {
	opts := gotest.Options{Short: p.opts.Short, Patience: p.opts.Timeout, Args: p.opts.Args}
	opts.Cover = map[string][]*workspace.Package{}
	for _, b := range p.benchmarks {
		opts.Cover[b.Package] = traced
	}
	return gotest.NewTester(p.original.tree, opts)
}

// A traceGroup is benchmarks that are traced in one run, under their parent's
// name. Each counts as running what any does.
type traceGroup struct {
	bench.Benchmark
	members []bench.Benchmark
}

func traceGroups(benchmarks []bench.Benchmark) (groups []traceGroup) {
	for _, b := range benchmarks {
		name := b
		if len(benchmarks) > mostTracedApart {
			name.Name = b.TopLevel()
		}
		i := slices.IndexFunc(groups, func(g traceGroup) bool { return g.Benchmark == name })
		if i < 0 {
			i = len(groups)
			groups = append(groups, traceGroup{Benchmark: name})
		}
		groups[i].members = append(groups[i].members, b)
	}
	return groups
}

// traceGroup returns, by file, the first line of each block that a group runs.
func (p *scratchProject) traceGroup(
	ctx context.Context, tracer *gotest.Tester, group traceGroup, profiles map[bench.Benchmark]*profile,
) (map[string][]int, error) {
	length := max(shortestTrace, min(longestTrace, allTraces/time.Duration(len(p.benchmarks))))
	var expected time.Duration
	for _, b := range group.members {
		expected += length
		if profiles[b] != nil {
			expected += time.Duration(profiles[b].tally.Total().Ns) // one operation may outlast the length
		}
	}
	opts := gotest.BriefOptions{Skip: p.opts.Skip, Budget: traceTimeout + traceSlack*expected}
	if group.Procs > 0 {
		opts.CPUs = []int{group.Procs}
	}
	return tracer.Trace(ctx, p.original.suite.Package(group.Package), group.Name, length, opts)
}
