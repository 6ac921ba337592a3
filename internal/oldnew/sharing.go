package oldnew

import (
	"cmp"
	"context"
	"slices"

	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

// A sharingPattern is a way in which an op's results share memory, whatever the input. Whether a slice
// does on one input may turn on spare capacity, so the old code is excused a habit that it
// shows on any.
type sharingPattern struct {
	op     int
	path   string
	within bool // the results of one call
}

func patternOf(e probe.Event, s probe.Share) sharingPattern {
	return sharingPattern{e.Op, s.Pattern, s.With == probe.WithResult}
}

func (d *divergence) pattern() sharingPattern {
	return patternOf(d.runs[newSide].Events[d.event], *d.share)
}

// newSharing returns the first result, in the first n calls, that shares memory in a way that
// the old code has not been seen to. It prefers one that a test can show.
func (t *fuzzTarget) newSharing(program probe.Program, runs [2]run, n int) (found *divergence) {
	for _, e := range runs[oldSide].Events {
		for _, share := range e.Shares {
			t.oldPatterns[patternOf(e, share)] = true
		}
	}
	for i, e := range runs[newSide].Events[:n] {
		for _, share := range e.Shares {
			isBetter := found == nil || found.share.With == probe.WithState && share.With != probe.WithState
			if isBetter && !t.oldPatterns[patternOf(e, share)] && t.isResponsibleFor(e) {
				found = &divergence{kind: Sharing, program: program, runs: runs, event: i, share: &share}
			}
		}
	}
	return found
}

// isResponsibleFor reports whether a call's results are this trial's affair, and not those of another
// function that was edited.
func (t *fuzzTarget) isResponsibleFor(e probe.Event) bool {
	key := t.catalog.Op(e.Op).Key
	return key == t.decl.Key || !t.pair.New.IsOwn(key.Path) || !t.pair.Edited(key)
}

// addSharingCandidate keeps the first sign of each habit until the old code has had its chance to show it too.
func (f *fuzzer) addSharingCandidate(d *divergence) {
	isSame := func(other *divergence) bool {
		return other.pattern() == d.pattern() && other.share.With == d.share.With && f.hasRawLiteral(other) == f.hasRawLiteral(d)
	}
	if f.callsTarget(d.calls()) && !slices.ContainsFunc(f.sharingCandidates, isSame) {
		f.sharingCandidates = append(f.sharingCandidates, d)
	}
}

// examineSharing confirms one that only the new code has shown, if any.
func (f *fuzzer) examineSharing(ctx context.Context) error {
	const tries = 3
	suspects := slices.DeleteFunc(f.sharingCandidates, func(d *divergence) bool { return f.oldPatterns[d.pattern()] || !f.plan.IsValid(d.program) })
	slices.SortStableFunc(suspects, func(a, b *divergence) int { return cmp.Compare(a.share.With, b.share.With) })
	if fair := slices.DeleteFunc(slices.Clone(suspects), f.hasRawLiteral); len(fair) > 0 {
		suspects = fair
	}
	for _, d := range suspects[:min(len(suspects), tries)] {
		if f.has(Sharing) || !f.isWorthExamining(d) || f.tried == 0 {
			break
		}
		// Two results that share with a variable mostly share with each other, which a test can show.
		if d.share.With == probe.WithState {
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

// sharingWords says what each version gives, from the names that the example has for the two sides.
func sharingWords(share *probe.Share, result, other string) [2]string {
	switch share.With {
	case probe.WithCallback:
		return [2]string{"its callback other memory each time", "its callback the same memory again, so that it cannot keep what it is given"}
	case probe.WithReceiver:
		other = "its receiver " + other
	case probe.WithState:
		other = "the package variable " + other
	}
	if share.Spare {
		other += ", through spare capacity that append would write to"
	}
	return [2]string{result + " with memory of its own", result + " sharing memory with " + other}
}
