package oldnew

import (
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A divergence is the first point at which two runs of a program part.
type divergence struct {
	kind    Kind
	program probe.Program
	runs    [2]run
	event   int // the index of the call that shows it; unused if the new run did not return

	// For a value that differs, these are its variable and the first fact of it that does.
	observations [2]probe.Observation
	facts        [2]probe.Fact
	// share is set instead for a result whose value is right, but whose memory is shared.
	share *probe.Share

	// intermittent is whether it takes several runs of the program to show.
	intermittent bool
}

// calls returns the old run's events, up to the one that differs.
func (d *divergence) calls() []probe.Event {
	if d.runs[newSide].end != returned {
		return d.runs[oldSide].Events
	}
	return d.runs[oldSide].Events[:d.event+1]
}

// lastCall returns the op of the call that differs, or a blank one if no call was made.
func (tp *testedPackage) lastCall(d *divergence) *input.Op {
	if calls := d.calls(); len(calls) > 0 {
		return tp.catalog.Op(calls[len(calls)-1].Op)
	}
	return new(input.Op)
}

// isFailure reports whether either run panicked or did not return.
func (d *divergence) isFailure() bool { return d.kind == Failure }

// isDecisive reports whether the runs cannot be compared any further. After shared memory, or
// nil against empty, they still can.
func (d *divergence) isDecisive() bool { return d.share == nil && d.kind != Emptiness }

func (d *divergence) isOfKind(other *divergence) bool { return d.kind == other.kind }

func (d *divergence) sharesWith(with probe.Sharer) bool {
	return d.share != nil && d.share.With == with
}

func worstFirst(a, b *divergence) int { return a.kind.rank() - b.kind.rank() }

// divergences returns at most one of each kind, the worst first. There are none if two runs
// agree, or if the old one shows the program to be no fair input.
func (t *fuzzTarget) divergences(program probe.Program, runs [2]run) (all []*divergence) {
	all, agreed := t.compareRuns(program, runs)
	if d := t.newSharing(program, runs, agreed); d != nil && !slices.ContainsFunc(all, d.isOfKind) {
		all = append(all, d)
	}
	slices.SortStableFunc(all, worstFirst)
	return all
}

// diverge returns the worst divergence in what two runs gave, or nil. It ignores shared memory.
func (t *fuzzTarget) diverge(program probe.Program, runs [2]run) *divergence {
	if all, _ := t.compareRuns(program, runs); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// divergeLike returns a divergence of two runs that can stand for model, or nil. Any decisive
// one stands for any other, since in a fresh process a wrong value may turn into a panic.
func (t *fuzzTarget) divergeLike(model *divergence, program probe.Program, runs [2]run) *divergence {
	for _, d := range t.divergences(program, runs) {
		bothDecisive := d.isDecisive() && model.isDecisive()
		if d.isOfKind(model) || bothDecisive {
			return d
		}
	}
	return nil
}

// compareRuns goes through two runs call by call. It returns the first place at which one has
// nil for empty, and then the first decisive divergence, as far as there are those. agreed counts
// the calls before the decisive one.
func (t *fuzzTarget) compareRuns(program probe.Program, runs [2]run) (all []*divergence, agreed int) {
	if !t.isFairInput(program, runs) {
		return nil, 0
	}
	if runs[newSide].end != returned {
		return []*divergence{{kind: Failure, program: program, runs: runs}}, 0
	}
	tracker := newStateTracker(t.catalog, program)
	for ; agreed < min(len(runs[oldSide].Events), len(runs[newSide].Events)); agreed++ {
		oldCall, newCall := runs[oldSide].Events[agreed], runs[newSide].Events[agreed]
		here := divergence{kind: Failure, program: program, runs: runs, event: agreed}
		switch {
		case oldCall.ID != newCall.ID: // the runs have gone on to different calls
			return all, agreed
		case panicsDiffer(oldCall, newCall):
			return append(all, new(here)), agreed
		case oldCall.Panic != probe.NoPanic: // both panicked, and left nothing to compare
			continue
		}
		for _, d := range tracker.differences(here, oldCall, newCall) {
			if d.isDecisive() {
				return append(all, d), agreed
			}
			if len(all) == 0 {
				all = append(all, d)
			}
		}
	}
	return all, agreed
}

// isFairInput reports whether the new version can be held to what the old one did with a program.
func (t *fuzzTarget) isFairInput(program probe.Program, runs [2]run) bool {
	switch {
	case runs[oldSide].end != returned || panics(runs[oldSide], probe.NilPanic) || wasRefused(runs):
		return false
	case runs[newSide].end == outOfMemory && t.catalog.HasLarge(program):
		return false // the new version may only need a little more than the old
	case runs[newSide].end != returned:
		return !panics(runs[oldSide], probe.OtherPanic, probe.OwnPanic) // or else both failed
	}
	return true
}

// panicsDiffer reports whether only one call panicked, or the package raised both panics with
// different texts. The wording of other panics is not the user's choice.
func panicsDiffer(a, b probe.Event) bool {
	if a.Panic == probe.OwnPanic && b.Panic == probe.OwnPanic {
		return a.Text != b.Text
	}
	return (a.Panic == probe.NoPanic) != (b.Panic == probe.NoPanic)
}

// panics reports whether any call of a run had a panic of some kinds.
func panics(r run, kinds ...probe.Panic) bool {
	return slices.ContainsFunc(r.Events, func(e probe.Event) bool { return slices.Contains(kinds, e.Panic) })
}
