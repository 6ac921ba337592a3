package oldnew

// This file plans the measuring of footprints, and decides whose they are. The package comment has
// the method.

import (
	"context"
	"fmt"
	"go/types"
	"maps"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// A Footprint is a cost of the new code that timing a call does not show, and that the old code
// did not have.
type Footprint struct {
	Kind FootprintKind
	// Function is the changed one that has it, with only its name and place.
	Function Function
	// Message starts with the function's name or a small letter, and has no full stop.
	Message string
	Remedy  string // likewise; for Unmeasured, what would settle it
}

// A FootprintKind is a sort of footprint.
type FootprintKind string

// The first five kinds are faults.
const (
	Growth     FootprintKind = "growth"
	Leak       FootprintKind = "leak"
	StartUp    FootprintKind = "start-up"
	Background FootprintKind = "background"
	Slower     FootprintKind = "slower" // only with Options.Costs
	Holds      FootprintKind = "holds"  // what is fair, and worth saying
	Unmeasured FootprintKind = "unmeasured"
)

const (
	// The screening of all targets shares about screeningTime, but each gets between the other two.
	// One whose exposure is only possible gets the least.
	screeningTime              = 3 * time.Second
	minScreening, maxScreening = 150 * time.Millisecond, time.Second

	// A store under an open key that ran fewer than minStores times was never given distinct keys.
	minStores = 8
)

// A place is a line of the new version.
type place struct {
	function code.Key
	line     int
}

// footprinting holds the work on all changed functions.
type footprinting struct {
	soakers map[*fuzzTarget]*soaker
	found   []Footprint
	stated  []string // the holders of what has been found fair, or doubted
}

// findFootprints measures what the changed functions leave behind, and what loading their packages
// costs. The targets must have been fuzzed.
func findFootprints(ctx context.Context, tested []*testedPackage) ([]Footprint, error) {
	f := &footprinting{soakers: map[*fuzzTarget]*soaker{}}
	var changes []*changedFunc
	for _, tp := range tested {
		if tp.packageSkipReason != "" {
			continue
		}
		changes = append(changes, tp.changes...)
		found, err := tp.compareLoading(ctx)
		if err != nil {
			return nil, err
		}
		f.found = append(f.found, found...)
	}
	if err := f.soak(ctx, changes, (*changedFunc).fuzzedTargets); err != nil {
		return nil, err
	}
	// What an unexported function does by itself, its callers may bound or clear up.
	suspects := subset.Where(changes, f.isSuspect)
	for _, c := range suspects {
		if err := runAll(ctx, c.publicCallers(), 0); err != nil {
			return nil, err
		}
	}
	if err := f.soak(ctx, suspects, (*changedFunc).publicCallers); err != nil {
		return nil, err
	}
	// A footprint goes to the function that showed it, or else to an edited one that it calls.
	for _, c := range changes {
		if isPublic(c.decl) {
			f.claim(c, c.direct)
		}
	}
	for _, isEdited := range []bool{true, false} {
		for _, c := range subset.Where(changes, func(c *changedFunc) bool { return c.pair.Edited(c.decl.Key) == isEdited }) {
			f.attribute(c)
		}
	}
	f.noteUnmeasured(changes)
	f.stateLocks(changes)
	if err := f.findSlower(ctx, changes); err != nil {
		return nil, err
	}
	return f.found, ctx.Err()
}

// fuzzedTargets returns those that have run the function.
func (c *changedFunc) fuzzedTargets() []*fuzzTarget {
	return subset.Where(append([]*fuzzTarget{c.direct}, c.callers...), func(t *fuzzTarget) bool { return t.hasPrograms() })
}

func (c *changedFunc) publicCallers() []*fuzzTarget {
	return subset.Where(c.callers, func(t *fuzzTarget) bool { return isPublic(t.decl) })
}

func (t *fuzzTarget) hasPrograms() bool {
	return t.skipReason == "" && len(t.corpus)+len(t.unequal) > 0
}

// soak measures those of some functions' targets that may have a footprint, and have not been measured.
func (f *footprinting) soak(ctx context.Context, changes []*changedFunc, targetsOf func(*changedFunc) []*fuzzTarget) error {
	var due []*soaker
	for _, c := range changes {
		for _, t := range targetsOf(c) {
			if f.soakers[t] != nil || !t.hasPrograms() {
				continue
			}
			// This reads the source, which goroutines may not do at once.
			if f.soakers[t] = newSoaker(t); f.soakers[t].isPossible() {
				due = append(due, f.soakers[t])
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for _, s := range due {
		s.screening = minScreening
		if s.isDirect() {
			s.screening = min(max(screeningTime/time.Duration(len(due)), minScreening), maxScreening)
		}
		group.Go(func() error { return s.measure(ctx) })
	}
	return group.Wait()
}

// isSuspect reports whether an unexported function, called by itself, showed a fault or left a doubt.
func (f *footprinting) isSuspect(c *changedFunc) bool {
	if isPublic(c.decl) {
		return false
	}
	return slices.ContainsFunc(c.fuzzedTargets(), func(t *fuzzTarget) bool {
		s := f.soakers[t]
		hasFault := slices.ContainsFunc(s.found, func(m measured) bool { return m.Kind != Holds })
		return hasFault || slices.ContainsFunc(s.added, func(k code.Keeping) bool { return f.whyUnmeasured(c, k) != "" })
	})
}

// attribute gives a function the footprints of its targets that no other has claimed. Public
// callers that ran it speak for an unexported one.
func (f *footprinting) attribute(c *changedFunc) {
	speakers := subset.Where(c.publicCallers(), func(t *fuzzTarget) bool { return f.soakers[t] != nil && f.soakers[t].ran(c.decl.Key) })
	if len(speakers) == 0 {
		for _, t := range c.fuzzedTargets() {
			f.claim(c, t)
		}
		return
	}
	isFaulted := false
	for _, t := range speakers {
		f.claim(c, t)
		isFaulted = isFaulted || slices.ContainsFunc(f.soakers[t].found, func(m measured) bool { return m.Kind != Holds })
	}
	own := f.soakers[c.direct]
	if own == nil || isFaulted || isPublic(c.decl) {
		return
	}
	for _, m := range own.found {
		// The callers may pass it few values, or whet may have failed to make them pass many.
		if m.Kind == Growth && !m.inValue {
			f.add(c, Footprint{
				Kind: Unmeasured, Message: m.Message + "; whet could not make its callers do that",
				Remedy: "bound what it keeps, or add a test that gives a caller inputs which reach it",
			})
		}
	}
	own.isClaimed = true
}

func (f *footprinting) claim(c *changedFunc, t *fuzzTarget) {
	s := f.soakers[t]
	if s == nil || s.isClaimed {
		return
	}
	s.isClaimed = true
	for _, m := range s.found {
		// Many functions may share one pool, table or goroutine.
		isFault := m.Kind != Holds && m.Kind != Unmeasured
		isRepeat := !isFault && m.holder != "" && slices.Contains(f.stated, m.holder)
		// A function that merely ran on one value with the faulty one shows the fault too.
		isBystander := m.Kind != Holds && m.inValue && !s.isDirect() && !s.mayLiftBound && f.hasDirect(m.Kind, s.testedPackage)
		if !isRepeat && !isBystander {
			f.add(c, m.Footprint)
		}
		if !isFault {
			f.stated = append(f.stated, m.holder)
		}
	}
}

// hasDirect reports whether a target whose own change accounts for it has found a kind of footprint.
func (f *footprinting) hasDirect(kind FootprintKind, tp *testedPackage) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f.soakers)), func(s *soaker) bool {
		return s.testedPackage == tp && s.isDirect() && s.hasFound(kind) && isPublic(s.decl)
	})
}

func (f *footprinting) add(c *changedFunc, footprint Footprint) {
	footprint.Function = c.entryFor(c.decl)
	f.found = append(f.found, footprint)
}

// noteUnmeasured adds a doubt for each new statement that may keep or start something, and that no
// soak put to the test.
func (f *footprinting) noteUnmeasured(changes []*changedFunc) {
	seen := map[place]bool{}
	for _, c := range changes {
		if c.pair.Old.Decl(c.decl.Key) == nil || !c.pair.Edited(c.decl.Key) || c.decl.IsInit() {
			continue
		}
		var reach [2]*code.Reach
		for side, v := range c.pair.Versions() {
			reach[side] = v.Reach().With([]code.Key{c.decl.Key})
		}
		e := c.exposureOf(reach)
		if e.isDirect() && len(c.fuzzedTargets()) == 0 && !c.pair.RunsAtInit(c.decl) {
			f.add(c, Footprint{
				Kind:    Unmeasured,
				Message: c.decl.Name + " may now keep memory or start a goroutine, and whet could not call it to measure that",
				Remedy:  "make it possible to compare the function, or a caller of it",
			})
			continue
		}
		for _, k := range e.added {
			if why := f.whyUnmeasured(c, k); why != "" && !seen[place{k.Function, k.Line}] {
				seen[place{k.Function, k.Line}] = true
				f.add(c, Footprint{
					Kind: Unmeasured, Message: fmt.Sprintf("what %s leaves behind was not measured: %s", c.decl.Name, why),
					Remedy: "add a test that calls it with inputs that reach that line",
				})
			}
		}
	}
}

// whyUnmeasured says why the soaks show nothing about a new keeping that could do harm, or is empty.
func (f *footprinting) whyUnmeasured(c *changedFunc, k code.Keeping) string {
	d := c.pair.New.Decl(k.Function)
	mayHarm := isDeferred(k) || k.Act == code.Adds && (isGlobal(k.Holder) || k.OpenKey && c.isNewField(k.Holder))
	isCounted := d.Func() != nil && c.pair.New.IsOwn(d.Path)
	if !mayHarm || !isCounted || c.pair.RunsAtInit(d) {
		return ""
	}
	var runs uint32
	for _, s := range f.soakers {
		runs = max(runs, s.runsOf(k))
	}
	statement := fmt.Sprintf("`%s` at %s", d.Source(k.Line), c.lineOf(d.Position().Filename, k.Line))
	switch {
	case runs == 0:
		return "no input reached " + statement
	case k.OpenKey && runs < minStores:
		return "whet could not make many distinct inputs that reach " + statement
	}
	return ""
}

// isNewField reports whether a holder is a field that the change declares.
func (tp *testedPackage) isNewField(holder types.Object) bool {
	if holder == nil || !tp.pair.New.IsOwn(holder.Pkg().Path()) {
		return false
	}
	return slices.ContainsFunc(tp.pair.New.Package(holder.Pkg().Path()).Decls, func(d *code.Decl) bool {
		declaresIt := d.Node.Pos() <= holder.Pos() && holder.Pos() < d.Node.End()
		return declaresIt && d.Func() == nil && !tp.pair.HasField(code.Field{Type: d.Key, Name: holder.Name()})
	})
}

// lineOf names a line of the new version as a user would.
func (tp *testedPackage) lineOf(file string, line int) string {
	return fmt.Sprint(tp.trees[newSide].ShortPath(file), ":", line)
}
