package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/whet/whet/internal/bench"
)

// Of the benchmarks whose profiles show an edit's function to have got cheaper,
// this many are measured all the same.
const spotChecks = 3

// audit leaves each edit out in turn, where the rest of the patch could have
// made it useless or could hide its harm. It drops those that fail.
func (s *search) audit(ctx context.Context) error {
	for _, e := range s.current.edits {
		step := s.kept[e]
		if step == nil {
			continue // it went with an earlier one
		}
		s.opts.Status("checking that %s at %s:%d earns its place", step.rewrite.Rule, step.rewrite.Path, step.rewrite.Line)
		useless, harm, err := s.auditStep(ctx, step)
		switch {
		case err != nil:
		case harm != "":
			err = s.dropHarmful(ctx, e, harm)
		case useless != "":
			err = s.drop(ctx, e, "with the rest of the patch, "+useless)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) auditStep(ctx context.Context, step *step) (useless, harm string, _ error) {
	suspects, err := s.suspects(ctx, step)
	if err != nil || len(suspects) == 0 && !step.doubted {
		return "", "", err
	}
	rest, err := s.without(ctx, step.edit)
	if err != nil {
		return "", "", err
	}
	if step.doubted {
		found, err := s.seekGain(ctx, rest, s.current, step.benchmarks)
		if err != nil || !found.gained {
			return found.reason, "", err
		}
		// Where others went with it, the gain is theirs too, so its own evidence stands.
		if step.doubted = false; len(rest.edits) == len(s.current.edits)-1 {
			step.credit(found)
		}
	}
	for _, b := range suspects {
		if _, harm, err := s.compare(ctx, rest, s.current, b, isHarmless); err != nil || harm != "" {
			return "", harm, err
		}
		step.cleared = append(step.cleared, b)
	}
	return "", "", nil
}

// suspects returns the benchmarks in which another edit's gain could hide this
// one's harm. A function that is cold with the patch and without it has no room
// for harm, and the measurement of the whole patch covers what is left.
func (s *search) suspects(ctx context.Context, step *step) (suspects []bench.Benchmark, _ error) {
	f := step.site.function
	// A profile cannot tell two edits of one function apart.
	alone := !slices.ContainsFunc(s.current.edits, func(e edit) bool { return e != step.edit && e.site.function == f })
	var cheaper []bench.Benchmark
	shares := map[bench.Benchmark]float64{}
	for _, b := range s.reaching(f) {
		if slices.Contains(step.cleared, b) || len(s.reached(s.current, b)) < 2 {
			continue
		}
		if err := s.refresh(ctx, b); err != nil {
			return nil, err
		}
		before, shareBefore := s.functionHeat(s.firstProfiles[b], f)
		after, shareAfter := s.functionHeat(s.profiles[b], f)
		switch shares[b] = max(shareBefore, shareAfter); {
		case shares[b] < hotShare:
		case alone && after.Ns < before.Ns && after.Bytes <= before.Bytes && after.Allocs <= before.Allocs:
			cheaper = append(cheaper, b)
		default:
			suspects = append(suspects, b)
		}
	}
	slices.SortStableFunc(cheaper, func(a, b bench.Benchmark) int { return cmp.Compare(shares[b], shares[a]) })
	return append(suspects, cheaper[:min(len(cheaper), max(spotChecks+1-len(step.cleared), 0))]...), nil
}
