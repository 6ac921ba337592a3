package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/check"
)

// checkSafety checks every package that the change can reach.
func (j *judging) checkSafety(ctx context.Context) error {
	opts := j.Check
	opts.Status, opts.OldNew.Costs = j.Bench.Status, true
	checked, err := check.Compare(ctx, j.base, j.head, j.rev, opts)
	if err != nil {
		return err
	}
	j.weighCheck(checked)
	return nil
}

// weighCheck gives the reasons that a check has.
func (j *judging) weighCheck(checked *check.Report) {
	j.report.Check, j.report.Findings = checked, checked.Findings
	isBroken := false
	for i, f := range checked.Findings {
		// Each caller of a function that leaks shows the leak.
		isRepeat := f.Kind.IsFootprint() && slices.ContainsFunc(checked.Findings[:i], func(earlier check.Finding) bool {
			return earlier.Kind == f.Kind && earlier.Place == f.Place
		})
		if !isRepeat && (f.Fails() || f.Kind == check.Build) {
			j.report.add(Reason{Kind: Kind(f.Kind), Verdict: Reject, Message: describeFinding(f), Finding: &checked.Findings[i]})
		}
		isBroken = isBroken || f.Kind == check.Build
	}
	if isBroken {
		return // all else follows from that
	}
	for _, f := range checked.Notes {
		if f.Kind == check.Holds {
			j.state(Kind(f.Kind), describeFinding(f))
		}
	}
	if checked.Incomplete != "" {
		j.doubt(Unchecked, sentence(checked.Incomplete), "Mend that, and run again.")
	}
	for _, gap := range checked.Gaps {
		j.doubt(Unchecked, gap.Message, gap.Next)
	}
	for _, w := range checked.Waivers {
		lifts := cmp.Or(strings.Join(w.Covers, "; "), "nothing that whet found")
		j.state(Waiver, fmt.Sprintf("%s:%d: %s has a waiver: %q. It covers %s.", w.File, w.Line, w.Function, w.Reason, lifts))
	}
}

func describeFinding(f check.Finding) string {
	if f.Kind == check.Behaviour {
		return fmt.Sprintf("%s:%d: %s differs: %s", f.File, f.Line, f.Function, f.Message)
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}
