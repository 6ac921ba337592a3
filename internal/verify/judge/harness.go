package judge

import (
	"context"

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
	return nil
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
