package judge

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/fresh"
	"github.com/whet/whet/internal/verify/oldnew"
)

// The kinds of reason that other inputs give.
const (
	OtherInputs   Kind = "other-inputs"
	RepeatedInput Kind = "repeated-input"
)

// tryOtherInputs asks whether the gains hold on inputs that the workloads do not have.
func (j *judging) tryOtherInputs(ctx context.Context) error {
	if len(j.gains) == 0 {
		return nil
	}
	var gains []bench.Comparison
	for _, o := range j.gains {
		gains = append(gains, gainIn(o))
	}
	findings, err := fresh.Examine(ctx, j.base, j.head, gains, j.Bench)
	for _, f := range findings {
		j.weighFresh(f)
	}
	return err
}

// gainIn returns the comparison that makes an outcome a gain.
func gainIn(o bench.Outcome) bench.Comparison {
	for _, c := range []bench.Comparison{o.Time, o.Allocs, o.Bytes} {
		if c.Verdict == bench.Better {
			return c
		}
	}
	return o.Time
}

func (j *judging) weighFresh(f fresh.Finding) {
	switch f.Outcome {
	case fresh.Holds, fresh.Untested:
		j.state(OtherInputs, f.Message)
	case fresh.Cached:
		j.state(RepeatedInput, f.Message)
	case fresh.Unsure:
		j.doubt(OtherInputs, f.Message, f.Next)
	case fresh.Fitted:
		j.reject(RepeatedInput, f.Message)
	case fresh.Slower:
		j.reject(Slower, f.Message)
	case fresh.Differs:
		if !j.knowsOfDifference() {
			j.reject(Kind(check.Behaviour), f.Message)
		}
	}
}

// knowsOfDifference reports whether the check found one or has a waiver of one. A replay cannot
// tell which function its own difference comes from.
func (j *judging) knowsOfDifference() bool {
	isDifference := func(f check.Finding) bool { return f.Kind == check.Behaviour }
	allowsOne := func(w check.Waiver) bool {
		isOfResults := slices.Contains(w.Kinds, string(oldnew.Value)) || slices.Contains(w.Kinds, string(oldnew.Failure))
		return len(w.Kinds) == 0 || isOfResults
	}
	return slices.ContainsFunc(j.report.Findings, isDifference) || j.report.Check != nil && slices.ContainsFunc(j.report.Check.Waivers, allowsOne)
}
