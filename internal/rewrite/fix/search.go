package fix

import (
	"context"
	"errors"
	"maps"

	"github.com/whet/whet/internal/measure/bench"
)

// A search grows a patch and verifies it, in turn. Its parts measure and return what
// they found, and it alone changes which edits the patch has.
type search struct {
	project  project
	editor   *editor
	profiler *profiler
	chooser  *chooser
	verifier *verifier
	schedule *schedule
	history  *history

	patch    *patch
	verified *checkpoint // the latest; the first is of the original
}

// A checkpoint is a patch that passed every check, and so can be printed if time runs out.
type checkpoint struct {
	version *version
	kept    []Rewrite
	verification
	previous *checkpoint
}

func newSearch(p project, base baseline, req Request) *search {
	editor := &editor{project: p, rules: req.Rules, original: base.original, derived: map[derivation]*version{}}
	profiler := newProfiler(p, editor, base)
	return &search{
		project:  p,
		editor:   editor,
		profiler: profiler,
		chooser:  &chooser{project: p, editor: editor, profiler: profiler, spare: base.spareTests, qualified: map[*test]bool{}},
		verifier: &verifier{project: p, editor: editor, profiler: profiler, measured: map[bench.Benchmark]measurement{}},
		schedule: &schedule{now: p.now, deadline: req.Deadline},
		history:  &history{attempts: map[siteID]*attempt{}, dropped: map[edit]Rewrite{}},
		patch:    &patch{version: base.original, records: map[edit]*editRecord{}},
		verified: &checkpoint{version: base.original},
	}
}

// run searches until no site is left to try and the patch is verified. Whatever
// error ends it, the last checkpoint still holds.
func (s *search) run(ctx context.Context) error {
	if err := s.profiler.readProduction(ctx); err != nil {
		return err
	}
	if err := s.chooseTests(ctx); err != nil {
		return err
	}
	for {
		s.schedule.resume()
		done, err := s.growAndVerify(ctx)
		if failure := s.failureOfPatch(err); failure != nil && ctx.Err() == nil {
			err = s.dropCauseOf(ctx, failure)
		}
		if failure := s.flakyTest(err); failure != nil && ctx.Err() == nil {
			err = s.leaveOut(ctx, failure)
		}
		if err != nil || done {
			return err
		}
	}
}

// chooseTests takes at most half of a stretch of searching.
func (s *search) chooseTests(ctx context.Context) error {
	s.schedule.resume()
	start := s.project.now()
	return s.chooser.choose(ctx, func() bool { return s.schedule.isHalfwayToPause(start) })
}

func (s *search) growAndVerify(ctx context.Context) (done bool, _ error) {
	exhausted, err := s.grow(ctx)
	if err != nil {
		return false, err
	}
	dropped, err := s.verify(ctx)
	if err != nil {
		return false, err
	}
	// A dropped edit may have given other candidates their turn.
	return exhausted && !dropped, nil
}

// failureOfPatch returns the failure in err, if the edits kept so far could have caused it.
// An edit is kept on the word of one benchmark, so another may yet fail with it. That may
// show first in a part of the patch, while some other edit is left out.
func (s *search) failureOfPatch(err error) *benchmarkFailure {
	failure, ok := errors.AsType[*benchmarkFailure](err)
	if !ok || !s.patch.version.hasAll(failure.version.edits) {
		return nil
	}
	if len(s.profiler.editsRunBy(failure.benchmark, failure.version)) == 0 {
		return nil
	}
	return failure
}

func (s *search) dropCauseOf(ctx context.Context, failure *benchmarkFailure) error {
	cause, err := s.verifier.bisectBenchmark(ctx, s.patch, failure.version, failure.benchmark, failure.harm())
	if err != nil {
		return err
	}
	return s.drop(ctx, cause...)
}

// flakyTest returns the failure in err, if it is of a test that ran none of the edits.
func (s *search) flakyTest(err error) *benchmarkFailure {
	failure, ok := errors.AsType[*benchmarkFailure](err)
	if !ok || !isTest(failure.benchmark) || len(s.profiler.editsRunBy(failure.benchmark, failure.version)) > 0 {
		return nil
	}
	return failure
}

// leaveOut goes on without a flaky test. The edits whose gain it showed leave the patch
// with no blame, and their sites are tried afresh in the tests that take its place.
func (s *search) leaveOut(ctx context.Context, failure *benchmarkFailure) error {
	s.project.leaveOut(failure)
	s.profiler.remove(failure.benchmark)
	clear(s.verifier.measured) // a mere spot check may now have to show a gain
	for _, e := range s.patch.forget(failure.benchmark) {
		if !s.patch.version.has(e) {
			continue // it went with an earlier one
		}
		s.withdrawCheckpointsWith(e)
		rest, err := s.editor.without(ctx, s.patch.version, e)
		if err != nil {
			return err
		}
		for removed := range s.patch.remove(rest, rejection{edit: e}) {
			s.history.forget(removed.site)
		}
	}
	return s.chooseTests(ctx)
}

// grow tries hot sites and keeps their gains, until it is time to verify. It reports
// whether it stopped because up-to-date profiles show no site left.
func (s *search) grow(ctx context.Context) (exhausted bool, _ error) {
	for {
		sites, err := s.sitesToTry(ctx)
		if err != nil {
			return false, err
		}
		stale := s.profiler.stale(s.patch.version)
		// Known sites come before new profiles, which alone could use up a time limit.
		switch {
		case len(sites) > 0:
			err = s.tryBatch(ctx, sites)
		case len(stale) > 0:
			err = s.profileSome(ctx, stale)
		default:
			return true, nil
		}
		if err != nil || s.shouldSecureFirstGain() || s.schedule.shouldPause() {
			return false, err
		}
	}
}

// shouldSecureFirstGain holds under a time limit, where a first gain is verified before
// any other is sought, so that there is something to print.
func (s *search) shouldSecureFirstGain() bool {
	return s.schedule.hasDeadline() && len(s.verified.version.edits) == 0 && len(s.patch.version.edits) > 0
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

// sitesToTry returns the hot sites that are worth a try, hottest first. It records
// those that no rule can rewrite safely.
func (s *search) sitesToTry(ctx context.Context) (sites []hotSite, _ error) {
	hot, err := s.profiler.hotSites(ctx, s.patch)
	if err != nil {
		return nil, err
	}
	for _, site := range hot {
		// Every site is described at first sight, which fixes its place in the report.
		rewrite, err := s.editor.describe(s.patch.version, site.site)
		if err != nil {
			return nil, err
		}
		if len(site.Candidates) == 0 {
			s.history.noteRefusal(site, rewrite)
		} else if site.isMeasurable() && s.history.isWorthTrying(site, s.patch.version) {
			sites = append(sites, site)
		}
	}
	return sites, nil
}

// tryBatch tries the hottest site, with the others that can share its builds, and
// keeps the winners.
func (s *search) tryBatch(ctx context.Context, sites []hotSite) error {
	if err := s.profiler.traceOnce(ctx); err != nil {
		return err
	}
	b := batch{
		project: s.project, editor: s.editor, base: s.patch.version,
		runs: s.profiler.runs, candidatesLeft: s.history.candidatesLeft, shouldPause: s.schedule.shouldPause,
	}
	contests, err := b.try(ctx, sites)
	if err != nil {
		return err
	}
	for _, c := range contests {
		if err := s.keepWinner(ctx, c); err != nil {
			return err
		}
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
			s.patch.add(next, c.best.credited(), s.profiler.runs)
		}
	}
	for _, l := range c.losses() {
		s.history.noteLoss(l)
	}
	return nil
}

// verify drops edits until the patch passes every check, and then makes it the
// checkpoint. It reports whether it dropped any.
func (s *search) verify(ctx context.Context) (dropped bool, _ error) {
	for s.patch.version != s.verified.version {
		passed, err := s.verifyOnce(ctx)
		if err != nil {
			return false, err
		}
		dropped = dropped || !passed
	}
	return dropped, nil
}

// verifyOnce either makes the patch the checkpoint, or drops at least one edit.
func (s *search) verifyOnce(ctx context.Context) (passed bool, _ error) {
	if passed, err := s.verifyEachEdit(ctx); err != nil || !passed {
		return false, err
	}
	shown, rejections, err := s.verifier.checkPatch(ctx, s.patch)
	if err != nil {
		return false, err
	}
	if len(rejections) > 0 {
		return false, s.drop(ctx, rejections...)
	}
	s.verified = &checkpoint{version: s.patch.version, kept: s.patch.rewrites(), verification: shown, previous: s.verified}
	return true, nil
}

// verifyEachEdit leaves each edit out in turn. One that fails is dropped before the
// next is checked, or two edits that make each other needless would both go.
func (s *search) verifyEachEdit(ctx context.Context) (passed bool, _ error) {
	passed = true
	for _, e := range s.patch.version.edits {
		if !s.patch.version.has(e) {
			continue // it went with an earlier one
		}
		rejections, err := s.verifier.leaveOneOut(ctx, s.patch, e)
		if err != nil {
			return false, err
		}
		if err := s.drop(ctx, rejections...); err != nil {
			return false, err
		}
		passed = passed && len(rejections) == 0
	}
	return passed, nil
}

// drop takes edits out of the patch for good, and with them those that need them.
func (s *search) drop(ctx context.Context, rejections ...rejection) error {
	for _, r := range rejections {
		if !s.patch.version.has(r.edit) {
			continue // it went with an earlier one
		}
		if r.isHarmful {
			// No checkpoint with the edit may be printed, and its site's other candidates get their turn.
			s.withdrawCheckpointsWith(r.edit)
			s.history.forget(r.edit.site)
		}
		rest, err := s.editor.without(ctx, s.patch.version, r.edit)
		if err != nil {
			return err
		}
		maps.Copy(s.history.dropped, s.patch.remove(rest, r))
	}
	return nil
}

func (s *search) withdrawCheckpointsWith(e edit) {
	for s.verified.version.has(e) {
		s.verified = s.verified.previous
	}
}
