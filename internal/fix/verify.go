package fix

import (
	"context"
	"errors"
	"slices"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/workspace"
)

// verify checks the whole patch and records the evidence in the result. If it
// fails, it undoes the step to blame and reports false.
func (s *search) verify(ctx context.Context, result *Result) (bool, error) {
	if len(s.steps) == 0 {
		return true, nil
	}
	s.closeAll()
	var edited []string
	for _, step := range s.steps {
		edited = append(edited, step.candidate.site.pkg)
	}
	affected, err := s.current().Tree.TestsReaching(ctx, workspace.ImportPaths(s.explainer.Packages), edited)
	if err != nil {
		return false, err
	}
	if ok, err := s.verifyTests(ctx, affected, &result.Tests); !ok || err != nil {
		return false, err
	}
	if ok, err := s.verifySteps(ctx); !ok || err != nil {
		return false, err
	}
	return s.verifyGain(ctx, affected, result)
}

// verifySteps measures a step alone on each benchmark where another step's gain
// could hide its harm from a measurement of the whole patch.
func (s *search) verifySteps(ctx context.Context) (bool, error) {
	isClear := func(o bench.Outcome) bool { return harm(o) != "" || *o.Time.High <= timeCeiling }
	for n, step := range s.steps {
		for _, b := range step.hotIn {
			if b == step.outcome.Time.Benchmark || s.stepsHotIn(b, len(s.steps)) < 2 {
				continue
			}
			s.original.Status("checking %s at %s:%d on %s", step.rewrite.Rule, step.rewrite.Path, step.rewrite.Line, b)
			_, harm, err := compare(ctx, s.after(n), s.after(n+1), b, isClear)
			if err != nil {
				return false, err
			}
			if harm != "" {
				s.undo(n, harm)
				return false, nil
			}
		}
		s.closeAll()
	}
	return true, nil
}

// stepsHotIn counts those of the first n steps whose sites were hot in a benchmark.
func (s *search) stepsHotIn(b bench.Benchmark, n int) (count int) {
	for _, step := range s.steps[:n] {
		if slices.Contains(step.hotIn, b) {
			count++
		}
	}
	return count
}

// verifyGain measures afresh, because the winners of a search were picked for
// looking good, and so look better than they are.
func (s *search) verifyGain(ctx context.Context, affected []string, result *Result) (bool, error) {
	benchmarks := slices.DeleteFunc(slices.Clone(s.original.Benchmarks), func(b bench.Benchmark) bool { return !slices.Contains(affected, b.Package) })
	// A fault costs another search, so look first where one is likeliest.
	byRisk := slices.Clone(benchmarks)
	slices.SortStableFunc(byRisk, func(a, b bench.Benchmark) int { return s.lastUnmeasuredStep(b) - s.lastUnmeasuredStep(a) })
	outcomes := map[bench.Benchmark]bench.Outcome{}
	for i, b := range byRisk {
		s.original.Status("measuring the whole patch: %s (%d of %d)", b, i+1, len(byRisk))
		outcome, harm, err := s.measureAfter(ctx, len(s.steps), b)
		if err != nil {
			return false, err
		}
		if harm != "" {
			s.original.Status("finding the rewrite that harms %s", b)
			return false, s.blame(harm, func(n int) (string, error) {
				defer s.closeAll()
				_, harm, err := s.measureAfter(ctx, n, b)
				return harm, err
			})
		}
		outcomes[b] = outcome
	}
	if slices.ContainsFunc(benchmarks, func(b bench.Benchmark) bool { return isGain(outcomes[b]) }) {
		for _, b := range benchmarks {
			result.Comparisons = append(result.Comparisons, outcomes[b].Comparisons()...)
		}
		return true, nil
	}
	for n := len(s.steps) - 1; n >= 0; n-- {
		s.undo(n, "its gain did not repeat when the whole patch was measured afresh")
	}
	s.gaveUp = true
	return false, nil
}

// lastUnmeasuredStep returns the last step at a site that was hot in a benchmark
// but was measured on another, or -1.
func (s *search) lastUnmeasuredStep(b bench.Benchmark) int {
	for n, step := range slices.Backward(s.steps) {
		if slices.Contains(step.hotIn, b) && step.outcome.Time.Benchmark != b {
			return n
		}
	}
	return -1
}

// measureAfter compares the code after n steps with the original.
func (s *search) measureAfter(ctx context.Context, n int, b bench.Benchmark) (_ bench.Outcome, harmDone string, err error) {
	// Where no rewrite is hot, it is enough to see that no harm is done.
	cold := s.stepsHotIn(b, n) == 0
	return compare(ctx, s.original, s.after(n), b, func(o bench.Outcome) bool { return cold && isNoSlower(o) })
}

// compare measures rewritten code, and says what harm it does, if any. A
// benchmark that fails only there is harm, and no error.
func compare(ctx context.Context, before, after *bench.Suite, b bench.Benchmark, enough func(bench.Outcome) bool) (_ bench.Outcome, harmDone string, err error) {
	outcome, err := after.Compare(ctx, before, b, enough)
	if failure, ok := errors.AsType[*bench.Failure](err); ok && failure.Suite == after {
		return outcome, "with it, " + firstLine(failure.Summary()), nil
	}
	if err != nil {
		return outcome, "", err
	}
	return outcome, harm(outcome), nil
}

// blame undoes the first step after which check finds fault, given the fault
// that it found after the last.
func (s *search) blame(fault string, check func(steps int) (fault string, err error)) error {
	s.closeAll()
	good, bad := 0, len(s.steps)
	for bad-good > 1 {
		n := (good + bad) / 2
		switch found, err := check(n); {
		case err != nil:
			return err
		case found == "":
			good = n
		default:
			bad, fault = n, found
		}
	}
	s.undo(bad-1, fault)
	return nil
}
