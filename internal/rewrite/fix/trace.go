package fix

import (
	"context"
	"fmt"
	"slices"
	"time"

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

// trace runs each benchmark briefly under test coverage.
func (p *scratchProject) trace(ctx context.Context, files []string, profiles map[bench.Benchmark]*profile) (*coverage, error) {
	p.stopAll()
	covered := &coverage{instrumented: map[string]bool{}, ran: map[bench.Benchmark]map[string][]int{}}
	// Where a lone benchmark has chosen the sites, it runs them all.
	if len(p.benchmarks) == 1 && len(p.production) == 0 {
		return covered, nil
	}
	pkgs := p.packagesToTrace(files)
	for _, pkg := range pkgs {
		for _, file := range pkg.Files() {
			covered.instrumented[file] = true
		}
	}
	tracers := map[string]*workspace.Tracer{} // nil for a package that does not build with coverage
	groups := traceGroups(p.benchmarks)
	for i, group := range groups {
		p.status("finding what %s runs (%d of %d)", group.Benchmark, i+1, len(groups))
		if _, tried := tracers[group.Package]; !tried {
			tracers[group.Package] = p.newTracer(ctx, group.Package, pkgs)
		}
		tracer := tracers[group.Package]
		if tracer == nil {
			continue
		}
		if ran, err := p.traceGroup(ctx, tracer, group, profiles); err == nil {
			for _, b := range group.members {
				covered.ran[b] = ran
			}
		}
	}
	return covered, ctx.Err()
}

// packagesToTrace returns those that hold the files, unless they have only tests.
func (p *scratchProject) packagesToTrace(files []string) (pkgs []*workspace.Package) {
	for _, file := range files {
		pkg := p.explainer.PackageOf(file)
		if len(pkg.GoFiles) > 0 && !slices.Contains(pkgs, pkg) {
			pkgs = append(pkgs, pkg)
		}
	}
	return pkgs
}

// newTracer returns nil if the build fails.
func (p *scratchProject) newTracer(ctx context.Context, importPath string, traced []*workspace.Package) *workspace.Tracer {
	tracer, err := p.original.tree.NewTracer(ctx, p.original.suite.Package(importPath), traced)
	if err != nil {
		return nil
	}
	return tracer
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
	ctx context.Context, tracer *workspace.Tracer, group traceGroup, profiles map[bench.Benchmark]*profile,
) (map[string][]int, error) {
	length := max(shortestTrace, min(longestTrace, allTraces/time.Duration(len(p.benchmarks))))
	var expected time.Duration
	for _, b := range group.members {
		expected += length
		if profiles[b] != nil {
			expected += time.Duration(profiles[b].tally.Total().Ns) // one operation may outlast the length
		}
	}
	ctx, cancel := context.WithTimeout(ctx, traceTimeout+traceSlack*expected)
	defer cancel()
	flags := []string{
		fmt.Sprint("-test.benchtime=", length), fmt.Sprint("-test.short=", p.opts.Short), "-test.skip=" + p.opts.Skip,
	}
	if group.Procs > 0 {
		flags = append(flags, fmt.Sprint("-test.cpu=", group.Procs))
	}
	return tracer.Benchmark(ctx, group.Name, append(flags, p.opts.Args...))
}
