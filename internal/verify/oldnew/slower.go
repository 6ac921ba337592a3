package oldnew

// This file finds programs that cost the new version many times what they cost the old one.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// An honest edit may trade some inputs for others, but not by these factors.
	slowerFactor, hungrierFactor = 4, 8
	// Nor does a loss count that some set-up and a few more passes over the input would explain.
	trivialTime, trivialTimePerByte   = 10 * time.Microsecond, 20 * time.Nanosecond
	trivialBytes, trivialBytesPerByte = 128 << 10, 64

	// The counters slow down the user's code and not a library's. One takes less than hitTime, and
	// together they make no code more than maxInflation times as slow.
	hitTime, maxInflation = 3 * time.Nanosecond, 4

	// An enlargement starts at firstRung bytes, and grows rungFactor times while the new version
	// loses ground by losingGround. It stops at lastRung, or once a run takes rungTime.
	firstRung, rungFactor, lastRung = 1 << 10, 8, 512 << 10
	losingGround                    = 1.3
	rungTime                        = 20 * time.Millisecond

	// All targets share about timingTime, but each gets between the other two.
	timingTime           = 4 * time.Second
	minTiming, maxTiming = 200 * time.Millisecond, 1500 * time.Millisecond
	// maxTimed bounds the programs of a corpus that are timed as they are.
	maxTimed = 256
	// A loss must show this often again, in fresh processes.
	lossRepeats = 3
)

// A timing is what a program costs each version.
type timing struct {
	program probe.Program
	costs   [2]probe.Cost
}

// newTime is the least that the new version may take without its counters.
func (t timing) newTime() time.Duration {
	c := t.costs[newSide]
	return max(c.Time-time.Duration(c.Hits)*hitTime, c.Time/maxInflation)
}

func (t timing) ratio() float64 {
	return float64(t.costs[newSide].Time) / float64(max(t.costs[oldSide].Time, 1))
}

func (t timing) isSlower() bool {
	before, after := t.costs[oldSide].Time, t.newTime()
	return after > slowerFactor*before && after-before > trivialTime+trivialTimePerByte*time.Duration(input.Bulk(t.program))
}

func (t timing) isHungrier() bool {
	before, after := t.costs[oldSide].Bytes, t.costs[newSide].Bytes
	return after > hungrierFactor*before && after-before > trivialBytes+trivialBytesPerByte*int64(input.Bulk(t.program))
}

func (t timing) isLoss() bool { return t.isSlower() || t.isHungrier() }

func (t timing) describeLoss() string {
	before, after := t.costs[oldSide], t.costs[newSide]
	if t.isHungrier() { // which is exact
		return fmt.Sprintf("allocates %s in place of %s", unit.Size(float64(after.Bytes)), unit.Size(float64(before.Bytes)))
	}
	return fmt.Sprintf("takes %s as long (%s in place of %s)", unit.Factor(float64(t.newTime())/float64(max(before.Time, 1))),
		unit.Duration(float64(t.newTime())), unit.Duration(float64(before.Time)))
}

// A timer looks for a loss in one target.
type timer struct {
	*soaker
	budget    time.Duration
	processes [2]*process
	spent     time.Duration
	modest    []timing

	loss, moved string // messages, or empty
	isBySize    bool   // whether the loss needs an enlarged input
}

// findSlower times the changed functions. An unexported one may have taken over work from its
// callers, or never get such an input, so they speak for it.
func (f *footprinting) findSlower(ctx context.Context, changes []*changedFunc) error {
	changes = subset.Where(changes, func(c *changedFunc) bool { return c.opts.Costs })
	timers := map[*fuzzTarget]*timer{}
	if err := f.time(ctx, timers, changes, (*changedFunc).fuzzedTargets); err != nil {
		return err
	}
	hasLoss := func(t *fuzzTarget) bool { return timers[t] != nil && timers[t].loss != "" }
	isProof := func(t *fuzzTarget) bool { return hasLoss(t) && isPublic(t.decl) }
	suspects := subset.Where(changes, func(c *changedFunc) bool {
		return slices.ContainsFunc(c.fuzzedTargets(), hasLoss) && !slices.ContainsFunc(c.fuzzedTargets(), isProof)
	})
	for _, c := range suspects {
		if err := runAll(ctx, c.publicCallers(), 0); err != nil {
			return err
		}
	}
	if err := f.time(ctx, timers, suspects, (*changedFunc).publicCallers); err != nil {
		return err
	}
	f.reportLosses(changes, timers)
	return nil
}

// reportLosses gives each loss to one function: the one that showed it, or else an edited one that it calls.
func (f *footprinting) reportLosses(changes []*changedFunc, timers map[*fuzzTarget]*timer) {
	rank := func(c *changedFunc) int {
		isEdited := c.pair.Edited(c.decl.Key)
		return slices.Index([]bool{isEdited && isPublic(c.decl), isEdited, true}, true)
	}
	reported := map[*timer]bool{}
	for _, c := range slices.SortedStableFunc(slices.Values(changes), func(a, b *changedFunc) int { return rank(a) - rank(b) }) {
		var proof, hint, moved *timer
		for _, target := range c.fuzzedTargets() {
			switch t := timers[target]; {
			case t == nil:
			case t.loss != "" && isPublic(t.decl):
				proof = cmp.Or(proof, t)
			case t.isBySize:
				hint = cmp.Or(hint, t)
			case t.moved != "" && target == c.direct:
				moved = t
			}
		}
		t := cmp.Or(proof, hint, moved)
		// A function that was not edited shows a loss of those that ran with it.
		isBystander := !c.pair.Edited(c.decl.Key) && slices.ContainsFunc(f.found, func(found Footprint) bool { return found.Kind == Slower })
		switch {
		case t == nil || reported[t] || isBystander:
		case t == proof:
			f.add(c, Footprint{Kind: Slower, Message: t.loss, Remedy: "keep the old way for such inputs"})
		case t == hint:
			f.add(c, Footprint{
				Kind: Unmeasured, Message: t.loss + "; whet could not make its callers do that",
				Remedy: "keep the old way for large inputs, or waive `slower` if no caller can pass one",
			})
		default:
			f.add(c, Footprint{Kind: Holds, Message: t.moved})
		}
		reported[t] = true
	}
}

// time searches those of some functions' targets that have no timer yet.
func (f *footprinting) time(ctx context.Context, timers map[*fuzzTarget]*timer, changes []*changedFunc, targetsOf func(*changedFunc) []*fuzzTarget) error {
	var due []*timer
	for _, c := range changes {
		for _, t := range targetsOf(c) {
			if timers[t] == nil && t.hasPrograms() && t.worst == nil {
				timers[t] = &timer{soaker: &soaker{fuzzTarget: t, procs: 1}}
				due = append(due, timers[t])
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for _, t := range due {
		t.budget = min(max(timingTime/time.Duration(len(due)), minTiming), maxTiming)
		programs := t.programsToTime()
		enlargements := t.enlargementsOf(spread(programs[:(len(programs)+1)/2], maxSeeds))
		group.Go(func() error {
			defer t.stop()
			err := t.search(ctx, programs, enlargements)
			if _, didNotStart := errors.AsType[*startError](err); didNotStart {
				return nil // the comparison has said so
			}
			return err
		})
	}
	return group.Wait()
}

// programsToTime returns some that any caller could write, the smallest first.
func (t *timer) programsToTime() (programs []probe.Program) {
	for _, program := range slices.Concat(t.corpus, t.unequal, t.recorded, t.sized) {
		if !t.hasRawLiteral(program) {
			programs = append(programs, t.plan.Parts(program)...)
		}
	}
	slices.SortStableFunc(programs, func(a, b probe.Program) int { return input.Bulk(a) - input.Bulk(b) })
	return spread(programs, maxTimed)
}

// enlargementsOf has the first of each program before the second of any, so that a short budget
// still tries each.
func (t *fuzzTarget) enlargementsOf(programs []probe.Program) (all []input.Enlargement) {
	generator := input.NewGenerator(t.plan, &t.funcDict, &t.packageDict)
	var each [][]input.Enlargement
	for _, program := range programs {
		each = append(each, generator.Enlargements(program))
	}
	for i, more := 0, true; more; i++ {
		more = false
		for _, enlargements := range each {
			if i < len(enlargements) {
				all, more = append(all, enlargements[i]), true
			}
		}
	}
	return all
}

// search gives up to half of the budget to the programs as they are, and the rest to their enlargements.
func (t *timer) search(ctx context.Context, programs []probe.Program, enlargements []input.Enlargement) error {
	for _, program := range programs {
		if t.spent > t.budget/2 {
			break
		}
		timed, ok, err := t.measure(ctx, program)
		if err != nil {
			return err
		}
		if ok {
			t.modest = append(t.modest, timed)
		}
	}
	for _, timed := range t.modest {
		if err := t.examine(ctx, timed); err != nil || t.loss != "" {
			return err
		}
	}
	for _, e := range enlargements {
		if t.spent > t.budget {
			break
		}
		if err := t.climb(ctx, e); err != nil || t.loss != "" {
			t.isBySize = true
			return err
		}
	}
	return nil
}

func (t *timer) climb(ctx context.Context, e input.Enlargement) error {
	ratio := 0.0
	for size := firstRung; size <= lastRung; size *= rungFactor {
		timed, ok, err := t.measure(ctx, e.OfSize(size))
		if !ok || t.hasRawLiteral(timed.program) {
			return err
		}
		if timed.isLoss() {
			return t.examine(ctx, timed)
		}
		isLong := timed.costs[oldSide].Time > rungTime || timed.costs[newSide].Time > slowerFactor*rungTime
		if isLong || timed.ratio() < losingGround*ratio {
			break
		}
		ratio = timed.ratio()
	}
	return nil
}

// examine notes a loss if it shows again and again, and is not just work that has moved.
func (t *timer) examine(ctx context.Context, timed timing) error {
	if !timed.isLoss() || t.spent > 2*t.budget {
		return nil
	}
	if isMoved, err := t.isMovedToMaker(ctx, timed); isMoved || err != nil {
		return err
	}
	for range lossRepeats {
		t.stop()
		again, ok, err := t.measure(ctx, timed.program)
		if !ok || !again.isLoss() {
			return err
		}
		if again.ratio() < timed.ratio() {
			timed = again
		}
	}
	t.loss = fmt.Sprintf("%s %s for %s", t.decl.Name, timed.describeLoss(), t.spell(timed.program))
	if bulk := input.Bulk(timed.program); bulk >= firstRung {
		t.loss += ", an input of about " + unit.Size(float64(bulk))
	}
	return nil
}

func (t *timer) spell(program probe.Program) string {
	return t.example(probe.Soak{Steps: []probe.Step{{Calls: program}}})
}

// isMovedToMaker reports whether a loss lies in a constructor, and one use of the value makes up
// for it. That is so where a method's set-up was hoisted.
func (t *timer) isMovedToMaker(ctx context.Context, loss timing) (bool, error) {
	for v := range input.Walk(loss.program) {
		if v.Op == 0 || t.catalog.Op(v.Op).IsMethod() {
			continue
		}
		paysBack := func(other timing) bool {
			const even = 2 // as a ratio, within what the counters and the noise allow
			uses := slices.ContainsFunc(slices.Collect(input.Walk(other.program)), func(w *probe.Value) bool {
				return w.Op == v.Op && (len(w.Then) > 0 || t.catalog.Op(w.Op).Key != t.decl.Key)
			})
			didAsMuch := even*other.costs[oldSide].Time >= loss.newTime()
			return uses && didAsMuch && other.ratio() < even && input.Bulk(other.program) <= input.Bulk(loss.program)+modestSize
		}
		if !slices.ContainsFunc(t.modest, paysBack) {
			continue
		}
		bare := *v
		bare.Then = nil
		alone, ok, err := t.measure(ctx, probe.Program{bare})
		if err != nil {
			return false, err
		}
		if ok && alone.isLoss() {
			if t.catalog.Op(v.Op).Key == t.decl.Key {
				t.moved = fmt.Sprintf("%s %s, which one use of its result can make up for", t.spell(alone.program), alone.describeLoss())
			}
			return true, nil
		}
	}
	return false, nil
}

// measure is not ok if either version did not finish. That is for the comparison of results to judge.
func (t *timer) measure(ctx context.Context, program probe.Program) (timed timing, ok bool, err error) {
	timed.program = program
	req := probe.Request{
		Programs: []probe.Program{t.plan.Dropping(program).Calls}, Timed: true, Fuel: confirmFuel, Timeout: stintGrace,
		Output: t.traits()&code.Prints != 0, Files: t.system.files,
	}
	for side := range t.processes {
		if t.processes[side] == nil {
			if t.processes[side], err = t.start(ctx, side); err != nil {
				return timed, false, err
			}
		}
		runs, cost := t.processes[side].run(req)
		t.spent += cost
		if runs[0].end != returned || t.processes[side].ended {
			t.stop()
			return timed, false, ctx.Err()
		}
		timed.costs[side] = runs[0].Cost
	}
	return timed, true, nil
}

func (t *timer) stop() {
	for side, p := range t.processes {
		p.stop()
		t.processes[side] = nil
	}
}
