package oldnew

import (
	"cmp"
	"go/types"
	"slices"
	"time"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
)

// A fuzzTarget gives inputs to one function, which may be a changed one or its caller.
type fuzzTarget struct {
	*testedPackage
	decl *code.Decl
	// skipReason is why it cannot run, and needsTrust whether Options.Unsafe would lift that.
	skipReason      string
	needsUnsafe     bool
	unlinked        bool // whether the obstacle is that a binary did not build
	wanted, started bool
	// spent is the clock that budgets go by. It counts what the trial's processes cost,
	// so that a busy machine tries as many inputs as an idle one.
	spent time.Duration

	plan         *input.Plan
	funcReach    [2]*code.Reach // of the function
	programReach [2]*code.Reach // of all that its programs call
	processReach [2]*code.Reach // the same with subject.start, if there is that
	watched      []string       // package variables
	funcDict     input.Dictionary
	namedSize    int // of the programs being run, if they were made to have one
	oldPatterns  map[sharingPattern]bool

	findings
}

// targetOf plans a function's trial, once.
func (tp *testedPackage) targetOf(d *code.Decl) *fuzzTarget {
	if tp.targets[d.Key] == nil {
		t := &fuzzTarget{testedPackage: tp, decl: d, oldPatterns: map[sharingPattern]bool{}}
		t.skipReason, tp.targets[d.Key] = t.prepare(), t
	}
	return tp.targets[d.Key]
}

func (t *fuzzTarget) prepare() (obstacle string) {
	d, trusted := t.decl, t.isTrusted(t.decl)
	switch {
	case d.IsInit() || d.IsMain():
		return "it cannot be called"
	case t.pair.Old.Decl(d.Key) == nil:
		return "it is new"
	case !t.pair.SameType(d.Key):
		return "its signature changed"
	}
	for side, v := range t.pair.Versions() {
		if t.funcReach[side] = v.Reach().With([]code.Key{d.Key}); t.funcReach[side].Hazard != "" && !trusted {
			t.needsUnsafe = true
			return "it can reach " + t.funcReach[side].Hazard
		}
	}
	if t.needsUnsafe = t.initHazard != "" && !trusted; t.needsUnsafe {
		return "loading its package calls " + t.initHazard
	}
	if !trusted {
		t.processReach = t.initReach
	}
	if hazard := t.widenProcessReach([]code.Key{d.Key}); hazard != "" {
		t.needsUnsafe = true
		return "with the initialisers of its package it can reach " + hazard
	}
	t.programReach = t.funcReach
	state := t.pair.State(d, t.funcReach)
	for _, v := range state.Watched {
		t.watched = append(t.watched, v.Name)
	}
	var err error
	if t.plan, err = t.catalog.Plan(d, state, t.admit); err != nil {
		return err.Error()
	}
	t.fillFuncDict()
	return ""
}

// admit widens the trial's reach by an op, if it stays harmless. To vouch for a function
// is not to vouch for the other methods of its receiver.
func (t *fuzzTarget) admit(op *input.Op) bool {
	if len(op.Uses)+len(op.Invokes) == 0 {
		return true
	}
	var wider [2]*code.Reach
	for side, v := range t.pair.Versions() {
		wider[side] = t.programReach[side].With(op.Uses, op.Invokes...)
		alone := wider[side]
		if t.programReach[side].Hazard != "" {
			alone = v.Reach().With(op.Uses, op.Invokes...)
		}
		if d := v.Decl(op.Key); alone.Hazard != "" && (d == nil || !t.isTrusted(d)) || op.IsMethod() && d != nil && d.ReturnsCapacity() {
			return false
		}
	}
	if t.widenProcessReach(op.Uses, op.Invokes...) != "" {
		return false
	}
	t.programReach = wider
	return true
}

// widenProcessReach adds to what the unconfined processes may run, unless that brings a hazard.
func (t *fuzzTarget) widenProcessReach(keys []code.Key, invoked ...string) (hazard string) {
	if t.processReach[oldSide] == nil {
		return ""
	}
	wider := [2]*code.Reach{t.processReach[oldSide].With(keys, invoked...), t.processReach[newSide].With(keys, invoked...)}
	if hazard = cmp.Or(wider[newSide].Hazard, wider[oldSide].Hazard); hazard == "" {
		t.processReach = wider
	}
	return hazard
}

// fillFuncDict fills the near dictionary from both versions, the most telling first: from the
// function and the edited code that it depends on, then from what those name, then from the rest.
func (t *fuzzTarget) fillFuncDict() {
	var core, all []*code.Decl
	for side, v := range t.pair.Versions() {
		all = append(all, t.funcReach[side].Decls()...)
		all = append(all, slices.DeleteFunc(slices.Clone(v.Package(t.path).Decls), func(d *code.Decl) bool { return !d.IsInit() || !t.pair.Edited(d.Key) })...)
	}
	all = slices.DeleteFunc(all, func(d *code.Decl) bool { return !t.pair.New.IsOwn(d.Path) })
	for _, d := range all {
		if d.Key == t.decl.Key || t.pair.Edited(d.Key) {
			core = append(core, d)
		}
	}
	named := slices.DeleteFunc(slices.Clone(all), func(d *code.Decl) bool {
		return !slices.ContainsFunc(core, func(c *code.Decl) bool { return c.Mentions(d.Key) })
	})
	for _, d := range slices.Concat(core, named, all) {
		t.funcDict.Add(d.Constants()...)
		t.funcDict.AddKeys(d.RequestKeys()...)
	}
}

func (t *fuzzTarget) traits() code.Traits {
	return t.programReach[oldSide].Traits | t.programReach[newSide].Traits
}

// isPublic reports whether code that whet cannot see may call a function.
func isPublic(d *code.Decl) bool {
	recv := d.Object.(*types.Func).Signature().Recv()
	return d.Object.Exported() && (recv == nil || code.NamedOf(recv.Type()).Obj().Exported())
}
