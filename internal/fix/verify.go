package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/oldnew"
)

// A checkpoint is a verified patch, and the evidence for it.
type checkpoint struct {
	version  *version
	previous *checkpoint
	Result
}

// A measurement compares a patch with the original in one benchmark. It holds
// while the edits that the benchmark runs stay the same.
type measurement struct {
	reached []edit
	outcome bench.Outcome
}

// verify drops edits until the patch passes every check, and then makes it the
// checkpoint. It reports whether it dropped any.
func (s *search) verify(ctx context.Context) (dropped bool, err error) {
	for start := s.current; s.current != s.verified.version; {
		checked, tests, behaviour := s.current, Tests{}, oldnew.Report{}
		if err = s.audit(ctx); err == nil && s.current == checked {
			err = s.verifyGain(ctx)
		}
		if err == nil && s.current == checked {
			tests, err = s.verifyTests(ctx)
		}
		if err == nil && s.current == checked {
			behaviour, err = s.verifyBehaviour(ctx)
		}
		if err != nil {
			return false, err
		}
		if dropped = s.current != start; s.current == checked {
			s.checkpoint(tests, behaviour)
		}
	}
	return dropped, nil
}

func (s *search) checkpoint(tests Tests, behaviour oldnew.Report) {
	result := Result{Kept: []Rewrite{}, Comparisons: []bench.Comparison{}, Tests: tests, Remaining: []explain.Benchmark{}}
	result.Behaviour = append([]oldnew.Function{}, behaviour.Functions...)
	for i, e := range s.current.edits {
		result.Kept = append(result.Kept, s.kept[e].rewrite)
		result.Kept[i].Title = s.current.made[i].title
	}
	for _, b := range s.affected() {
		result.Comparisons = append(result.Comparisons, s.measured[b].outcome.Comparisons()...)
	}
	s.verified = &checkpoint{s.current, s.verified, result}
}

// affected returns the benchmarks that run any of the patch.
func (s *search) affected() []bench.Benchmark {
	return slices.DeleteFunc(slices.Clone(s.benchmarks), func(b bench.Benchmark) bool { return len(s.reached(s.current, b)) == 0 })
}

// verifyGain measures afresh, because the winners of a search were picked for
// looking good, and so look better than they are. It drops an edit that harms a
// benchmark, or else those whose gain does not repeat.
func (s *search) verifyGain(ctx context.Context) error {
	affected := s.affected()
	for i, b := range affected {
		reached := s.reached(s.current, b)
		if slices.Equal(s.measured[b].reached, reached) {
			continue
		}
		s.opts.Status("measuring the whole patch: %s (%d of %d)", b, i+1, len(affected))
		outcome, harm, err := s.measure(ctx, s.current, b)
		if err != nil {
			return err
		}
		if harm != "" {
			return s.blameHarm(ctx, b, harm)
		}
		s.measured[b] = measurement{reached, outcome}
	}
	return s.dropUnrepeated(ctx)
}

// measure compares a version with the original.
func (s *search) measure(ctx context.Context, v *version, b bench.Benchmark) (_ bench.Outcome, harmDone string, err error) {
	if slices.ContainsFunc(s.reached(v, b), func(e edit) bool { return s.shouldShow(e, b) }) {
		return s.compare(ctx, s.original, v, b, nil)
	}
	// Where no edit is hot, it is enough to see that no harm is done.
	return s.compare(ctx, s.original, v, b, isNoSlower)
}

// shouldShow reports whether a benchmark is one that an edit is meant to speed up.
func (s *search) shouldShow(e edit, b bench.Benchmark) bool {
	return slices.Contains(s.kept[e].benchmarks, b) || s.firstProfiles[b].heat[e.site] > 0
}

func (s *search) dropUnrepeated(ctx context.Context) error {
	for _, e := range slices.Backward(s.current.edits) {
		shows := func(b bench.Benchmark) bool { return s.shouldShow(e, b) && isGain(s.measured[b].outcome) }
		if s.kept[e] != nil && !slices.ContainsFunc(s.reaching(e.site.function), shows) {
			if err := s.drop(ctx, e, "its gain did not repeat when the whole patch was measured afresh"); err != nil {
				return err
			}
		}
	}
	return nil
}

// blameHarm drops the edit by which the current code harms a benchmark.
func (s *search) blameHarm(ctx context.Context, b bench.Benchmark, harm string) error {
	s.opts.Status("finding the rewrite that harms %s", b)
	return s.blame(ctx, s.reached(s.current, b), harm, func(v *version) (string, error) {
		_, harm, err := s.measure(ctx, v, b)
		return harm, err
	})
}

// blame drops the first of some edits after which check finds fault, given the
// fault that it found after the last.
func (s *search) blame(ctx context.Context, suspects []edit, fault string, check func(*version) (fault string, err error)) error {
	good, bad := -1, len(suspects)-1
	for bad-good > 1 {
		n := (good + bad) / 2
		v, err := s.apply(ctx, s.original, s.current.edits[:slices.Index(s.current.edits, suspects[n])+1]...)
		if err != nil {
			return err
		}
		switch found, err := check(v); {
		case err != nil:
			return err
		case found == "":
			good = n
		default:
			bad, fault = n, found
		}
	}
	return s.dropHarmful(ctx, suspects[bad], fault)
}
