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
	// A line that does not run in this long, nor in any profile, is too rare to matter.
	traceLength = 30 * time.Millisecond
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
	for i, b := range s.benchmarks {
		s.opts.Status("finding what %s runs (%d of %d)", b, i+1, len(s.benchmarks))
		if _, built := tracers[b.Package]; !built {
			tracers[b.Package] = nil
			if tracer, err := s.original.tree.NewTracer(ctx, s.original.suite.Package(b.Package), s.reach.traced); err == nil {
				tracers[b.Package] = tracer
			}
		}
		if tracer := tracers[b.Package]; tracer != nil {
			s.traceBenchmark(ctx, tracer, b)
		}
	}
	return ctx.Err()
}

func (s *search) traceBenchmark(ctx context.Context, tracer *workspace.Tracer, b bench.Benchmark) {
	patience := tracePatience
	if p, ok := s.profiles[b]; ok {
		patience += 3 * time.Duration(p.tally.Total().Ns)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	flags := []string{fmt.Sprint("-test.benchtime=", traceLength), fmt.Sprint("-test.short=", s.opts.Short)}
	if b.Procs > 0 {
		flags = append(flags, fmt.Sprint("-test.cpu=", b.Procs))
	}
	if ran, err := tracer.Benchmark(ctx, b.Name, append(flags, s.opts.Args...)); err == nil {
		s.reach.ran[b] = ran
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
