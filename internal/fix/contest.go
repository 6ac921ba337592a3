package fix

import (
	"context"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/bench"
)

const (
	// A candidate is measured on this many of its site's hottest benchmarks
	// before it is given up. Verification measures the rest.
	benchmarksToTry = 2
	// A candidate that gains nothing is tried with this many that it enables.
	sequelsToTry = 2
)

// A contest finds the best way to rewrite a site. Its options are the site's
// candidates, and those of the other sites that they would do away with.
type contest struct {
	function
	benchmarks []bench.Benchmark
	entered    []hotSite
	neighbours []hotSite // the function's other sites that are due
	options    []*option
	best       *option
}

// An option is a candidate, or a candidate and then one that it enables.
type option struct {
	steps   []*step
	version *version // in which it was measured
	evidence
}

func (o *option) edits() (edits []edit) {
	for _, step := range o.steps {
		edits = append(edits, step.edit)
	}
	return edits
}

func newContest(site hotSite, due []hotSite) *contest {
	return &contest{
		function:   site.id.function,
		benchmarks: site.benchmarks[:min(len(site.benchmarks), benchmarksToTry)],
		neighbours: slices.DeleteFunc(slices.Clone(due), func(h hotSite) bool { return h.id.function != site.id.function }),
	}
}

// begun is false for a contest that a pause kept from its first option.
func (c *contest) begun() bool { return len(c.options) == 0 || c.options[0].reason != "" }

// enter adds a site's candidates to a contest.
func (s *search) enter(c *contest, site hotSite) error {
	c.entered = append(c.entered, site)
	c.neighbours = slices.DeleteFunc(c.neighbours, func(h hotSite) bool { return h.id == site.id })
	steps, err := s.stepsAt(s.current, site.site, c, site.share)
	for _, first := range steps {
		c.options = append(c.options, &option{steps: []*step{first}})
	}
	return err
}

// stepsAt returns a step for each candidate of a site that has not been dropped.
func (s *search) stepsAt(v *version, site site, c *contest, share float64) (steps []*step, _ error) {
	rewrite, err := s.rewriteAt(v, site)
	for choice, candidate := range site.Candidates {
		e := edit{site.id, choice}
		if _, dropped := s.dropped[e]; !dropped {
			rewrite.Title, rewrite.Share = candidate.Title, share
			steps = append(steps, &step{edit: e, rewrite: rewrite, benchmarks: c.benchmarks})
		}
	}
	return steps, err
}

// tryOption measures an option, in a version that has it, and adds to the contest
// whatever the outcome makes worth trying.
func (s *search) tryOption(ctx context.Context, c *contest, o *option, v *version) (err error) {
	first := o.steps[0].rewrite
	s.opts.Status("%s:%d: trying %s (%d kept so far)", first.Path, first.Line, first.Rule, len(s.kept))
	o.version = v
	if o.evidence, err = s.seekGain(ctx, s.current, v, c.benchmarks); err != nil {
		return err
	}
	after, err := s.sites(ctx, v, c.file)
	switch {
	case err != nil:
		return err
	case !o.gained && len(o.steps) == 1:
		return s.enterSequels(ctx, c, o, after)
	case !o.gained:
		return nil
	}
	for _, rival := range slices.Clone(c.neighbours) {
		if len(candidatesOf(after, rival.id)) == 0 {
			if err := s.enter(c, rival); err != nil {
				return err
			}
		}
	}
	return s.rank(ctx, c, o)
}

// enterSequels adds options that follow an edit with one that it makes possible.
func (s *search) enterSequels(ctx context.Context, c *contest, o *option, after []site) error {
	before, err := s.sites(ctx, s.current, c.file)
	if err != nil {
		return err
	}
	var sequels []*step
	for _, site := range after {
		if site.id.function == c.function && len(candidatesOf(before, site.id)) == 0 {
			steps, err := s.stepsAt(o.version, site, c, o.steps[0].rewrite.Share)
			if err != nil {
				return err
			}
			sequels = append(sequels, steps...)
		}
	}
	for _, sequel := range sequels[:min(len(sequels), sequelsToTry)] {
		c.options = append(c.options, &option{steps: []*step{o.steps[0], sequel}})
	}
	return nil
}

// rank makes a gain the contest's best, unless an earlier one is as good.
func (s *search) rank(ctx context.Context, c *contest, o *option) error {
	if c.best == nil {
		c.best = o
		return nil
	}
	best, time := c.best.outcome.Time, o.outcome.Time
	switch alike := time.Benchmark == best.Benchmark; {
	case alike && *time.High < *best.Low:
		c.best = o
	case alike && *time.Low > *best.High:
	default:
		duel, harm, err := s.compare(ctx, c.best.version, o.version, best.Benchmark, isRanked)
		if err != nil {
			return err
		}
		if harm == "" && isGain(duel) {
			c.best = o
		}
	}
	return nil
}

// settle keeps a contest's winner, and records why the other options lost.
func (s *search) settle(ctx context.Context, c *contest) error {
	if !c.begun() {
		return nil
	}
	for _, site := range c.entered {
		s.attempts[site.id] = &attempt{on: s.current, heat: site.heat}
	}
	if c.best != nil {
		switch next, err := s.apply(ctx, s.current, c.best.edits()...); {
		case isUnfit(err):
			c.best.evidence, c.best = evidence{reason: err.Error()}, nil
		case err != nil:
			return err
		default:
			s.keep(next, c.best.credited())
		}
	}
	for _, o := range c.options {
		if c.best == nil || o != c.best && (len(o.steps) > 1 || o.steps[0] != c.best.steps[0]) {
			s.recordLoss(c, o)
		}
	}
	return nil
}

// credited returns the option's steps with its evidence.
func (o *option) credited() []*step {
	for i, step := range o.steps {
		step.credit(o.evidence)
		// What follows has yet to show that the gain needs it.
		step.doubted = i > 0
	}
	if first := &o.steps[0].rewrite; len(o.steps) > 1 {
		first.Reason = fmt.Sprintf("together with %s, which it enables: %s", o.steps[1].rewrite.Rule, first.Reason)
	}
	return o.steps
}

func (s *step) credit(found evidence) {
	shown := found.outcome.Time.Benchmark
	s.rewrite.Reason, s.rewrite.Evidence, s.doubted = found.reason, found.outcome.Comparisons(), false
	s.benchmarks = append([]bench.Benchmark{shown}, slices.DeleteFunc(slices.Clone(s.benchmarks), func(b bench.Benchmark) bool { return b == shown })...)
	s.cleared = append(s.cleared, shown)
}

func (s *search) recordLoss(c *contest, o *option) {
	try, rewrite := s.attempts[o.steps[0].site], o.steps[len(o.steps)-1].rewrite
	if rewrite.Reason, rewrite.Evidence = o.reason, nil; o.gained {
		rewrite.Reason = "another rewrite of this site gained as much or more; this one: " + o.reason
		try.open = c.best != nil && c.best.steps[0].site != o.steps[0].site
	}
	if len(o.steps) > 1 {
		rewrite.Reason = fmt.Sprintf("after %s, %s", o.steps[0].rewrite.Rule, rewrite.Reason)
	}
	try.rejected = append(try.rejected, rewrite)
}
