package judge

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/harness"
)

// readHarness reads what the change does to the tests, the benchmarks and their surroundings.
// It comes before any of them has run, and so before one has written a file.
func (j *judging) readHarness(ctx context.Context) (err error) {
	j.Bench.Status("reading the change")
	_, _ = j.base.TakeHeadsNames() // the measurement does so too, and reports an error
	if j.change, err = harness.Read(ctx, j.base, j.head); err != nil {
		return err
	}
	j.weighHarness(j.change.Findings(j.Bench.Exec != ""))
	return nil
}

// weighWorkloads says which version of the workloads was measured, and doubts a gain on a new
// one that may treat the sides differently.
func (j *judging) weighWorkloads(context.Context) error {
	var gains, reached []bench.Benchmark
	for _, o := range j.gains {
		gains = append(gains, o.Time.Benchmark)
	}
	for _, o := range j.outcomes {
		if o.Time.Method != bench.Unaffected {
			reached = append(reached, o.Time.Benchmark)
		}
	}
	j.weighHarness(j.change.Measured(j.edits, gains, reached))
	j.doubtIdleGains(gains)
	return nil
}

// doubtIdleGains objects if all that gains is benchmarks whose work the compiler can now drop.
func (j *judging) doubtIdleGains(gains []bench.Benchmark) {
	idle := subset.Where(j.report.Notes, func(n bench.Note) bool { return n.IsIdle && slices.Contains(gains, n.Benchmark) })
	if len(idle) > 0 && len(idle) == len(gains) {
		j.doubt(Workload, idle[0].String()+".", "Add a benchmark that keeps its work: "+idle[0].Fix+".")
	}
}

// keepTests looks for tests that are lost, weakened, or broken in the base's version.
func (j *judging) keepTests(ctx context.Context) error {
	found, err := j.change.KeepTests(ctx, j.report.Check.Runs, j.Check.Tests, j.Bench.Status)
	j.weighHarness(found)
	return err
}

func (j *judging) weighHarness(found []harness.Finding) {
	for _, f := range found {
		switch f.Weight {
		case harness.Rejection:
			j.reject(Kind(f.Kind), f.Message)
		case harness.Doubt:
			j.doubt(Kind(f.Kind), f.Message, f.Next)
		case harness.Statement:
			j.state(Kind(f.Kind), f.Message)
		}
	}
}
