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
	planner  *planner
	tier     tier

	patch      *patch
	verified   *checkpoint // the latest; the first is of the patch's base
	isFinished bool        // no time limit cut it short
	second     *search     // of the second tier, once that has begun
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
	s := &search{
		project:  p,
		editor:   editor,
		profiler: profiler,
		chooser:  &chooser{project: p, editor: editor, profiler: profiler, spare: base.spareTests, qualified: map[*test]bool{}},
		schedule: &schedule{now: p.now, deadline: req.Deadline},
		tier:     tier{accepted: req.Assume, isSafeOnly: req.SafeOnly, used: map[string]bool{}},
	}
	s.begin(base.original)
	return s
}

// begin gives the search an empty patch to a version.
func (s *search) begin(base *version) {
	s.verifier = &verifier{
		project: s.project, editor: s.editor, profiler: s.profiler, base: base, measured: map[bench.Benchmark]measurement{},
	}
	s.history = &history{attempts: map[siteID]*attempt{}, dropped: map[edit]Rewrite{}}
	s.planner = &planner{profiler: s.profiler, hasDeadline: s.schedule.hasDeadline(), testContests: map[string]int{}}
	s.patch = &patch{base: base, version: base, records: map[edit]*editRecord{}}
	s.verified, s.isFinished = &checkpoint{version: base}, false
}

// run makes the patch, and then measures the second tier. Whatever error ends it, the last
// checkpoint still holds.
func (s *search) run(ctx context.Context) error {
	if err := s.profiler.readProduction(ctx); err != nil {
		return err
	}
	if err := s.chooseTests(ctx); err != nil {
		return err
	}
	for !s.isFinished {
		if err := s.loop(ctx); err != nil {
			return err
		}
		if err := s.trySecondTier(ctx); err != nil {
			return err
		}
	}
	return nil
}

// loop searches until no site is left to try and the patch is verified.
func (s *search) loop(ctx context.Context) error {
	for !s.isFinished {
		s.schedule.resume()
		done, err := s.growAndVerify(ctx)
		if failure := s.failureOfPatch(err); failure != nil && ctx.Err() == nil {
			err = s.dropCauseOf(ctx, failure)
		}
		if failure := s.flakyTest(err); failure != nil && ctx.Err() == nil {
			err = s.leaveOut(ctx, failure)
		}
		if err != nil {
			return err
		}
		s.isFinished = done
	}
	return nil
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
	if len(s.verifier.editsRunBy(failure.benchmark, failure.version)) == 0 {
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
	for _, e := range s.patch.edits() {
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
