package propose

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/judge"
)

// A search goes on from the rules' patch. Only the end of its caller's context is an error to
// it: whatever else goes wrong costs a try, or the proposals, and never the rules' patch.
type search struct {
	Options
	project  project
	schedule *schedule
	here     workspace.Location
	rules    *fix.Result

	inProduction map[function]bool // nil without a production profile
	visited      map[function]bool
	tries        []*Try
	steps        []*step
	notes        []bench.Note
	isOutOfTime  bool
}

// A step is a proposal that was accepted.
type step struct {
	try           *Try
	spot          *spot
	before, edits patch
	accepted      *judge.Report
	remaining     []explain.Benchmark // nil if there was no time to profile
}

func (s *step) after() patch { return s.before.then(s.edits) }

// current returns the patch so far.
func (s *search) current() patch {
	if len(s.steps) == 0 {
		return patch{}.then(s.rules.Changes)
	}
	return s.steps[len(s.steps)-1].after()
}

func (s *search) run(ctx context.Context) (*Result, error) {
	costs, err := s.firstCosts(ctx)
	if errors.Is(err, context.DeadlineExceeded) && s.rules.Remaining == nil {
		return nil, fix.ErrNoTime
	}
	if err != nil {
		s.note("the command was not asked, as the hot spots could not be found: %v", err)
	} else {
		s.visitSpots(ctx, costs)
	}
	confirmed := s.confirm(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return s.result(confirmed)
}

func (s *search) visitSpots(ctx context.Context, costs []explain.Benchmark) {
	s.visited = map[function]bool{}
	for len(s.visited) < s.Spots && !s.isOutOfTime && ctx.Err() == nil {
		spot := s.nextSpot(costs)
		if spot == nil {
			break
		}
		s.visited[spot.function] = true
		if accepted := s.visit(ctx, spot); accepted != nil {
			s.prune(ctx, accepted)
			costs = s.profileAfter(ctx, accepted)
		}
	}
	if len(s.visited) == 0 {
		s.note("the command was not asked, as no function that it may edit is hot in a workload")
	}
}

// visit returns the proposal that was accepted for a spot, or nil.
func (s *search) visit(ctx context.Context, spot *spot) *step {
	var earlier []*Try
	for len(earlier) < s.Tries && ctx.Err() == nil {
		limit, ok := s.schedule.forCommand()
		if !ok {
			s.isOutOfTime = true
			return nil
		}
		try := &Try{Number: len(s.tries) + 1, Place: s.inOriginal(spot.place())}
		s.status("asking the command about %s (try %d of %d)", spot.name, len(earlier)+1, s.Tries)
		edits, isFit := s.ask(ctx, try, s.brief(spot, earlier, limit), limit)
		s.tries, earlier = append(s.tries, try), append(earlier, try)
		if !isFit {
			continue
		}
		if accepted := s.judgeTry(ctx, try, spot, edits); accepted != nil {
			return accepted
		}
	}
	return nil
}

// ask runs the command. Unless its edits are fit to be judged, it ends the try.
func (s *search) ask(ctx context.Context, try *Try, brief string, limit time.Duration) (edits patch, isFit bool) {
	ctx, cancel := s.schedule.whileSearching(ctx)
	defer cancel()
	var output tail
	start := time.Now()
	proposed, err := s.project.ask(ctx, s.current(), brief, limit, &output)
	try.Seconds, try.Output = time.Since(start).Round(time.Millisecond).Seconds(), output.String()
	if err == nil {
		try.Diff, err = fix.UnifiedDiff(s.here.Root, proposed.edits)
	}
	for _, stray := range proposed.strays {
		try.LeftOut = append(try.LeftOut, s.short(stray.Path))
	}
	if errors.Is(err, context.DeadlineExceeded) {
		try.end(TimedOut, fmt.Sprintf("The command was stopped at its time limit of %s.", describeLimit(limit)))
	} else if err != nil {
		try.end(Failed, fmt.Sprintf("The command failed: %v.", err))
	} else if refusal := s.refusal(ctx, proposed); refusal != "" {
		try.end(Refused, refusal)
	} else if len(proposed.edits) == 0 {
		try.end(Unchanged, "The command changed no source file.")
	} else if same := s.sameAs(try); same != nil {
		try.end(Repeated, fmt.Sprintf("The command made the same edits as in try %d.", same.Number))
	}
	return proposed.edits, try.Outcome == ""
}

// sameAs returns an earlier try with the same diff that the judge did not accept. To judge
// it again would only give luck another chance.
func (s *search) sameAs(try *Try) *Try {
	for _, earlier := range s.tries {
		if earlier.Diff == try.Diff && (earlier.Outcome == Rejected || earlier.Outcome == Unsure) {
			return earlier
		}
	}
	return nil
}

// judgeTry ends a try, and returns its step if it is accepted.
func (s *search) judgeTry(ctx context.Context, try *Try, spot *spot, edits patch) *step {
	ctx, cancel := s.schedule.whileSearching(ctx)
	defer cancel()
	next := &step{try: try, spot: spot, before: s.current(), edits: edits}
	start := time.Now()
	report, err := s.project.judge(ctx, next.before, next.after())
	switch {
	case ctx.Err() != nil:
		s.isOutOfTime = true
		try.end(Unjudged, "Time ran out before the proposal was judged.")
		return nil
	case err != nil:
		try.end(Unjudged, "The proposal could not be judged: "+err.Error())
		return nil
	}
	try.Reasons = report.Reasons
	switch waiver := slices.IndexFunc(report.Reasons, func(r judge.Reason) bool { return r.Kind == judge.Waiver }); {
	case report.Verdict == judge.Reject:
		try.end(Rejected, objections(report)[0].Message)
	case report.Verdict != judge.Accept:
		try.end(Unsure, objections(report)[0].Message)
	case waiver >= 0:
		try.end(Refused, "It rests on a waiver that was written for another change. "+report.Reasons[waiver].Message)
	default:
		next.accept(report)
		s.steps = append(s.steps, next)
		s.schedule.keepTime(time.Since(start), len(s.steps), len(s.rules.Changes) > 0)
		return next
	}
	return nil
}

func (s *step) accept(report *judge.Report) {
	s.accepted, s.try.Reasons = report, report.Reasons
	var gains []string
	for _, reason := range report.Reasons {
		if reason.Kind == judge.Gain {
			gains = append(gains, reason.Message)
		}
	}
	s.try.end(Kept, strings.Join(gains, " "))
}

// profileAfter returns the costs that remain after a step, or nil if they cannot be had.
func (s *search) profileAfter(ctx context.Context, accepted *step) []explain.Benchmark {
	ctx, cancel := s.schedule.whileSearching(ctx)
	defer cancel()
	costs, err := s.project.profile(ctx, accepted.after())
	switch {
	case ctx.Err() != nil:
		s.isOutOfTime = true
	case err != nil:
		s.note("the search ended after try %d, as the code could not be profiled again: %v", accepted.try.Number, err)
	default:
		accepted.remaining = costs
	}
	return accepted.remaining
}

// inOriginal takes a place in the patch so far.
func (s *search) inOriginal(place explain.Place) explain.Place {
	place.Line = fix.LineBefore(s.current(), place, s.here)
	return place
}

// short returns a path as it is typed from the working directory.
func (s *search) short(path string) string { return relative(s.here.Dir, path) }

func (s *search) status(format string, args ...any) { s.Judge.Bench.Status(format, args...) }

func (s *search) note(format string, args ...any) {
	s.notes = append(s.notes, bench.Note{Message: fmt.Sprintf(format, args...)})
}
