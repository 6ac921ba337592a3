package oldnew

import (
	"cmp"
	"context"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// maxSharingTries bounds the candidates that are confirmed, as each costs fresh processes and
// one finding of the kind is enough.
const maxSharingTries = 3

// A sharingPattern is a way in which an op's results share memory, whatever the input. Whether a
// slice does on one input may turn on spare capacity, so a pattern that the old code shows on any
// input is no difference.
type sharingPattern struct {
	op     int
	path   string // the part of the results, as in probe.Share.Pattern
	within bool   // whether it is shared with another result of the same call
}

func patternOf(e probe.Event, s probe.Share) sharingPattern {
	return sharingPattern{e.Op, s.Pattern, s.With == probe.WithResult}
}

func (d *divergence) pattern() sharingPattern {
	return patternOf(d.runs[newSide].Events[d.event], *d.share)
}

// newSharing notes the old run's patterns, and returns the first result in the new run's first n
// calls that has another. It prefers sharing that is not with a package variable, as a test can
// always show that.
func (t *fuzzTarget) newSharing(program probe.Program, runs [2]run, n int) (found *divergence) {
	for _, e := range runs[oldSide].Events {
		for _, share := range e.Shares {
			t.oldPatterns[patternOf(e, share)] = true
		}
	}
	for i, e := range runs[newSide].Events[:n] {
		for _, share := range e.Shares {
			isEasierToShow := found != nil && found.sharesWith(probe.WithState) && share.With != probe.WithState
			isBetter := found == nil || isEasierToShow
			if isBetter && !t.oldPatterns[patternOf(e, share)] && t.isResponsibleFor(e) {
				found = &divergence{kind: Sharing, program: program, runs: runs, event: i, share: &share}
			}
		}
	}
	return found
}

// isResponsibleFor reports whether this target should report what a call's results share.
// Another function that was edited has a target of its own.
func (t *fuzzTarget) isResponsibleFor(e probe.Event) bool {
	key := t.catalog.Op(e.Op).Key
	return key == t.decl.Key || !t.pair.EditedByUser(key)
}

// addSharingCandidate keeps the first sign of each pattern, until the old code has had its chance
// to show it too.
func (f *fuzzer) addSharingCandidate(d *divergence) {
	isSame := func(other *divergence) bool {
		return other.pattern() == d.pattern() &&
			other.share.With == d.share.With &&
			f.hasRawLiteral(other.program) == f.hasRawLiteral(d.program)
	}
	if f.callsTarget(d.calls()) && !slices.ContainsFunc(f.sharingCandidates, isSame) {
		f.sharingCandidates = append(f.sharingCandidates, d)
	}
}

// examineSharing confirms a pattern that only the new code has shown, if there is one. It tries
// first those that are easiest to show in a test, and raw literals only if there is nothing else.
func (f *fuzzer) examineSharing(ctx context.Context) error {
	candidates := slices.DeleteFunc(f.sharingCandidates, func(d *divergence) bool {
		return f.oldPatterns[d.pattern()] || !f.plan.IsValid(d.program)
	})
	slices.SortStableFunc(candidates, func(a, b *divergence) int { return cmp.Compare(a.share.With, b.share.With) })
	constructed := slices.DeleteFunc(slices.Clone(candidates), func(d *divergence) bool { return f.hasRawLiteral(d.program) })
	if len(constructed) > 0 {
		candidates = constructed
	}
	for _, d := range candidates[:min(len(candidates), maxSharingTries)] {
		if f.has(Sharing) || !f.isWorthExamining(d) || f.wasRestarted() {
			break
		}
		// Two results that share with a variable mostly share with each other, which a test can show.
		if d.sharesWith(probe.WithState) {
			d.program = input.Numbered(slices.Repeat(d.program, 2))
		}
		confirmed, _, err := f.confirm(ctx, d)
		if confirmed != nil {
			confirmed, err = f.shrinkConfirmed(ctx, confirmed)
			f.keep(confirmed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
