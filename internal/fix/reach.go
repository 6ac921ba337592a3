package fix

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/workspace"
)

const (
	// A function that runs neither in a trace nor in a profile is too rare to matter.
	shortestTrace = 3 * time.Millisecond
	longestTrace  = 30 * time.Millisecond
	allTraces     = 3 * time.Second
	// Past this many benchmarks, a process for each would take too long.
	mostTracedApart = 100
	// A trace that takes this much longer than a few operations is given up.
	tracePatience = 3 * time.Second
)

// A reach says which code each benchmark runs, hot or not, by test coverage of
// the original. Edits keep behaviour, so it holds for every version. Whatever
// could not be traced counts as run.
type reach struct {
	traced []*workspace.Package
	ran    map[bench.Benchmark]map[string][]int // the lines of each file
}

// trace finds the reach of each benchmark into the packages that any profile
// shows. It does so once.
func (s *search) trace(ctx context.Context) error {
	if s.reach.ran != nil {
		return nil
	}
	s.use()
	s.reach.ran = map[bench.Benchmark]map[string][]int{}
	for _, file := range s.profiledFiles() {
		if pkg := s.explainer.PackageOf(file); len(pkg.GoFiles) > 0 && !slices.Contains(s.reach.traced, pkg) {
			s.reach.traced = append(s.reach.traced, pkg)
		}
	}
	// A lone benchmark that has hot sites reaches them.
	if len(s.benchmarks) == 1 && len(s.production) == 0 {
		return nil
	}
	tracers := map[string]*workspace.Tracer{}
	groups := traceGroups(s.benchmarks)
	for i, group := range groups {
		s.opts.Status("finding what %s runs (%d of %d)", group.Benchmark, i+1, len(groups))
		if _, built := tracers[group.Package]; !built {
			tracers[group.Package] = nil
			if tracer, err := s.original.tree.NewTracer(ctx, s.original.suite.Package(group.Package), s.reach.traced); err == nil {
				tracers[group.Package] = tracer
			}
		}
		if tracer := tracers[group.Package]; tracer != nil {
			s.traceGroup(ctx, tracer, group)
		}
	}
	return ctx.Err()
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
			i, groups = len(groups), append(groups, traceGroup{Benchmark: name})
		}
		groups[i].members = append(groups[i].members, b)
	}
	return groups
}

func (s *search) traceGroup(ctx context.Context, tracer *workspace.Tracer, group traceGroup) {
	length := max(shortestTrace, min(longestTrace, allTraces/time.Duration(len(s.benchmarks))))
	patience := tracePatience
	for _, b := range group.members {
		if patience += 3 * length; s.profiles[b].tally != nil {
			patience += 3 * time.Duration(s.profiles[b].tally.Total().Ns)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	flags := []string{fmt.Sprint("-test.benchtime=", length), fmt.Sprint("-test.short=", s.opts.Short), "-test.skip=" + s.opts.Skip}
	if group.Procs > 0 {
		flags = append(flags, fmt.Sprint("-test.cpu=", group.Procs))
	}
	if ran, err := tracer.Benchmark(ctx, group.Name, append(flags, s.opts.Args...)); err == nil {
		for _, b := range group.members {
			s.reach.ran[b] = ran
		}
	}
}

// runs reports whether a benchmark runs any of a function. A rewrite may add
// cost anywhere in it, even where its site is passed by.
func (s *search) runs(b bench.Benchmark, f function) bool {
	ran, traced := s.reach.ran[b]
	if !traced || !slices.Contains(s.reach.traced, s.explainer.PackageOf(f.file)) {
		return true
	}
	lines := s.linesOf(f, s.original.tree)
	if slices.ContainsFunc(ran[f.file], func(line int) bool { return slices.Contains(lines, line) }) {
		return true
	}
	_, share := s.functionHeat(s.firstProfiles[b], f)
	return share > 0
}

// reached returns those of a version's edits that a benchmark runs. Two versions
// that agree on them are the same to it.
func (s *search) reached(v *version, b bench.Benchmark) []edit {
	return slices.DeleteFunc(slices.Clone(v.edits), func(e edit) bool { return !s.runs(b, e.site.function) })
}

// reaching returns the benchmarks that run a function.
func (s *search) reaching(f function) []bench.Benchmark {
	return slices.DeleteFunc(slices.Clone(s.benchmarks), func(b bench.Benchmark) bool { return !s.runs(b, f) })
}
