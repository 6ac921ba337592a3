package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

// traceOnce finds what each benchmark runs, hot or not, of the packages that have been
// seen in a profile so far. Edits keep behaviour, so the answer holds for every version.
func (p *profiler) traceOnce(ctx context.Context) (err error) {
	if p.coverage == nil {
		p.coverage, err = p.project.trace(ctx, p.profiledFiles(), p.latest)
	}
	return err
}

// testOf returns nil for a workload that is no test.
func (p *profiler) testOf(b bench.Benchmark) *test {
	if i := slices.IndexFunc(p.tests, func(t *test) bool { return t.Benchmark == b }); i >= 0 {
		return p.tests[i]
	}
	return nil
}

// isTraced holds for every test, whose coverage is known from the start.
func (p *profiler) isTraced(b bench.Benchmark) bool {
	if p.testOf(b) != nil {
		return true
	}
	if p.coverage == nil {
		return false
	}
	_, traced := p.coverage.ran[b]
	return traced
}

// runs reports whether a benchmark may run any of a function. A rewrite can add cost
// anywhere in it, even where its site is passed by. What was not traced counts as run.
func (p *profiler) runs(b bench.Benchmark, f function) bool {
	if !p.isTraced(b) || p.mayCover(b, f) {
		return true
	}
	// A profile runs for longer than a trace, and may have caught a rare call.
	_, share := p.functionCost(p.first[b], f)
	return share > 0
}

func (p *profiler) runsAny(b bench.Benchmark, functions []function) bool {
	return slices.ContainsFunc(functions, func(f function) bool { return p.runs(b, f) })
}

// mayCover takes a workload that is traced.
func (p *profiler) mayCover(b bench.Benchmark, f function) bool {
	lines := p.project.linesOf(p.original, f)
	if t := p.testOf(b); t != nil {
		return t.count(f.file, lines) > 0
	}
	isOfFunction := func(line int) bool { return slices.Contains(lines, line) }
	return !p.coverage.instrumented[f.file] || slices.ContainsFunc(p.coverage.ran[b][f.file], isOfFunction)
}

// editsRunBy returns those of a version's edits that a benchmark runs. Two versions
// that agree on them are the same to it.
func (p *profiler) editsRunBy(b bench.Benchmark, v *version) []edit {
	return subset.Where(v.edits, func(e edit) bool { return p.runsAny(b, v.functionsOf(e)) })
}

// benchmarksRunning returns those that run a function.
func (p *profiler) benchmarksRunning(f function) []bench.Benchmark {
	return subset.Where(p.benchmarks, func(b bench.Benchmark) bool { return p.runs(b, f) })
}
