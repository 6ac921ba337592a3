package judge

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
)

// profileTime is enough to tell the hottest line, though not the order of the rest.
const profileTime = 500 * time.Millisecond

// findNextHotLine profiles one workload in the head: the slowest of those that the change reaches.
func (j *judging) findNextHotLine(ctx context.Context) error {
	if j.Hasty {
		return nil
	}
	opts, patterns := j.Bench, j.Patterns
	if b, ok := j.slowest(); ok && b.Kind() != bench.CommandKind {
		if patterns = []string{b.Package}; b.Kind() == bench.TestKind {
			opts.Tests = gotest.Exactly(b.Name)
		} else {
			opts.Bench = gotest.Exactly(b.Name)
		}
	}
	explained, err := explain.Benchmarks(ctx, j.head, patterns, opts, profileTime)
	if err != nil {
		return ctx.Err() // the reasons say why the head does not run
	}
	if explained.SortBy(unit.Time); len(explained.Ranking) > 0 {
		j.report.Next = &explained.Ranking[0]
	}
	return nil
}

func (j *judging) slowest() (b bench.Benchmark, ok bool) {
	candidates := subset.Where(j.outcomes, func(o bench.Outcome) bool { return o.Time.Method != bench.Unaffected })
	if len(candidates) == 0 {
		candidates = j.outcomes
	}
	if len(candidates) == 0 {
		return b, false
	}
	return slices.MaxFunc(candidates, func(x, y bench.Outcome) int { return cmp.Compare(x.Time.Head, y.Time.Head) }).Time.Benchmark, true
}
