package fix

// This file has the half of a [search] that adds edits to the patch.

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
)

// grow tries sites and keeps their gains, until it is time to verify. It reports
// whether it stopped because up-to-date profiles show no site left.
func (s *search) grow(ctx context.Context) (exhausted bool, _ error) {
	for hasJustProfiled := false; ; {
		next, err := s.nextPlan(ctx)
		if err != nil {
			return false, err
		}
		var stale []bench.Benchmark
		if !s.tier.isSecond { // which tries only what the patch has left hot
			stale = s.profiler.stale(s.patch.version)
		}
		// Known sites come before new profiles, which alone could use up a time limit. But
		// a bundle waits for them once, since they may add to it.
		isBundleDue := len(next.bundles) > 0 && (len(stale) == 0 || hasJustProfiled)
		hasJustProfiled = false
		switch {
		case len(next.alone) > 0:
			err = s.tryBatch(ctx, next)
		case isBundleDue:
			err = s.tryBundles(ctx, next.bundles)
		case len(stale) > 0:
			err, hasJustProfiled = s.profileSome(ctx, stale), true
		default:
			return true, nil
		}
		if err != nil || s.shouldSecureFirstGain() || s.schedule.shouldPause() {
			return false, err
		}
	}
}

func (s *search) nextPlan(ctx context.Context) (plan, error) {
	sites, err := s.sitesToTry(ctx)
	if err != nil || s.tier.isSecond {
		return s.secondTierPlan(sites), err
	}
	var named, others []hotSite
	for _, site := range sites {
		assumes := func(e edit) bool { return site.Candidates[e.candidate].Assumes != "" }
		if site.benchmarkShare >= hotShare && slices.ContainsFunc(site.left, assumes) {
			named = append(named, site)
		} else {
			others = append(others, site)
		}
	}
	// A bundle would try only the first candidate, which may not be the one that the user named.
	// Such a site comes last, as it did when it was offered.
	next := s.planner.next(others)
	if len(next.alone) == 0 && len(next.bundles) == 0 {
		next = plan{alone: named, isNamed: true}
	}
	return next, nil
}

// shouldSecureFirstGain holds under a time limit, where a first gain is verified before
// any other is sought, so that there is something to print.
func (s *search) shouldSecureFirstGain() bool {
	return s.schedule.hasDeadline() && s.verified.version == s.patch.base && s.patch.version != s.patch.base
}

// profileSome profiles benchmarks, but leaves half of the time before the pause for
// trying what it finds.
func (s *search) profileSome(ctx context.Context, benchmarks []bench.Benchmark) error {
	start := s.project.now()
	for _, b := range benchmarks {
		if err := s.profiler.refresh(ctx, s.patch.version, b); err != nil {
			return err
		}
		if s.schedule.isHalfwayToPause(start) {
			break
		}
	}
	return nil
}

// sitesToTry returns the warm sites that are worth a try, hottest first. It records the hot
// ones that no rule can rewrite safely.
func (s *search) sitesToTry(ctx context.Context) (sites []hotSite, _ error) {
	warm, err := s.profiler.sitesFrom(ctx, s.tier.leastShare(), s.patch)
	if err != nil {
		return nil, err
	}
	for _, site := range warm {
		// Every site is described at first sight, which fixes its place in the report.
		rewrite, err := s.editor.describe(s.patch.version, site.site)
		if err != nil {
			return nil, err
		}
		site.left = s.candidatesLeft(site.site, rewrite, site.benchmarks)
		switch {
		case len(site.Candidates) == 0 && site.share >= hotShare && !s.tier.isSecond:
			s.history.noteRefusal(site, rewrite)
		case len(site.left) > 0 && len(site.benchmarks) > 0 && s.history.isWorthTrying(site, s.patch.version):
			sites = append(sites, site)
		}
	}
	return sites, nil
}

// candidatesLeft returns an edit for each candidate of a site that is of the search's tier
// and has not been dropped, and for which a gain in some workloads would be evidence.
func (s *search) candidatesLeft(at site, rewrite Rewrite, in []bench.Benchmark) (left []edit) {
	for i, c := range at.Candidates {
		if e := (edit{at.id, i}); s.tier.allows(rewrite, c) && !s.history.wasDropped(e) && canShowGain(in, c.MayLose) {
			left = append(left, e)
		}
	}
	return left
}

// firstRecord returns one for the first candidate that is left of a site that is worth a try.
func (s *search) firstRecord(site hotSite, in []bench.Benchmark) (*editRecord, error) {
	return s.editor.newRecord(s.patch.version, site.site, site.left[0], in, site.share)
}

// tryBatch tries the hottest site, with the others that can share its builds, and
// keeps the winners.
func (s *search) tryBatch(ctx context.Context, next plan) error {
	if err := s.profiler.traceOnce(ctx); err != nil {
		return err
	}
	b := batch{
		project: s.project, editor: s.editor, base: s.patch.version,
		runs: s.profiler.runsAny, candidatesLeft: s.candidatesLeft, shouldPause: s.schedule.shouldPause,
	}
	contests, err := b.try(ctx, next.alone)
	if err != nil {
		return err
	}
	for _, c := range contests {
		if err := s.keepWinner(ctx, c); err != nil {
			return err
		}
	}
	if !next.isNamed {
		s.planner.noteBatch(contests)
	}
	return nil
}

// keepWinner adds a contest's best option to the patch, and records why the others lost.
func (s *search) keepWinner(ctx context.Context, c *contest) error {
	for _, site := range c.entered {
		s.history.noteAttempt(site, s.patch.version)
	}
	if c.best != nil {
		// The patch may by now have the winners of the batch's other contests.
		next, err := s.editor.apply(ctx, s.patch.version, c.best.edits()...)
		switch {
		case isInapplicable(err):
			c.disqualifyBest(err.Error())
		case err != nil:
			return err
		default:
			s.patch.add(next, c.best.credited(), s.profiler.runsAny)
		}
	}
	for _, l := range c.losses() {
		s.history.noteLoss(l)
	}
	return nil
}

// tryBundles keeps what the bundles gain by, and records why their other members lost.
func (s *search) tryBundles(ctx context.Context, bundles []*bundle) (err error) {
	if err := s.profiler.traceOnce(ctx); err != nil {
		return err
	}
	bundles = s.planner.independent(bundles)
	for _, b := range bundles {
		for _, m := range b.members {
			if m.record, err = s.firstRecord(m.hotSite, []bench.Benchmark{b.witness}); err != nil {
				return err
			}
		}
	}
	trial := bundler{project: s.project, editor: s.editor, profiler: s.profiler, base: s.patch.version}
	if err := trial.try(ctx, bundles); err != nil {
		return err
	}
	next, err := s.editor.applyEach(ctx, trial.base, editsOf(trial.kept))
	if err != nil {
		return err
	}
	var added []*editRecord
	for _, b := range bundles {
		for _, m := range b.members {
			if slices.Contains(b.kept, m) && next.has(m.record.edit) {
				added = append(added, b.credited(m))
			} else if err := s.noteLostMember(ctx, m); err != nil {
				return err
			}
		}
	}
	s.patch.add(next, added, s.profiler.runsAny)
	s.planner.noteRound(bundles)
	return nil
}

// noteLostMember leaves one that was never measured to be tried again, unless it cannot even
// be made alone. Only a hot one is worth a line of the report.
func (s *search) noteLostMember(ctx context.Context, m *member) error {
	if m.lost == "" {
		_, err := s.editor.apply(ctx, s.patch.version, m.record.edit)
		if !isInapplicable(err) {
			return err
		}
		m.lost = err.Error()
	}
	s.history.noteAttempt(m.hotSite, s.patch.version)
	if m.share >= hotShare {
		s.history.noteLoss(loss{site: m.id, rewrite: m.record.notKept(m.lost)})
	}
	return nil
}
