// Package fix searches for rewrites that make benchmarks measurably better.
//
// The search is greedy. It profiles, tries each hot site against the code
// without it, keeps the best gain, and profiles again. Sites that share no
// benchmark share a build. Then the patch is verified: each edit by leaving it
// out, and the whole by measuring afresh, by the tests, and by running old against
// new. What fails is dropped, and the search resumes without it.
package fix

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/rules"
	"github.com/whet/whet/internal/workspace"
)

// A Request says what to search.
type Request struct {
	Patterns []string // of the packages whose benchmarks are run
	Rules    []*rules.Rule
	// Profiles, if there are any, choose the sites in place of the benchmarks.
	Profiles []explain.Profile
	Deadline time.Time // zero for none
}

const (
	// With a deadline, the search pauses after this share of the time that is
	// left, so that there is time to verify what it has.
	searchShare = 1.0 / 3
	// One comparison then gets at most this share of the time.
	budgetShare = 1.0 / 15
)

var errNoTime = errors.New("--total ran out before the benchmarks were built and profiled; allow more time, or select fewer with --bench")

// Run searches the code that the selected benchmarks exercise. It changes
// nothing of the user's.
func Run(ctx context.Context, ws *workspace.Workspace, req Request, opts bench.Options) (*Result, error) {
	limited := ctx
	if !req.Deadline.IsZero() {
		var cancel func()
		limited, cancel = context.WithDeadline(ctx, req.Deadline)
		defer cancel()
		opts.Budget = max(min(opts.Budget, time.Duration(budgetShare*float64(time.Until(req.Deadline)))), 1)
	}
	s, err := newSearch(limited, ws, req, opts)
	if err == nil {
		err = s.run(limited)
		s.use()
	}
	switch timedOut := err != nil && ctx.Err() == nil && limited.Err() != nil; {
	case timedOut && (s == nil || len(s.profiles) == 0):
		return nil, errNoTime
	case err != nil && !timedOut:
		return nil, err
	default:
		return s.report(ctx, timedOut)
	}
}

// run searches and verifies in turn, until no site is left to try.
func (s *search) run(ctx context.Context) error {
	for {
		if !s.Deadline.IsZero() {
			s.pause = time.Now().Add(time.Duration(searchShare * float64(time.Until(s.Deadline))))
		}
		done, err := s.advance(ctx)
		if broken, ok := errors.AsType[*brokenError](err); ok && ctx.Err() == nil {
			err = s.blameHarm(ctx, broken.benchmark, broken.harm)
		}
		if err != nil || done {
			return err
		}
	}
}

// advance searches until it is time to pause, and verifies what it has.
func (s *search) advance(ctx context.Context) (done bool, _ error) {
	exhausted, err := s.climb(ctx)
	if err != nil {
		return false, err
	}
	dropped, err := s.verify(ctx)
	return err == nil && exhausted && !dropped, err
}

// report describes the last patch that was verified.
func (s *search) report(ctx context.Context, timedOut bool) (_ *Result, err error) {
	result, final := &s.verified.Result, s.verified.version
	if timedOut {
		if err := s.addUntried(ctx, result); err != nil {
			return nil, err
		}
	}
	if result.Unmeasured, err = s.unmeasured(ctx); err != nil {
		return nil, err
	}
	result.Rejected = s.rejections()
	if s.original.suite != nil {
		result.Notes = append(result.Notes, s.original.suite.Notes()...)
	}
	if result.Changes, err = final.tree.Changes(); err != nil {
		return nil, err
	}
	if result.Patch, err = patch(final.tree.Workspace().PatchRoot(), result.Changes); err != nil {
		return nil, err
	}
	s.opts.Status("explaining what remains")
	tallies, err := s.talliesOf(final)
	if err != nil {
		return nil, err
	}
	if final == s.original {
		tallies = slices.Concat(s.production, tallies)
	}
	result.Notes = append(result.Notes, explain.BeyondRules(slices.Concat(s.production, s.firstTallies()))...)
	if len(tallies) > 0 {
		result.Remaining, err = s.explainer.Describe(ctx, tallies)
	}
	return result, err
}
