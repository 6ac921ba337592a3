package propose

import (
	"context"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/verify/judge"
)

// confirm takes steps off the end until the rest hold afresh. It returns the judgement of
// the whole patch, or nil if only the rules' patch is left.
func (s *search) confirm(ctx context.Context) *judge.Report {
	ctx, cancel := s.schedule.whileConfirming(ctx)
	defer cancel()
	s.remeasure(ctx)
	for len(s.steps) > 0 {
		s.status("confirming the patch")
		last := len(s.steps) - 1
		report, isConfirmed, err := s.judgeWhole(ctx)
		switch {
		case err != nil:
			s.withdraw(last, s.whyUnfinished(ctx, err))
		case isConfirmed:
			return report
		default:
			s.steps[last].try.Reasons = report.Reasons
			s.withdraw(last, "The whole patch was not accepted afresh. "+objections(report)[0].Message)
		}
	}
	return nil
}

// remeasure has each step show its own gain again, which in the whole patch the others' would hide.
func (s *search) remeasure(ctx context.Context) {
	if len(s.steps) == 1 && len(s.rules.Changes) == 0 {
		return // it is the whole patch
	}
	for i, step := range s.steps {
		s.status("measuring try %d afresh", step.try.Number)
		measured, err := s.project.measure(ctx, step.before, step.after())
		if err != nil {
			s.withdraw(i, s.whyUnfinished(ctx, err))
			return
		}
		if !slices.ContainsFunc(measured.Outcomes(), showsGain) {
			s.withdraw(i, "Its gain did not repeat when it was measured afresh.")
			return
		}
	}
}

// judgeWhole judges the patch so far against the original.
//
// The rules' rewrites rest on preconditions, so the judge may doubt them, as it would without
// any proposal. Such doubts are excused if the whole patch gains and nothing speaks against it,
// and the proposals are accepted afresh on top of the rules' patch.
func (s *search) judgeWhole(ctx context.Context) (report *judge.Report, isConfirmed bool, err error) {
	if report, err = s.project.judge(ctx, nil, s.current()); err != nil {
		return nil, false, err
	}
	hasGain := slices.ContainsFunc(report.Reasons, func(r judge.Reason) bool { return r.Kind == judge.Gain })
	isOnlyUnchecked := !slices.ContainsFunc(objections(report), func(r judge.Reason) bool {
		return r.Kind != judge.Unchecked && r.Kind != judge.OtherInputs
	})
	if report.Verdict != judge.Unsure || len(s.rules.Changes) == 0 || !hasGain || !isOnlyUnchecked {
		return report, report.Verdict == judge.Accept, nil
	}
	proposals, err := s.project.judge(ctx, s.steps[0].before, s.current())
	if err != nil || proposals.Verdict != judge.Accept {
		return proposals, false, err
	}
	return report, true, nil
}

func (s *search) whyUnfinished(ctx context.Context, err error) string {
	if ctx.Err() != nil {
		s.isOutOfTime = true
		return "Time ran out before it was confirmed."
	}
	return "It could not be confirmed: " + err.Error()
}

// withdraw takes out a step, and those that were made on top of it.
func (s *search) withdraw(i int, why string) {
	s.steps[i].try.end(Unconfirmed, why)
	for _, later := range s.steps[i+1:] {
		later.try.end(Unconfirmed, fmt.Sprintf("It was made on top of try %d, which was not confirmed.", s.steps[i].try.Number))
	}
	s.steps = s.steps[:i]
}
