package propose

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/judge"
)

const (
	// mostGroups bounds how many groups of a proposal are left out in turn, at a measurement each.
	mostGroups = 6
	// A group stays if the samples are too noisy to show its gain, and yet put the time below this.
	likelyGain = 0.97
)

// prune drops the groups of an accepted proposal that earn nothing, if the judge accepts what is left.
func (s *search) prune(ctx context.Context, accepted *step) {
	ctx, cancel := s.schedule.whileSearching(ctx)
	defer cancel()
	parts := splitProposal(accepted.edits)
	if len(parts.groups) < 2 {
		return
	}
	// Mostly all can go, which then takes one judgement.
	idle := s.idleGroups(ctx, accepted, parts)
	if len(idle) > 0 && !s.drop(ctx, accepted, parts, idle) && len(idle) > 1 {
		var dropped []group
		for _, g := range idle {
			if more := append(slices.Clip(dropped), g); s.drop(ctx, accepted, parts, more) {
				dropped = more
			}
		}
	}
	if ctx.Err() != nil {
		s.note("try %d may have hunks that earn nothing, as time ran out before each was left out", accepted.try.Number)
	} else if len(parts.groups) > mostGroups {
		s.note("try %d may have hunks that earn nothing, as only %d of its %d groups were left out in turn",
			accepted.try.Number, mostGroups, len(parts.groups))
	}
}

// idleGroups returns groups that gain nothing between them. Each is left out with those before
// it and against the whole proposal, so that small losses cannot add up unseen.
func (s *search) idleGroups(ctx context.Context, accepted *step, parts *split) (idle []group) {
	for i, g := range parts.groups[:min(len(parts.groups), mostGroups)] {
		more := append(slices.Clip(idle), g)
		if len(more) == len(parts.groups) || ctx.Err() != nil {
			break
		}
		s.status("leaving out part %d of %d of the proposal", i+1, len(parts.groups))
		rest, err := parts.without(more)
		if err != nil {
			continue
		}
		// An error is mostly that the rest does not compile.
		measured, err := s.project.measure(ctx, accepted.before.then(rest), accepted.after())
		if err == nil && len(measured.Uncompared) == 0 && !slices.ContainsFunc(measured.Outcomes(), mayGain) {
			idle = more
		}
	}
	return idle
}

func showsGain(o bench.Outcome) bool { return o.Time.Verdict == bench.Better || o.IsGain() }

func mayGain(o bench.Outcome) bool {
	return o.Any(bench.Better) || o.Time.Verdict == bench.Unsure && o.Time.Head < likelyGain*o.Time.Base
}

// drop takes groups out of a step, and reports whether the judge let it.
func (s *search) drop(ctx context.Context, accepted *step, parts *split, groups []group) bool {
	rest, err := parts.without(groups)
	if err != nil || ctx.Err() != nil {
		return false
	}
	report, err := s.project.judge(ctx, accepted.before, accepted.before.then(rest))
	if err != nil || report.Verdict != judge.Accept {
		return false
	}
	accepted.edits, accepted.try.Dropped = rest, titlesOf(groups)
	accepted.accept(report)
	return true
}
