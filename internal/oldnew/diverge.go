package oldnew

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

// A divergence is the first point at which two runs of a program part.
type divergence struct {
	program probe.Program
	runs    [2]run
	event   int // an index, unless the second run did not return
	// Unless one run panicked, these say what differs.
	sights [2]probe.Sight
	facts  [2]probe.Fact
	// sometimes is whether it takes several runs of the program to show.
	sometimes bool
}

// calls returns the first run's events, up to the one that differs.
func (d *divergence) calls() []probe.Event {
	if d.runs[after].end != returned {
		return d.runs[before].Events
	}
	return d.runs[before].Events[:d.event+1]
}

// lastCall returns the op of the call that differs, or a blank one if no call was made.
func (s *subject) lastCall(d *divergence) *input.Op {
	if calls := d.calls(); len(calls) > 0 {
		return s.catalog.Op(calls[len(calls)-1].Op)
	}
	return new(input.Op)
}

// isFailure reports whether either run panicked or did not return.
func (d *divergence) isFailure() bool { return d.sights[before].Name == "" }

// diverge returns nil if two runs agree, or if the first shows the program to be no fair input.
func (t *trial) diverge(program probe.Program, runs [2]run) *divergence {
	switch {
	case runs[before].end != returned || panics(runs[before], probe.NilPanic):
		return nil
	case runs[after].end == outOfMemory && t.catalog.HasLarge(program): // it may only need a little more than the old
		return nil
	case runs[after].end != returned:
		if panics(runs[before], probe.OtherPanic, probe.OwnPanic) {
			return nil
		}
		return &divergence{program: program, runs: runs}
	}
	w := witness{Catalog: t.catalog, program: program, state: [2]map[string]probe.Sight{{}, {}}}
	for i := range min(len(runs[before].Events), len(runs[after].Events)) {
		a, b := runs[before].Events[i], runs[after].Events[i]
		d := &divergence{program: program, runs: runs, event: i}
		switch {
		case a.ID != b.ID:
			return nil
		case (a.Panic == probe.NoPanic) != (b.Panic == probe.NoPanic), a.Panic == probe.OwnPanic && b.Panic == probe.OwnPanic && a.Text != b.Text:
			return d
		case a.Panic == probe.NoPanic && w.differs(d, a, b):
			return d
		}
	}
	return nil
}

func panics(r run, kinds ...probe.Panic) bool {
	return slices.ContainsFunc(r.Events, func(e probe.Event) bool { return slices.Contains(kinds, e.Panic) })
}

// A witness follows the variables of two runs from call to call.
type witness struct {
	*input.Catalog
	program probe.Program
	state   [2]map[string]probe.Sight
	unequal []string // the variables that differed before any call
}

// differs reports whether a call leaves any variable different, and notes how in d.
func (w *witness) differs(d *divergence, a, b probe.Event) bool {
	for _, name := range w.update(true, a, b) {
		if w.state[before][name].Text != w.state[after][name].Text {
			w.unequal = append(w.unequal, name)
		}
	}
	for _, name := range w.update(false, a, b) {
		d.sights = [2]probe.Sight{w.state[before][name], w.state[after][name]}
		if d.sights[before].Text == d.sights[after].Text || slices.Contains(w.unequal, name) || !w.counts(name, a) {
			continue
		}
		var differ bool
		if d.facts, differ = firstDifference(d.sights); differ && (isErrorOrNot(d) || !w.Has(w.program, func(op *input.Op) bool { return op.Failing })) {
			return true
		}
	}
	return false
}

// update takes in the sights from before a call or after it, and returns their names, results first.
func (w *witness) update(earlier bool, events ...probe.Event) (names []string) {
	for side, e := range events {
		for _, sight := range e.Seen {
			if sight.Before != earlier {
				continue
			}
			if w.state[side][sight.Name] = sight; isResultOf(e.ID, sight.Name) {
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

// counts reports whether a caller could object to a change in a variable. Whether an earlier
// result shares memory with its source may turn on spare capacity. So that counts
// only where the next call of the same function has begun to write over it.
func (w *witness) counts(name string, old probe.Event) bool {
	for v := range input.Walk(w.program) {
		if v.Op != 0 && v.ID != old.ID && len(v.Then) == 0 && isResultOf(v.ID, name) {
			return v.Op == old.Op && !slices.ContainsFunc(old.Seen, func(s probe.Sight) bool { return s.Name == name })
		}
	}
	return true
}

// isErrorOrNot reports whether one run gave an error and the other none.
func isErrorOrNot(d *divergence) bool {
	return d.facts[before].Expr == d.sights[before].Name+" == nil" && strings.Contains(d.sights[before].Text+d.sights[after].Text, "error(")
}

// firstDifference compares the facts that both sights have.
func firstDifference(sights [2]probe.Sight) (facts [2]probe.Fact, differ bool) {
	others := map[string]probe.Fact{}
	for _, fact := range sights[after].Facts {
		others[fact.Expr] = fact
	}
	for _, fact := range sights[before].Facts {
		if other, ok := others[fact.Expr]; ok && other.Value != fact.Value && withoutPlaces(other.Value) != withoutPlaces(fact.Value) {
			return [2]probe.Fact{fact, other}, true
		}
	}
	return facts, false
}

// withoutPlaces blanks the source positions in a text, which move with any edit.
func withoutPlaces(text string) string {
	if !strings.Contains(text, ".go") {
		return text
	}
	return regexp.MustCompile(`[^\s"]*whet-\w+[/\\][^\s"]*\.go(:\d+)?|\.go:\d+`).ReplaceAllString(text, "")
}
