package fix

// This file has the second tier: the edits that need an assumption.

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/rewrite/rules"
)

// AssumeAll is the name in [Request.Assume] that accepts every assumption.
const AssumeAll = "all"

const (
	// An assumption takes a reader's time, so it is offered only for a site with this share,
	// and only for the hottest few.
	leastAssumedShare = 0.05
	mostAssumed       = 3
)

// A tier says which candidates a search may try.
type tier struct {
	accepted   []string // as in [Request.Assume]
	isSafeOnly bool     // there is to be no second search
	// isSecond is set in the search that follows the patch's, and measures what that left out.
	isSecond bool
	used     map[string]bool // of the accepted, those that have named a site
}

// leastShare is that of a site that is tried.
func (t tier) leastShare() float64 {
	if t.isSecond {
		return leastAssumedShare
	}
	return warmShare
}

// allows takes the site's entry in the report.
func (t tier) allows(at Rewrite, c rules.Candidate) bool {
	isForPatch := c.Assumes == "" || t.accepts(at)
	return isForPatch != t.isSecond
}

func (t tier) accepts(at Rewrite) bool {
	place := filepath.Clean(fmt.Sprintf("%s:%d", at.Path, at.Line))
	names := subset.Where(t.accepted, func(name string) bool {
		return name == AssumeAll || name == at.Rule || filepath.Clean(name) == place
	})
	for _, name := range names {
		t.used[name] = true
	}
	return len(names) > 0
}

// notes says which of the user's names fit nothing.
func (t tier) notes() (notes []bench.Note) {
	for _, name := range t.accepted {
		if !t.used[name] && name != AssumeAll {
			notes = append(notes, bench.Note{
				Message: "--assume " + name + " names no hot site that needs an assumption",
				Fix:     "give the rule or the place as the report does",
			})
		}
	}
	return notes
}

// trySecondTier searches on from the verified patch, with the candidates that need an
// assumption. It adds nothing to that patch, and an error costs only the second tier. But if
// a workload fails with that patch alone, it drops the cause, and the search is no longer finished.
func (s *search) trySecondTier(ctx context.Context) error {
	if s.tier.isSafeOnly {
		return nil
	}
	second := *s
	second.tier.isSecond = true
	// The report reads the profiles as they are now.
	second.profiler = s.profiler.clone()
	second.chooser = &chooser{}
	second.begin(s.verified.version)
	s.second = &second
	err := second.loop(ctx)
	if err == nil || ctx.Err() != nil {
		return err
	}
	s.second = nil
	if failure := s.failureOfPatch(err); failure != nil {
		s.isFinished = false
		return s.dropCauseOf(ctx, failure)
	}
	s.profiler.notes = append(s.profiler.notes, bench.Note{Message: "the rewrites that need an assumption could not be measured: " + err.Error()})
	return nil
}

// secondTierPlan gives each of the hottest few sites a contest.
func (s *search) secondTierPlan(sites []hotSite) plan {
	return plan{alone: firstN(sites, max(mostAssumed-len(s.history.attempts), 0))}
}

// addSecondTier adds to a result what the second tier kept and rejected, and what time left of it.
func (s *search) addSecondTier(ctx context.Context, result *Result) error {
	result.Notes = append(result.Notes, s.tier.notes()...)
	if s.second == nil {
		return nil
	}
	if result.TimedOut {
		untried, err := s.second.untried(ctx)
		if err != nil {
			return err
		}
		result.Untried = append(result.Untried, untried...)
	}
	verified := s.second.verified
	result.Rejected = append(result.Rejected, s.second.history.rejected(verified.version)...)
	if len(verified.kept) > 0 {
		result.Assumed = &Assumed{
			Rewrites: verified.kept, Comparisons: verified.comparisons,
			Tests: verified.tests, Behaviour: verified.behaviour.Functions,
		}
	}
	return nil
}
