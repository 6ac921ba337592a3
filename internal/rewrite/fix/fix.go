package fix

import (
	"context"
	"errors"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/rules"
)

// A Request says what to search.
type Request struct {
	Patterns []string // of the packages whose benchmarks are run
	Rules    []*rules.Rule
	// Profiles, if there are any, choose the sites in place of the benchmarks.
	Profiles []explain.Profile
	Deadline time.Time // zero for none
	// Assume lets rewrites that need an assumption into the patch. Each is the name of a
	// rule, a site's "file:line", or [AssumeAll].
	Assume []string
	// SafeOnly leaves the other rewrites that need an assumption unmeasured.
	SafeOnly bool
}

// ErrNoTime says that the deadline came before the search could begin.
var ErrNoTime = errors.New("--total ran out before the benchmarks were built and profiled; " +
	"allow more time, or select fewer with --bench or --tests")

// Run searches the code that the selected benchmarks exercise. It changes
// nothing of the user's.
func Run(ctx context.Context, ws *workspace.Workspace, req Request, opts bench.Options) (*Result, error) {
	opts.AddsNoRareCost = true // no rule batches work or puts it off
	// The deadline ends the search. The report is still made after it, under ctx.
	searchCtx := ctx
	if !req.Deadline.IsZero() {
		var cancel func()
		searchCtx, cancel = context.WithDeadline(ctx, req.Deadline)
		defer cancel()
		opts.Budget = LimitBudget(opts.Budget, time.Until(req.Deadline))
	}
	var s *search
	p, err := openProject(searchCtx, ws, req, opts)
	if err == nil {
		s = newSearch(p, p.baseline, req)
		err = s.run(searchCtx)
		p.stopAll()
	}
	timedOut := err != nil && ctx.Err() == nil && searchCtx.Err() != nil
	hasProfile := s != nil && len(s.profiler.latest) > 0
	switch {
	case timedOut && !hasProfile:
		return nil, ErrNoTime
	case err != nil && !timedOut:
		return nil, err
	case len(s.profiler.benchmarks) == 0 && len(req.Profiles) == 0:
		// Every test failed when it was repeated.
		if err := p.original.suite.WhyEmpty(req.Patterns); err != nil {
			return nil, err
		}
	}
	result, err := report(ctx, p, s, timedOut)
	if err == nil && len(result.Kept) > 0 && opts.Exec != "" && opts.SameOutput {
		result.Output = outputOf(p.original.suite)
	}
	return result, err
}

func outputOf(command *bench.Suite) Output {
	if command.SteadyOutput() {
		return SameOutput
	}
	return PartlyComparedOutput
}

// firstN returns the first n items, or all if there are fewer.
func firstN[T any](items []T, n int) []T { return items[:min(len(items), n)] }
