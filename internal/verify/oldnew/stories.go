package oldnew

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// Where the change alters what is kept between calls, a target gets up to stateStories tries. A
	// function that was edited has storySlices of its slices for them, up to stateStoryTime.
	storySlices    = 3
	stateStories   = 6000
	stateStoryTime = 1500 * time.Millisecond
	// Otherwise it gets only a few that set options.
	optionStories   = 256
	optionStoryTime = 100 * time.Millisecond
	// A story has many calls, so it starts from a program of at most maxStoryBase, by [input.Size],
	// and fills a receiver with at most maxCrowd entries.
	maxStoryBase, maxCrowd = 4 << 10, 300
)

// planStories adds the ops that stories need. Options count that the constructors read, too.
func (t *fuzzTarget) planStories() {
	t.plan.AddOptions(t.programReach[oldSide], t.admit)
	if t.changesState = t.pair.ChangesState(t.funcReach[newSide]) || t.makesNewType(); t.changesState {
		t.plan.AddState(t.admit)
	}
}

// makesNewType reports whether the function can make a value of a type with methods that the old
// version lacks, such as an error that works out its text when asked.
func (t *fuzzTarget) makesNewType() bool {
	return slices.ContainsFunc(t.funcReach[newSide].Decls(), func(d *code.Decl) bool {
		isMethod := d.Func() != nil && d.Func().Recv != nil
		return isMethod && d.Object.Exported() && t.pair.New.IsOwn(d.Path) && t.pair.Old.Decl(d.Key) == nil
	})
}

// tryStories looks for state that goes stale, and for options that no longer take effect.
func (f *fuzzer) tryStories(ctx context.Context) error {
	from := f.storySources()
	if len(from.Bases) == 0 || from.OnlyOptions && !f.plan.HasOptions() || f.wasRestarted() {
		return nil
	}
	tries, allowed := stateStories, stateStoryTime
	switch {
	case from.OnlyOptions:
		tries, allowed = optionStories, optionStoryTime
	case f.opts.Brief || !f.pair.Edited(f.decl.Key):
		allowed = max(optionStoryTime, min(allowed, f.effort.slice)/2)
	default:
		allowed = max(optionStoryTime, min(allowed, storySlices*f.effort.slice))
	}
	f.stop()
	defer f.stop()
	f.system.withholdsFiles = !f.system.usedAFile && f.system.missed == ""
	defer func() { f.system.withholdsFiles = false }()
	var err error
	if from.Bases, err = f.thoseThatCall(ctx, from.Bases); err != nil || len(from.Bases) == 0 {
		return err
	}
	failures := 0
	for deadline := f.spent + allowed; tries > 0 && f.spent < deadline && f.worst == nil && failures < maxInconclusive; {
		var programs []probe.Program
		for ; tries > 0 && len(programs) < batchSize; tries-- {
			if program := f.generator.Story(from); program != nil {
				programs = append(programs, program)
			}
		}
		d, err := f.runStories(ctx, programs)
		if d != nil {
			failures++
			err = f.examineStory(ctx, d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fuzzer) storySources() input.Stories {
	from := input.Stories{OnlyOptions: !f.changesState, Sequential: f.traits()&code.Concurrent == 0}
	from.Bases = subset.Where(slices.Concat(f.focus.smallestPrograms(), f.focus.passing, f.corpus), func(program probe.Program) bool {
		return input.Size(program) <= maxStoryBase && f.plan.IsValid(program) && !f.hasRawLiteral(program)
	})
	for _, size := range f.namedSizes() {
		if size.isNew && size.n <= maxCrowd {
			from.Sizes = append(from.Sizes, size.n)
		}
	}
	return from
}

// thoseThatCall returns some programs that get as far as the function. Many in a corpus end sooner,
// at a constructor that rejects its arguments.
func (f *fuzzer) thoseThatCall(ctx context.Context, programs []probe.Program) (calling []probe.Program, _ error) {
	var spread []probe.Program
	for i := 0; i < len(programs); i += 1 + len(programs)/batchSize {
		spread = append(spread, programs[i])
	}
	batch, err := f.send(ctx, f.request(spread...))
	for i, runs := range batch {
		if f.callsTarget(runs[oldSide].Events) {
			calling = append(calling, spread[i])
		}
	}
	return calling, err
}

// runStories returns the first divergence that could be a new finding. Stories stay out of the
// corpus, as no other stage knows of labels.
func (f *fuzzer) runStories(ctx context.Context, programs []probe.Program) (*divergence, error) {
	if len(programs) == 0 {
		return nil, nil
	}
	batch, err := f.send(ctx, f.request(programs...))
	for i, runs := range batch {
		d := f.diverge(programs[i], runs)
		if d == nil {
			f.tally(programs[i], runs)
			continue
		}
		isKnown := f.doubtful != nil && f.whyDoubtful(d) != ""
		if runs[newSide].end == returned && f.callsTarget(d.calls()) && !f.isUnlikely(d) && !isKnown {
			f.stop()
			return d, err
		}
	}
	return nil, err
}

// examineStory keeps a divergence that fresh processes confirm. One that they do not says nothing
// against the function, since a story may read what has no fixed order.
func (f *fuzzer) examineStory(ctx context.Context, d *divergence) error {
	confirmed, _, err := f.confirm(ctx, d)
	if confirmed == nil || f.oldVaries && f.leewayFor(ctx, confirmed, maxRepeats) != forbidden {
		return err
	}
	confirmed, err = f.shrinkConfirmed(ctx, confirmed)
	switch {
	case !f.callsTarget(confirmed.calls()):
	case f.whyDoubtful(confirmed) != "":
		f.doubtful = confirmed
	default:
		f.keep(confirmed)
	}
	return err
}

// whyDoubtful says what a story takes for granted that no user may do, or is empty.
func (t *fuzzTarget) whyDoubtful(d *divergence) string {
	switch {
	case input.Drifts(d.program):
		return "it differs if a callback gives another answer later"
	case t.catalog.Has(d.program, func(op *input.Op) bool { return op.ReplacesDefault }):
		return "it differs if a hook is replaced"
	case !isPublic(t.decl):
		return "it differs on calls that its callers may never make"
	}
	return ""
}

// noteDoubts takes back the verdict Same if a story showed a difference that users may meet, or
// if the function keeps the answer of a hook, which no story may have reached.
func (c *changedFunc) noteDoubts(f *Function) {
	if f.Outcome != Same || c.decl == nil {
		return
	}
	for _, t := range append([]*fuzzTarget{c.direct}, c.callers...) {
		if d := t.doubtful; d != nil && (t == c.direct || t.passesThrough(d, c.decl.Key)) {
			*f = c.entryFor(c.decl)
			f.Outcome, f.Reason = NotCompared, t.whyDoubtful(d)+": "+t.difference(d).String()
			return
		}
	}
	if hook, holder := c.pair.KeptHook(c.decl); hook != nil {
		*f = c.entryFor(c.decl)
		f.Outcome = NotCompared
		f.Reason = "it now keeps what " + hook.Name() + " gives in " + holder.Name() + ", so it may miss a later change of that hook or of its answer"
	}
}
