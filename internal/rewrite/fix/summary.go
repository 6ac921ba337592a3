package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/oldnew"
)

// result gives the last checkpoint with its evidence, and what the search decided of
// the other sites. [report] adds the rest.
func (s *search) result(ctx context.Context, timedOut bool) (*Result, error) {
	// An empty list is [] in JSON, and not null.
	result := &Result{
		Kept:        append([]Rewrite{}, s.verified.kept...),
		Comparisons: append([]bench.Comparison{}, s.verified.comparisons...),
		Behaviour:   append([]oldnew.Function{}, s.verified.behaviour.Functions...),
		Uncompared:  s.verified.behaviour.Omitted,
		Tests:       s.verified.tests,
		Noun:        bench.NounFor(s.profiler.benchmarks),
		Notes:       slices.Clone(s.profiler.notes),
		TimedOut:    timedOut,
	}
	var err error
	if result.Untried, err = s.untried(ctx); err != nil {
		return nil, err
	}
	if timedOut {
		result.Notes = append(result.Notes, s.timeLimitNote())
	}
	if err := s.addTestEvidence(ctx, result); err != nil {
		return nil, err
	}
	// This comes after, since looking for untried sites may find more that are unsafe.
	result.Rejected = s.history.rejected(s.verified.version)
	err = s.addSecondTier(ctx, result)
	slices.SortFunc(result.Rejected, inSourceOrder)
	return result, err
}

// untried returns the hot sites that a limit left unverified or unmeasured, hottest first.
func (s *search) untried(ctx context.Context) (untried []Rewrite, _ error) {
	const unverified = "looked like a gain, but time ran out before it was verified"
	for _, e := range s.patch.edits() {
		if !s.verified.version.has(e) {
			untried = append(untried, s.patch.records[e].notKept(unverified))
		}
	}
	reason := "time ran out before it was measured"
	if s.isFinished {
		reason = "the search had tried as many as one patch should hold; apply it, and run again"
	}
	sites, err := s.sitesToTry(ctx)
	if err != nil {
		return nil, err
	}
	for _, site := range sites {
		// One that was to be tried again is among the rejected already.
		if min(site.share, site.benchmarkShare) < hotShare || s.history.wasTried(site.id) {
			continue
		}
		record, err := s.firstRecord(site, site.benchmarks)
		if err != nil {
			return nil, err
		}
		untried = append(untried, record.notKept(reason))
	}
	slices.SortStableFunc(untried, func(a, b Rewrite) int { return cmp.Compare(b.Share, a.Share) })
	return untried, nil
}

func (s *search) timeLimitNote() bench.Note {
	message := "--total ran out before the search ended, so a longer run may find more"
	all := len(s.profiler.benchmarks)
	if left := all - len(s.profiler.latest); left > 0 {
		message += fmt.Sprintf("; %d of %d %ss were not profiled", left, all, bench.NounFor(s.profiler.benchmarks))
	}
	return bench.Note{Message: message}
}

// An unmeasuredSite is hot in production and in no benchmark.
type unmeasuredSite struct {
	site    site
	rewrite Rewrite
}

// unmeasured returns the original's sites that could be rewritten if a benchmark
// measured them, hottest first.
func (s *search) unmeasured(ctx context.Context) (listed []unmeasuredSite, _ error) {
	if len(s.profiler.production) == 0 {
		return nil, nil
	}
	hot, err := s.profiler.sitesFrom(ctx, hotShare, s.patch)
	if err != nil {
		return nil, err
	}
	sites := subset.Where(hot, func(site hotSite) bool {
		_, isOriginal := s.profiler.productionShares[site.id]
		return isOriginal && len(site.Candidates) > 0 && site.benchmarkShare < hotShare && !s.history.wasTried(site.id)
	})
	// Coverage only sharpens the reasons, so it is not worth overrunning the time limit.
	if len(sites) > 0 && !s.schedule.isPastDeadline() {
		if err := s.profiler.traceOnce(ctx); err != nil {
			return nil, err
		}
	}
	for _, site := range sites {
		rewrite, err := s.editor.describe(s.patch.version, site.site)
		if err != nil {
			return nil, err
		}
		rewrite.Reason, rewrite.Share = s.profiler.whyUnmeasured(site.id.function), site.share
		listed = append(listed, unmeasuredSite{site.site, rewrite})
	}
	return listed, nil
}
