package oldnew

import (
	"cmp"
	"go/types"
	"slices"
	"time"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
)

// A trial gives inputs to one function, which may be a changed one or its caller.
type trial struct {
	*subject
	decl *code.Decl
	// obstacle is why it cannot run, and needsTrust whether Options.Unsafe would lift that.
	obstacle        string
	needsTrust      bool
	unlinked        bool // whether the obstacle is that a binary did not build
	wanted, started bool
	// spent is the clock that budgets go by. It counts what the trial's processes cost,
	// so that a busy machine tries as many inputs as an idle one.
	spent time.Duration

	plan      *input.Plan
	own       [2]*code.Reach // of the function
	reach     [2]*code.Reach // of all that its programs call
	whole     [2]*code.Reach // the same with subject.start, if there is that
	watched   []string       // package variables
	near      input.Dictionary
	size      int // of the programs being run, if they were made to have one
	oldHabits map[habit]bool

	results
}

// trialOf plans a function's trial, once.
func (s *subject) trialOf(d *code.Decl) *trial {
	if s.trials[d.Key] == nil {
		t := &trial{subject: s, decl: d, oldHabits: map[habit]bool{}}
		t.obstacle, s.trials[d.Key] = t.prepare(), t
	}
	return s.trials[d.Key]
}

func (t *trial) prepare() (obstacle string) {
	d, trusted := t.decl, t.isTrusted(t.decl)
	switch {
	case d.IsInit() || d.IsMain():
		return "it cannot be called"
	case t.pair.Old.Decl(d.Key) == nil:
		return "it is new"
	case !t.pair.Alike(d.Key):
		return "its signature changed"
	}
	for side, v := range t.pair.Versions() {
		if t.own[side] = v.Reach().With([]code.Key{d.Key}); t.own[side].Hazard != "" && !trusted {
			t.needsTrust = true
			return "it can reach " + t.own[side].Hazard
		}
	}
	if t.needsTrust = t.hazard != "" && !trusted; t.needsTrust {
		return "loading its package calls " + t.hazard
	}
	if !trusted {
		t.whole = t.start
	}
	if hazard := t.widenWhole([]code.Key{d.Key}); hazard != "" {
		t.needsTrust = true
		return "with the initialisers of its package it can reach " + hazard
	}
	t.reach = t.own
	state := t.pair.State(d, t.own)
	for _, v := range state.Watched {
		t.watched = append(t.watched, v.Name)
	}
	var err error
	if t.plan, err = t.catalog.Plan(d, state, t.admit); err != nil {
		return err.Error()
	}
	t.collectWords()
	return ""
}

// admit widens the trial's reach by an op, if it stays harmless. To vouch for a function
// is not to vouch for the other methods of its receiver.
func (t *trial) admit(op *input.Op) bool {
	if len(op.Uses)+len(op.Invokes) == 0 {
		return true
	}
	var wider [2]*code.Reach
	for side, v := range t.pair.Versions() {
		wider[side] = t.reach[side].With(op.Uses, op.Invokes...)
		alone := wider[side]
		if t.reach[side].Hazard != "" {
			alone = v.Reach().With(op.Uses, op.Invokes...)
		}
		if d := v.Decl(op.Key); alone.Hazard != "" && (d == nil || !t.isTrusted(d)) || op.IsMethod() && d != nil && d.TellsCapacity() {
			return false
		}
	}
	if t.widenWhole(op.Uses, op.Invokes...) != "" {
		return false
	}
	t.reach = wider
	return true
}

// widenWhole adds to what the unconfined processes may run, unless that brings a hazard.
func (t *trial) widenWhole(keys []code.Key, invoked ...string) (hazard string) {
	if t.whole[before] == nil {
		return ""
	}
	wider := [2]*code.Reach{t.whole[before].With(keys, invoked...), t.whole[after].With(keys, invoked...)}
	if hazard = cmp.Or(wider[after].Hazard, wider[before].Hazard); hazard == "" {
		t.whole = wider
	}
	return hazard
}

// collectWords fills the near dictionary from both versions, the most telling first: from the
// function and the edited code that it depends on, then from what those name, then from the rest.
func (t *trial) collectWords() {
	var core, all []*code.Decl
	for side, v := range t.pair.Versions() {
		all = append(all, t.own[side].Decls()...)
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
		t.near.Add(d.Constants()...)
		t.near.AddKeys(d.RequestKeys()...)
	}
}

func (t *trial) traits() code.Traits { return t.reach[before].Traits | t.reach[after].Traits }

// isPublic reports whether code that whet cannot see may call a function.
func isPublic(d *code.Decl) bool {
	recv := d.Object.(*types.Func).Signature().Recv()
	return d.Object.Exported() && (recv == nil || code.NamedOf(recv.Type()).Obj().Exported())
}
