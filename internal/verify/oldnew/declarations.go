package oldnew

import (
	"context"
	"errors"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// A variable differs only if it does so in this many processes of each version, since an
	// initialiser may go by the order of a map.
	valueRuns = 4
	// tableSize is the number of entries that a variable is described for, as of a table of all 16-bit codes.
	tableSize = 1 << 16
)

// planDeclarations finds the changes that no call of a function need show. It makes entries for
// constants and for what was removed, and picks the variables whose values are to be compared.
func (tp *testedPackage) planDeclarations() {
	for _, d := range slices.Concat(tp.pair.Removed(tp.path), tp.pair.RemovedInits(tp.path)) {
		f := tp.entryFor(nil)
		f.Name, _, _ = strings.Cut(d.Name, "#")
		f.Outcome, f.Reason = NotCompared, "it was removed, and other code may use it or look for it"
		if d.IsInit() {
			f.Reason = "it was removed, and what it did shows through no variable of its package"
		}
		tp.declarations = append(tp.declarations, f)
	}
	for _, d := range tp.pair.New.Package(tp.path).Decls {
		old := tp.pair.Old.Decl(d.Key)
		if d.IsAPI() && d.Func() == nil && old != nil && tp.pair.Edited(d.Key) {
			tp.compareDeclared(old, d)
		}
	}
	for _, d := range tp.pair.AffectedValues(tp.path) {
		t := &fuzzTarget{testedPackage: tp, decl: d, namedSize: tableSize}
		if reason := t.checkSafety(); reason != "" {
			tp.leaveUncompared(d, reason)
			continue
		}
		if t.programReach = t.funcReach; tp.values == nil {
			tp.values = t
		}
		tp.values.watched = append(tp.values.watched, d.Name)
	}
}

// compareDeclared compares what the source says of an edited constant or variable of the API.
func (tp *testedPackage) compareDeclared(old, now *code.Decl) {
	was, wasConstant := old.Object.(*types.Const)
	is, isConstant := now.Object.(*types.Const)
	_, isType := now.Object.(*types.TypeName)
	switch {
	case wasConstant && isConstant && was.Val().ExactString() != is.Val().ExactString():
		tp.addDifference(now, &Difference{Kind: Value, Input: now.Name, Old: was.Val().String(), New: is.Val().String()})
	case !isType && (!tp.pair.SameType(now.Key) || wasConstant != isConstant):
		tp.leaveUncompared(now, "its type changed, or whether it is a constant")
	}
}

func (tp *testedPackage) addDifference(d *code.Decl, diff *Difference) {
	f := tp.entryFor(d)
	f.Outcome, f.Differences, f.Difference = Differs, []*Difference{diff}, diff
	tp.declarations = append(tp.declarations, f)
}

func (tp *testedPackage) leaveUncompared(d *code.Decl, reason string) {
	f := tp.entryFor(d)
	f.Outcome, f.Reason = NotCompared, reason
	tp.declarations = append(tp.declarations, f)
}

// compareValues compares some variables as the package's initialisers leave them.
func (tp *testedPackage) compareValues(ctx context.Context) error {
	if tp.values == nil {
		return nil
	}
	suspects, err := tp.values.differingValues(ctx)
	if failure, ok := errors.AsType[*startError](err); ok {
		for _, name := range tp.values.watched {
			tp.leaveUncompared(tp.pair.New.Decl(code.Key{Path: tp.path, Name: name}), failure.Error())
		}
		return nil
	}
	for _, name := range tp.values.watched {
		facts, differs := suspects[name]
		if !differs {
			continue
		}
		d := tp.pair.New.Decl(code.Key{Path: tp.path, Name: name})
		shown := func(side int) string { return excerpt(spellShort(facts[side].Value), 0, maxShown) }
		diff := &Difference{Kind: Value, Input: excerpt(facts[oldSide].Expr, 0, maxInput), Old: shown(oldSide), New: shown(newSide)}
		showsInACall := func(c *changedFunc) bool { return c.direct.worst != nil && c.direct.funcReach[newSide].Has(d.Key) }
		if d.IsAPI() {
			tp.addDifference(d, diff)
		} else if !slices.ContainsFunc(tp.changes, showsInACall) {
			tp.leaveUncompared(d, "no input showed whether it matters that "+diff.String())
		}
	}
	return err
}

// differingValues returns the first fact on which the versions always part, by variable.
func (t *fuzzTarget) differingValues(ctx context.Context) (suspects map[string][2]probe.Fact, _ error) {
	if t.binaries[oldSide] == "" || t.binaries[newSide] == "" {
		return nil, &startError{"the comparison did not build"}
	}
	for n := 0; n == 0 || n < valueRuns && len(suspects) > 0; n++ {
		runs, err := t.runFresh(ctx, probe.Request{Programs: make([]probe.Program, 1), Snapshot: true, Fuel: confirmFuel, Timeout: confirmTimeout})
		if err != nil {
			return nil, err
		}
		if !isClean(runs[0]) {
			return nil, &startError{"its value is too large to compare"}
		}
		again := map[string][2]probe.Fact{}
		for i, name := range t.watched {
			values := [2]probe.Observation{runs[0][oldSide].Events[0].Observed[i], runs[0][newSide].Events[0].Observed[i]}
			for kind, facts := range differingFacts(values) {
				if kind == Value && (n == 0 || suspects[name] == facts) {
					again[name] = facts
				}
			}
		}
		suspects = again
	}
	return suspects, nil
}
