package oldnew

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

// A divergence is the first point at which two runs of a program part.
type divergence struct {
	kind    Kind
	program probe.Program
	runs    [2]run
	event   int // an index, unless the second run did not return
	// Unless one run panicked, these say what differs.
	observations [2]probe.Observation
	facts        [2]probe.Fact
	share        *probe.Share // or else this does, for a result that is right as it stands
	// intermittent is whether it takes several runs of the program to show.
	intermittent bool
}

// calls returns the first run's events, up to the one that differs.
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

// isDecisive reports whether the runs cannot be compared any further.
func (d *divergence) isDecisive() bool { return d.share == nil && d.kind != Emptiness }

// divergences returns at most one of each kind, the worst first. There are none if two runs
// agree, or if the first shows the program to be no fair input.
func (t *fuzzTarget) divergences(program probe.Program, runs [2]run) (all []*divergence) {
	all, agreed := t.compareRuns(program, runs)
	if d := t.newSharing(program, runs, agreed); d != nil && !slices.ContainsFunc(all, d.isOfKind) {
		all = append(all, d)
	}
	slices.SortStableFunc(all, worstFirst)
	return all
}

func worstFirst(a, b *divergence) int { return a.kind.rank() - b.kind.rank() }

func (d *divergence) isOfKind(other *divergence) bool { return d.kind == other.kind }

// diverge returns the worst divergence in what two runs gave, or nil.
func (t *fuzzTarget) diverge(program probe.Program, runs [2]run) *divergence {
	if all, _ := t.compareRuns(program, runs); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// divergeLike returns a divergence that can stand for another, or nil. In a fresh process a
// wrong value may turn into a panic.
func (t *fuzzTarget) divergeLike(model *divergence, program probe.Program, runs [2]run) *divergence {
	for _, d := range t.divergences(program, runs) {
		if d.isOfKind(model) || d.isDecisive() && model.isDecisive() {
			return d
		}
	}
	return nil
}

// compareRuns returns the first place at which one run has nil for empty, and then the first
// decisive divergence, as far as there are those. agreed counts the calls before the latter.
func (t *fuzzTarget) compareRuns(program probe.Program, runs [2]run) (all []*divergence, agreed int) {
	switch {
	case runs[oldSide].end != returned || panics(runs[oldSide], probe.NilPanic):
		return nil, 0
	case runs[newSide].end == outOfMemory && t.catalog.HasLarge(program): // it may only need a little more than the old
		return nil, 0
	case runs[newSide].end != returned:
		if panics(runs[oldSide], probe.OtherPanic, probe.OwnPanic) {
			return nil, 0
		}
		return []*divergence{{kind: Failure, program: program, runs: runs}}, 0
	}
	w := stateTracker{Catalog: t.catalog, program: program, state: [2]map[string]probe.Observation{{}, {}}}
	for ; agreed < min(len(runs[oldSide].Events), len(runs[newSide].Events)); agreed++ {
		a, b := runs[oldSide].Events[agreed], runs[newSide].Events[agreed]
		here := divergence{kind: Failure, program: program, runs: runs, event: agreed}
		switch {
		case a.ID != b.ID:
			return all, agreed
		case (a.Panic == probe.NoPanic) != (b.Panic == probe.NoPanic), a.Panic == probe.OwnPanic && b.Panic == probe.OwnPanic && a.Text != b.Text:
			return append(all, new(here)), agreed
		case a.Panic != probe.NoPanic:
			continue
		}
		for _, d := range w.differences(here, a, b) {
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

func panics(r run, kinds ...probe.Panic) bool {
	return slices.ContainsFunc(r.Events, func(e probe.Event) bool { return slices.Contains(kinds, e.Panic) })
}

// A stateTracker follows the variables of two runs from call to call.
type stateTracker struct {
	*input.Catalog
	program probe.Program
	state   [2]map[string]probe.Observation
	unequal []string // the variables that differed before any call
}

// differences returns the ways in which a call leaves variables different, at one place.
func (st *stateTracker) differences(here divergence, a, b probe.Event) (all []*divergence) {
	for _, name := range st.update(true, a, b) {
		if st.state[oldSide][name].Text != st.state[newSide][name].Text {
			st.unequal = append(st.unequal, name)
		}
	}
	for _, name := range st.update(false, a, b) {
		here.observations = [2]probe.Observation{st.state[oldSide][name], st.state[newSide][name]}
		if here.observations[oldSide].Text == here.observations[newSide].Text || slices.Contains(st.unequal, name) {
			continue
		}
		overwritten, counts := st.judgeChange(name, a)
		if !counts {
			continue
		}
		for kind, facts := range differingFacts(here.observations) {
			d := here
			if d.kind, d.facts = kind, facts; overwritten {
				d.kind = Sharing
			}
			if isErrorOrNot(&d) || !st.Has(st.program, func(op *input.Op) bool { return op.Failing }) {
				all = append(all, &d)
			}
		}
	}
	return all
}

// update takes in the sights from before a call or after it, and returns their names, results first.
func (st *stateTracker) update(earlier bool, events ...probe.Event) (names []string) {
	for side, e := range events {
		for _, sight := range e.Observed {
			if sight.Before != earlier {
				continue
			}
			if st.state[side][sight.Name] = sight; isResultOf(e.ID, sight.Name) {
				names = slices.Insert(names, countResults(e.ID, names), sight.Name)
			} else {
				names = append(names, sight.Name)
			}
		}
	}
	return names
}

func isResultOf(id int, name string) bool {
	return strings.HasPrefix(name, strings.TrimSuffix(probe.ResultName(id, 0), "0"))
}

func countResults(id int, names []string) (n int) {
	for n < len(names) && isResultOf(id, names[n]) {
		n++
	}
	return n
}

// judgeChange reports whether a caller could object to a change in a variable, and whether that is
// an earlier result which the call wrote over. Whether one shares memory with its source may turn
// on spare capacity. So that counts only for a string, which must never change, and where the
// next call of the same function has begun to write over it.
func (st *stateTracker) judgeChange(name string, old probe.Event) (overwritten, counts bool) {
	for v := range input.Walk(st.program) {
		if v.Op != 0 && v.ID != old.ID && len(v.Then) == 0 && isResultOf(v.ID, name) {
			isString := strings.HasPrefix(st.state[oldSide][name].Text, `"`)
			return true, (v.Op == old.Op || isString) && !slices.ContainsFunc(old.Observed, func(s probe.Observation) bool { return s.Name == name })
		}
	}
	return false, true
}

// isErrorOrNot reports whether one run gave an error and the other none.
func isErrorOrNot(d *divergence) bool {
	return d.facts[oldSide].Expr == d.observations[oldSide].Name+" == nil" && strings.Contains(d.observations[oldSide].Text+d.observations[newSide].Text, "error(")
}

// differingFacts compares the facts that both sights have. It yields the first that is nil
// against empty, and ends at the first that differs in value.
func differingFacts(sights [2]probe.Observation) iter.Seq2[Kind, [2]probe.Fact] {
	return func(yield func(Kind, [2]probe.Fact) bool) {
		others := map[string]probe.Fact{}
		for _, fact := range sights[newSide].Facts {
			others[fact.Expr] = fact
		}
		sawEmpty := false
		for _, fact := range sights[oldSide].Facts {
			other, ok := others[fact.Expr]
			if !ok || other.Value == fact.Value || withoutPlaces(other.Value) == withoutPlaces(fact.Value) {
				continue
			}
			if !isNilAgainstEmpty(sights, fact) {
				yield(Value, [2]probe.Fact{fact, other})
				return
			}
			if !sawEmpty && !yield(Emptiness, [2]probe.Fact{fact, other}) {
				return
			}
			sawEmpty = true
		}
	}
}

// isNilAgainstEmpty reports that of a fact that differs.
func isNilAgainstEmpty(sights [2]probe.Observation, fact probe.Fact) bool {
	expr, ok := strings.CutSuffix(fact.Expr, " == nil")
	saysEmpty := func(f probe.Fact) bool {
		return f.Value == "0" && f.Expr == "len("+expr+")" || f.Value == "" && f.Expr == "string("+expr+")"
	}
	return ok && (slices.ContainsFunc(sights[oldSide].Facts, saysEmpty) || slices.ContainsFunc(sights[newSide].Facts, saysEmpty))
}

// withoutPlaces blanks the source positions in a text, which move with any edit.
func withoutPlaces(text string) string {
	if !strings.Contains(text, ".go") {
		return text
	}
	return regexp.MustCompile(`[^\s"]*whet-\w+[/\\][^\s"]*\.go(:\d+)?|\.go:\d+`).ReplaceAllString(text, "")
}
