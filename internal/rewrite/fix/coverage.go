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

func (p *profiler) isTraced(b bench.Benchmark) bool {
	if p.coverage == nil {
		return false
	}
	_, traced := p.coverage.ran[b]
	return traced
}

// runs reports whether a benchmark may run any of a function. A rewrite can add cost
// anywhere in it, even where its site is passed by. What was not traced counts as run.
func (p *profiler) runs(b bench.Benchmark, f function) bool {
	if !p.isTraced(b) || !p.coverage.instrumented[f.file] {
		return true
	}
	lines := p.project.linesOf(p.original, f)
	if slices.ContainsFunc(p.coverage.ran[b][f.file], func(line int) bool { return slices.Contains(lines, line) }) {
		return true
	}
	// A profile runs for longer than a trace, and may have caught a rare call.
	_, share := p.functionCost(p.first[b], f)
	return share > 0
}

// editsRunBy returns those of a version's edits that a benchmark runs. Two versions
// that agree on them are the same to it.
func (p *profiler) editsRunBy(b bench.Benchmark, v *version) []edit {
	return subset.Where(v.edits, func(e edit) bool { return p.runs(b, e.site.function) })
}

// benchmarksRunning returns those that run a function.
func (p *profiler) benchmarksRunning(f function) []bench.Benchmark {
	return subset.Where(p.benchmarks, func(b bench.Benchmark) bool { return p.runs(b, f) })
}

// benchmarksAffectedBy returns those that run any of a version's edits.
func (p *profiler) benchmarksAffectedBy(v *version) []bench.Benchmark {
	return subset.Where(p.benchmarks, func(b bench.Benchmark) bool { return len(p.editsRunBy(b, v)) > 0 })
}
