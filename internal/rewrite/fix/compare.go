package fix

import (
	"context"
	"errors"

	"github.com/whet/whet/internal/measure/bench"
)

// A comparison is of two versions in one benchmark.
type comparison struct {
	outcome bench.Outcome // not set if the benchmark failed
	harm    string        // why the later version is ruled out, or ""
}

func (c comparison) isGain() bool { return c.harm == "" && c.outcome.IsGain() }

// compareVersions measures one version against another. A benchmark that fails in the
// later one is harm, and no error.
func compareVersions(ctx context.Context, p project, before, after *version, b bench.Benchmark, enough stopRule) (comparison, error) {
	outcome, err := p.compare(ctx, before, after, b, enough)
	if ctx.Err() != nil {
		return comparison{}, ctx.Err()
	}
	if failure := failureIn(after, err); failure != nil {
		return comparison{harm: failure.harm()}, nil
	}
	if err != nil {
		return comparison{}, err
	}
	return comparison{outcome, outcome.Harm()}, nil
}

// failureIn returns the failure in err if it is of a version, and otherwise nil.
func failureIn(v *version, err error) *benchmarkFailure {
	if failure, ok := errors.AsType[*benchmarkFailure](err); ok && failure.version == v {
		return failure
	}
	return nil
}

// An evidence is the answer to whether one version gains on another.
type evidence struct {
	gained  bool
	harmed  bool
	outcome bench.Outcome // that shows the gain
	reason  string        // the figures of the gain, or why there is none
}

func gainIn(o bench.Outcome) evidence {
	return evidence{gained: true, outcome: o, reason: describeGain(o)}
}

// seekGain compares two versions on benchmarks in turn, until one shows a gain or harm.
// If none does, the reason is that of the first.
func seekGain(ctx context.Context, p project, before, after *version, benchmarks []bench.Benchmark) (evidence, error) {
	var none evidence
	for _, b := range benchmarks {
		c, err := compareVersions(ctx, p, before, after, b, onceGainIsDecided(p.timeThreshold()))
		switch {
		case err != nil:
			return evidence{}, err
		case c.harm != "":
			return evidence{harmed: true, reason: c.harm}, nil
		case c.isGain():
			return gainIn(c.outcome), nil
		case none.reason == "":
			none.reason = whyNoGain(c.outcome)
		}
	}
	return none, nil
}
