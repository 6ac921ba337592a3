package oldnew

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A stateTracker follows the variables of two runs from call to call. It is needed because the
// probe reports a variable only when that is new or has changed.
type stateTracker struct {
	catalog *input.Catalog
	program probe.Program
	state   [2]map[string]probe.Observation // the latest of each variable
	unequal []string                        // the variables that differed before any call had them
}

func newStateTracker(catalog *input.Catalog, program probe.Program) *stateTracker {
	return &stateTracker{catalog: catalog, program: program, state: [2]map[string]probe.Observation{{}, {}}}
}

// differences returns the ways in which one call leaves the variables of the two runs different.
// Each is a copy of here, with its kind and facts filled in.
func (st *stateTracker) differences(here divergence, oldCall, newCall probe.Event) (all []*divergence) {
	for _, name := range st.update(true, oldCall, newCall) {
		if st.isDifferent(name) {
			st.unequal = append(st.unequal, name)
		}
	}
	for _, name := range st.update(false, oldCall, newCall) {
		if !st.isDifferent(name) || slices.Contains(st.unequal, name) {
			continue
		}
		overwritten, matters := st.judgeChange(name, oldCall)
		if !matters {
			continue
		}
		here.observations = [2]probe.Observation{st.state[oldSide][name], st.state[newSide][name]}
		for kind, facts := range differingFacts(here.observations) {
			d := here
			d.kind, d.facts = kind, facts
			if overwritten {
				d.kind = Sharing
			}
			// How far a function gets with a failing writer depends on its buffering.
			if isErrorOrNot(&d) || !st.hasFailingWriter() {
				all = append(all, &d)
			}
		}
	}
	return all
}

func (st *stateTracker) isDifferent(name string) bool {
	return st.state[oldSide][name].Text != st.state[newSide][name].Text
}

func (st *stateTracker) hasFailingWriter() bool {
	return st.catalog.Has(st.program, func(op *input.Op) bool { return op.Failing })
}

// update takes in what each side observed before a call, or else after it. It returns the names
// of those variables, with the call's results first, as they make the plainest example.
func (st *stateTracker) update(beforeCall bool, events ...probe.Event) (names []string) {
	for side, e := range events {
		for _, o := range e.Observed {
			if o.Before != beforeCall {
				continue
			}
			st.state[side][o.Name] = o
			if probe.IsResultOf(e.ID, o.Name) {
				names = slices.Insert(names, leadingResults(e.ID, names), o.Name)
			} else {
				names = append(names, o.Name)
			}
		}
	}
	return names
}

// leadingResults counts the results of a call at the start of a list of names.
func leadingResults(id int, names []string) (n int) {
	for n < len(names) && probe.IsResultOf(id, names[n]) {
		n++
	}
	return n
}

// judgeChange reports whether a variable that differs after a call is an earlier call's result,
// which this one wrote over, and whether a caller could object to the difference.
//
// Whether a result shares memory with its source may turn on spare capacity. So to write over one
// matters only where the old code left it alone, and then only for a string or an error, which must
// never change, or where the next call of the same function does it.
func (st *stateTracker) judgeChange(name string, oldCall probe.Event) (overwritten, matters bool) {
	for v := range input.Walk(st.program) {
		// A result that has methods called on it is meant to change.
		isOtherPlainCall := v.Op != 0 && v.ID != oldCall.ID && len(v.Then) == 0 && v.Label == 0
		if !isOtherPlainCall || !probe.IsResultOf(v.ID, name) {
			continue
		}
		isString := strings.HasPrefix(st.state[oldSide][name].Text, `"`)
		hasError := strings.Contains(st.state[oldSide][name].Text, "error(")
		mustLast := isString || hasError || v.Op == oldCall.Op
		oldChangedIt := slices.ContainsFunc(oldCall.Observed, func(o probe.Observation) bool { return o.Name == name })
		return true, mustLast && !oldChangedIt
	}
	return false, true
}

// isErrorOrNot reports whether one run gave an error and the other none.
func isErrorOrNot(d *divergence) bool {
	was, now := d.observations[oldSide], d.observations[newSide]
	return d.facts[oldSide].Expr == was.Name+" == nil" && strings.Contains(was.Text+now.Text, "error(")
}

// differingFacts compares the facts that both observations have. It yields the first that is nil
// against empty, and ends at the first that differs in value.
func differingFacts(observations [2]probe.Observation) iter.Seq2[Kind, [2]probe.Fact] {
	return func(yield func(Kind, [2]probe.Fact) bool) {
		newFacts := map[string]probe.Fact{}
		for _, fact := range observations[newSide].Facts {
			newFacts[fact.Expr] = fact
		}
		sawEmpty := false
		for _, was := range observations[oldSide].Facts {
			now, ok := newFacts[was.Expr]
			if !ok || now.Value == was.Value || withoutPlaces(now.Value) == withoutPlaces(was.Value) {
				continue
			}
			if !isNilAgainstEmpty(observations, was) {
				yield(Value, [2]probe.Fact{was, now})
				return
			}
			if !sawEmpty && !yield(Emptiness, [2]probe.Fact{was, now}) {
				return
			}
			sawEmpty = true
		}
	}
}

// isNilAgainstEmpty reports whether a fact that differs is "x == nil", and the x that is not nil
// is empty.
func isNilAgainstEmpty(observations [2]probe.Observation, fact probe.Fact) bool {
	expr, ok := strings.CutSuffix(fact.Expr, " == nil")
	if !ok {
		return false
	}
	saysEmpty := func(f probe.Fact) bool {
		isEmptyList := f.Value == "0" && f.Expr == "len("+expr+")"
		isEmptyBytes := f.Value == "" && f.Expr == "string("+expr+")"
		return isEmptyList || isEmptyBytes
	}
	return slices.ContainsFunc(observations[oldSide].Facts, saysEmpty) ||
		slices.ContainsFunc(observations[newSide].Facts, saysEmpty)
}

// withoutPlaces blanks the source positions in a text, which move with any edit. It matches a
// path in a scratch folder, or the line number after any other Go file. It also blanks the number
// that tells one process's folder or binary from another's.
// And it blanks what may be an address, as %v prints of a pointer. Only an aligned one is taken for
// that, so a number that is wrong in hexadecimal still shows on most inputs.
func withoutPlaces(text string) string {
	if strings.Contains(text, "0x") {
		text = alignedAddress().ReplaceAllString(text, "0x")
	}
	if !strings.Contains(text, ".go") && !strings.Contains(text, "whet-") {
		return text
	}
	return regexp.MustCompile(`[^\s"]*whet-\w+[/\\][^\s"]*\.go(:\d+)?|\.go:\d+|whet-\w+[/\\]\d+-`).ReplaceAllString(text, "")
}

var alignedAddress = lazy.Regexp(`0x[0-9a-f]{5,11}[08]\b`)
