package propose

import (
	"cmp"
	"context"
	"time"
)

const (
	// rulesShare is the most of the time that the rules get. What they leave goes to the command.
	rulesShare = 0.4
	// A run of the command gets this share of the time that is left for searching, unless the user
	// set its limit. So one that hangs leaves time for another try, and for judging that.
	commandShare = 1.0 / 3
	// shortestRun is the least time that is worth giving the command.
	shortestRun = time.Second
	// These are in judgements. The one that confirms has more code to check than a try's, and
	// measuring a proposal again is a part of one.
	confirmCost, remeasureCost = 1.5, 0.5
)

// A schedule divides the time before a deadline. With none, it only limits each run of the command.
type schedule struct {
	deadline time.Time
	timeout  time.Duration // the user's, or 0

	judgement time.Duration // the longest that ended in acceptance
	reserve   time.Duration // for confirming
}

// forRules returns the rules' deadline, which may be zero too.
func (s *schedule) forRules() time.Time {
	if s.deadline.IsZero() {
		return s.deadline
	}
	return time.Now().Add(scale(time.Until(s.deadline), rulesShare))
}

// keepTime sets aside enough to confirm some proposals. It takes how long the latest took to judge.
func (s *schedule) keepTime(judgement time.Duration, proposals int, hasRewrites bool) {
	cost := confirmCost + remeasureCost*float64(proposals)
	if hasRewrites {
		cost++ // their doubts may have to be told from the proposals'
	}
	s.judgement = max(s.judgement, judgement)
	s.reserve = scale(s.judgement, cost)
}

// forCommand returns how long the next run may take, if there is time for one.
func (s *schedule) forCommand() (limit time.Duration, ok bool) {
	limit = cmp.Or(s.timeout, DefaultTimeout)
	if s.deadline.IsZero() {
		return limit, true
	}
	share := time.Until(s.deadline) - s.reserve - s.judgement
	if s.timeout == 0 {
		share = scale(share, commandShare)
	}
	return min(limit, share), share >= shortestRun
}

// whileSearching returns a context that ends when confirming must begin.
func (s *schedule) whileSearching(ctx context.Context) (context.Context, context.CancelFunc) {
	return s.until(ctx, s.reserve)
}

func (s *schedule) whileConfirming(ctx context.Context) (context.Context, context.CancelFunc) {
	return s.until(ctx, 0)
}

func (s *schedule) until(ctx context.Context, spare time.Duration) (context.Context, context.CancelFunc) {
	if s.deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, s.deadline.Add(-spare))
}

func scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
