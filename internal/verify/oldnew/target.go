package oldnew

import (
	"cmp"
	"go/types"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
)

// A fuzzTarget is a function that gets generated programs: a changed one, or a caller of one.
type fuzzTarget struct {
	*testedPackage
	decl *code.Decl

	skipReason  string // why it cannot be run, or empty
	needsUnsafe bool   // whether Options.Unsafe would lift that reason
	unlinked    bool   // whether the reason is that a binary did not build
	wanted      bool   // whether a changed function may need it, so that it is built in
	isEntry     bool   // whether it was chosen for what the tests give it
	started     bool

	// Each of these reaches includes the one before.
	funcReach    [2]*code.Reach // what the function can run
	programReach [2]*code.Reach // what its programs can, with their constructors and methods
	processReach [2]*code.Reach // that and initReach; nil if that is, or if the user vouches for it

	readsBytes, readsRunes bool // whether edited code in its reach does
	// synchronises is whether edited code in its reach uses locks or atomics. Its calls are then
	// interleaved, with a pause at each of these sites.
	synchronises bool
	pauses       [2][]int

	awaitsField  bool // as [code.Pair.AwaitsNewField]
	changesState bool // whether it may carry something else from call to call than it did

	plan     *input.Plan
	recorder *recorder        // nil if no tests could give it seeds
	watched  []string         // the package variables that are compared after each call
	funcDict input.Dictionary // the values in the code that the function can reach

	// spent is the clock that budgets go by. It counts what the target's processes cost,
	// so that a busy machine tries as many inputs as an idle one.
	spent       time.Duration
	effort      effort                  // by that clock
	namedSize   int                     // the size that the current programs were made to have, or 0
	oldPatterns map[sharingPattern]bool // the sharing that the old version has shown
	oldVaries   bool                    // whether it has given several answers to one program
	loaded      [2]map[int]bool         // the sites that initialisers passed
	system      systemUse
	// blockedLiterals counts the programs with a raw literal on which the old version blocked.
	blockedLiterals int

	findings
}

// targetOf plans a function's target, once.
func (tp *testedPackage) targetOf(d *code.Decl) *fuzzTarget {
	if tp.targets[d.Key] == nil {
		t := &fuzzTarget{testedPackage: tp, decl: d, oldPatterns: map[sharingPattern]bool{}}
		t.skipReason = t.prepare()
		tp.targets[d.Key] = t
	}
	return tp.targets[d.Key]
}

// prepare works out what the target's programs may contain, or why there can be none.
func (t *fuzzTarget) prepare() (skipReason string) {
	d := t.decl
	switch {
	case d.Func() == nil:
		return "it is a variable"
	case d.IsInit() || d.IsMain():
		return "it cannot be called"
	case t.pair.Old.Decl(d.Key) == nil:
		return "it is new"
	case !t.pair.SameType(d.Key):
		return "its signature changed"
	}
	if reason := t.checkSafety(); reason != "" {
		t.needsUnsafe = true
		return reason
	}
	t.programReach = t.funcReach
	t.awaitsField = t.pair.AwaitsNewField(d, t.funcReach[newSide])
	var state code.State
	if d.Path == t.path { // another package's variables cannot be named
		state = t.pair.State(d, t.funcReach)
	}
	for _, v := range state.Watched {
		t.watched = append(t.watched, v.Name)
	}
	var err error
	if t.plan, err = t.catalog.Plan(d, state, t.admit); err != nil {
		return err.Error()
	}
	t.planStories()
	t.fillFuncDict()
	t.planSweeps()
	return ""
}

// checkSafety finds what the function can reach. It returns why the function must not be run, or
// "" if it is harmless or sandboxed, or the user vouches for it.
func (t *fuzzTarget) checkSafety() (reason string) {
	keys, mayReachAnything := []code.Key{t.decl.Key}, t.isTrusted(t.decl) || t.isSandboxed()
	for side, v := range t.pair.Versions() {
		t.funcReach[side] = v.Reach().With(keys)
		if hazard := t.funcReach[side].Hazard; hazard != "" && !mayReachAnything {
			return "it can reach " + hazard
		}
	}
	if mayReachAnything {
		return ""
	}
	if t.initHazard != "" {
		return "loading its package calls " + t.initHazard
	}
	t.processReach = t.initReach
	if hazard := t.widenProcessReach(keys); hazard != "" {
		return "with the initialisers of its package it can reach " + hazard
	}
	return ""
}

// admit reports whether programs may contain an op, and if so adds it to their reach.
func (t *fuzzTarget) admit(op *input.Op) bool {
	if len(op.Uses)+len(op.Invokes) == 0 {
		return true
	}
	var wider [2]*code.Reach
	for side, v := range t.pair.Versions() {
		wider[side] = t.programReach[side].With(op.Uses, op.Invokes...)
		hazard := wider[side].Hazard
		// To vouch for a function is not to vouch for the other methods of its receiver. So where
		// the reach has a hazard already, the op is judged by itself.
		if t.programReach[side].Hazard != "" && !t.isSandboxed() {
			hazard = v.Reach().With(op.Uses, op.Invokes...).Hazard
		}
		d := v.Decl(op.Key)
		trusted := d != nil && t.isTrusted(d)
		if hazard != "" && !trusted && !t.isSandboxed() {
			return false
		}
		if op.IsMethod() && d != nil && d.ReturnsCapacity() {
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
	var wider [2]*code.Reach
	for side, reach := range t.processReach {
		wider[side] = reach.With(keys, invoked...)
	}
	hazard = cmp.Or(wider[newSide].Hazard, wider[oldSide].Hazard)
	if hazard == "" {
		t.processReach = wider
	}
	return hazard
}

// fillFuncDict collects constants from both versions, the most telling first: from the function
// and the edited code that it depends on, then from what those name, then from the rest.
func (t *fuzzTarget) fillFuncDict() {
	var core, all []*code.Decl
	for side, v := range t.pair.Versions() {
		all = append(all, t.funcReach[side].Decls()...)
		for _, d := range v.Package(t.path).Decls {
			if d.IsInit() && t.pair.Edited(d.Key) {
				all = append(all, d)
			}
		}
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
	if d.Func() == nil {
		return d.Object.Exported()
	}
	recv := d.Object.(*types.Func).Signature().Recv()
	hasPrivateReceiver := recv != nil && !code.NamedOf(recv.Type()).Obj().Exported()
	return d.Object.Exported() && !hasPrivateReceiver
}
