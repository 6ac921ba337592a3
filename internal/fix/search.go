package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/rules"
)

const (
	// A candidate is measured on this many of its site's hottest benchmarks
	// before it is given up. Verification measures the rest.
	benchmarksToTry = 2
	// A site that gained nothing is tried again once other gains have raised its
	// share by this factor.
	retryHeat = 2.5
)

type search struct {
	original  *bench.Suite
	explainer *explain.Explainer
	profiles  map[bench.Benchmark]profile
	steps     []step
	attempts  []*attempt // a site each, in order
	banned    map[candidateID]Rewrite
	baseline  baseline
	gaveUp    bool // the steps did not add up to a gain, so take no more
}

// A step is a kept rewrite, and the code with it and all those before it.
type step struct {
	candidate candidateID
	rewrite   Rewrite
	suite     *bench.Suite
	outcome   bench.Outcome
	hotIn     []bench.Benchmark
}

type candidateID struct {
	site  siteID
	title string
}

// An attempt is the latest try at a site.
type attempt struct {
	site     siteID
	heat     float64
	depth    int // how many steps had been taken
	rejected []Rewrite
}

func newSearch(original *bench.Suite, explainer *explain.Explainer) *search {
	return &search{original: original, explainer: explainer, profiles: map[bench.Benchmark]profile{}, banned: map[candidateID]Rewrite{}}
}

// after returns the code after n steps.
func (s *search) after(n int) *bench.Suite {
	if n == 0 {
		return s.original
	}
	return s.steps[n-1].suite
}

func (s *search) current() *bench.Suite { return s.after(len(s.steps)) }

func (s *search) closeAll() {
	for n := range len(s.steps) + 1 {
		s.after(n).Close()
	}
}

// climb takes steps until fresh profiles show no hot site left to try.
func (s *search) climb(ctx context.Context) error {
	for due := s.original.Benchmarks; ; {
		if err := s.refresh(ctx, due); err != nil {
			return err
		}
		hot, err := s.hotSites(ctx)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(hot, s.isWorthTrying)
		if due = s.original.Benchmarks; i >= 0 {
			// Earlier steps may have cooled the site, and a profile costs less than a try.
			due = hot[i].benchmarks[:1]
		}
		switch {
		case slices.ContainsFunc(due, s.isStale):
		case i < 0:
			return nil
		default:
			if err := s.trySite(ctx, hot[i]); err != nil {
				return err
			}
		}
	}
}

func (s *search) isWorthTrying(site hotSite) bool {
	i := slices.IndexFunc(s.attempts, func(a *attempt) bool { return a.site == idOf(site.Site) })
	return !s.gaveUp && (i < 0 || site.heat >= retryHeat*s.attempts[i].heat && s.attempts[i].depth < len(s.steps))
}

// trySite measures each candidate, and takes the best gain as a step.
func (s *search) trySite(ctx context.Context, site hotSite) error {
	try := &attempt{site: idOf(site.Site), heat: site.heat, depth: len(s.steps)}
	s.attempts = append(slices.DeleteFunc(s.attempts, func(a *attempt) bool { return a.site == try.site }), try)
	place, err := s.originalPlace(site.Site)
	if err != nil {
		return err
	}
	if len(site.Candidates) == 0 {
		try.rejected = []Rewrite{{Rule: site.Rule.Name, Place: place, Title: site.Rule.Summary, Reason: "not safe: " + site.Refusal}}
	}
	var best *step
	for _, candidate := range site.Candidates {
		next := &step{candidate: candidateID{try.site, candidate.Title}, rewrite: Rewrite{Rule: site.Rule.Name, Place: place, Title: candidate.Title}, hotIn: site.benchmarks}
		if _, banned := s.banned[next.candidate]; banned {
			continue
		}
		s.original.Status("%s:%d: trying %s (%d kept so far)", place.Path, place.Line, site.Rule.Name, len(s.steps))
		gained, err := s.tryCandidate(ctx, site, candidate, next)
		if err != nil {
			return err
		}
		if gained && (best == nil || beats(next.outcome, best.outcome)) {
			best, next = next, best
		}
		if next == nil {
			continue
		}
		if gained {
			next.rewrite.Reason = "another rewrite of this site gained as much or more; this one: " + next.rewrite.Reason
		}
		try.rejected = append(try.rejected, next.rewrite)
	}
	if best != nil {
		s.current().Close()
		s.steps = append(s.steps, *best)
		// A twin of the site now takes its key, and is yet to be tried.
		try.site.key += " (kept)"
	}
	return nil
}

// tryCandidate fills in the step, with the reason why it is a gain or is not.
func (s *search) tryCandidate(ctx context.Context, site hotSite, candidate rules.Candidate, next *step) (gained bool, err error) {
	current := s.current()
	var content []byte
	err = current.Tree.Use(func() error {
		content, err = candidate.Apply()
		return err
	})
	if err == nil {
		next.suite = current.Edited(current.Tree.Edit(site.File, content))
		defer next.suite.Close()
		err = next.suite.Build(ctx, site.benchmarks[0].Package)
	}
	if err != nil {
		next.rewrite.Reason = "does not compile: " + lastLine(err.Error())
		return false, ctx.Err()
	}
	for _, b := range site.benchmarks[:min(len(site.benchmarks), benchmarksToTry)] {
		next.outcome, next.rewrite.Reason, err = compare(ctx, current, next.suite, b, isDecided)
		if err != nil || next.rewrite.Reason != "" {
			return false, err
		}
		if isGain(next.outcome) {
			next.rewrite.Reason = describe(next.outcome)
			return true, nil
		}
		next.rewrite.Reason = noGain(next.outcome)
	}
	return false, nil
}

// undo goes back to before step n, which is rejected for good.
func (s *search) undo(n int, reason string) {
	s.closeAll()
	culprit := s.steps[n]
	culprit.rewrite.Reason = reason
	s.banned[culprit.candidate] = culprit.rewrite
	s.steps = s.steps[:n]
	// What was tried from here on was tried on code that is now gone.
	s.attempts = slices.DeleteFunc(s.attempts, func(a *attempt) bool { return a.depth >= n })
	maps.DeleteFunc(s.profiles, func(b bench.Benchmark, _ profile) bool { return s.isStale(b) })
}

func (s *search) rejections() []Rewrite {
	rejected := []Rewrite{}
	for _, rewrite := range s.banned {
		rejected = append(rejected, rewrite)
	}
	for _, try := range s.attempts {
		rejected = append(rejected, try.rejected...)
	}
	slices.SortStableFunc(rejected, func(a, b Rewrite) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title))
	})
	return rejected
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
