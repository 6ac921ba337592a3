package oldnew

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// These limits are far above the fuzzer's, so that code which is only slow is not called stuck.
	confirmFuel    = 100 * searchFuel
	confirmTimeout = 2 * time.Second

	// A confirming process repeats a program up to maxRepeats times, as far as repeatTime allows.
	// A map's order, say, may change a result in only a few runs of many.
	maxRepeats = 200
	repeatTime = 50 * time.Millisecond
	// It makes minRepeats whatever the time, or minSlowRepeats of a program that is slow by its size.
	minRepeats, minSlowRepeats = 8, 2
	// jitterRepeats is low because each run with random pauses sleeps for tens of milliseconds.
	jitterRepeats = 6
	// Each byte of a sized program costs about sendTime to send. A request is held whole, so
	// counting this also keeps many copies of a long text from using up the memory.
	sendTime = 20 * time.Nanosecond

	// With these traits, code may give the same answer many times and then another.
	nondeterministicTraits = code.Concurrent | code.Clock | code.Random
)

// examine confirms and shrinks a divergence, and keeps it or learns from it. history has the
// programs that the processes had run before.
func (f *fuzzer) examine(ctx context.Context, d *divergence, history []probe.Program) error {
	if d.runs[newSide].hitLimit() {
		return f.examineHang(ctx, d)
	}
	confirmed, flaky, err := f.confirm(ctx, d)
	if confirmed == nil && flaky == nil && err == nil {
		// It does not show in fresh processes, so it may need something that ran earlier.
		d, err = f.withHistory(ctx, d, history)
		if d != nil {
			confirmed, flaky, err = f.confirm(ctx, d)
		}
	}
	if err != nil {
		return err
	}
	if flaky != nil && f.leewayFor(ctx, d, maxRepeats) != forbidden {
		f.oldVaries = true
		return nil
	}
	if confirmed == nil {
		// A nondeterministic getter need not stop the comparison of a setter.
		banned := flaky != nil && f.banLastCall(flaky)
		if !banned {
			f.inconclusive++
			f.nondeterministic = true
		}
		return nil
	}
	confirmed, err = f.shrinkConfirmed(ctx, confirmed)
	f.keep(confirmed)
	return err
}

// examineHang asks whether the new version loops or grows for ever, or only takes longer. That
// can be told only on a program that the old version finishes quickly.
func (f *fuzzer) examineHang(ctx context.Context, d *divergence) error {
	quick := slowRun
	if 0 < f.namedSize && f.namedSize <= moderateSize {
		quick = 20 * slowRun // most of a large program's time goes on describing its values
	}
	if d.runs[oldSide].Took > quick {
		return nil
	}
	small, err := f.shrink(ctx, d, false)
	if err != nil {
		return err
	}
	runs, err := f.runFresh(ctx, confirmation(small.program, 1))
	if err != nil {
		return err
	}
	again := f.divergeLike(small, small.program, runs[0])
	if again != nil && again.runs[newSide].end != returned {
		f.keep(again)
		return nil
	}
	// It was only slower, so later programs get more fuel.
	f.fuel = min(8*f.fuel, confirmFuel)
	f.inconclusive++
	return nil
}

// keep files a confirmed divergence among the findings, or sets it aside.
func (f *fuzzer) keep(d *divergence) {
	switch {
	case f.hasRawLiteral(d.program):
		if f.callsTarget(d.calls()) {
			f.onRawLiteral = d
		}
		f.restartWithoutRawLiterals()
	case !f.callsTarget(d.calls()):
		f.otherDiffering = f.lastCall(d).Key.Name
		if !f.banLastCall(d) {
			f.inconclusive++
		}
	case f.isUnlikely(d):
		f.unlikely = d
	case f.has(d.kind):
		f.inconclusive++
	default:
		if f.worst == nil {
			f.foundAt, f.foundAfter = f.tried, f.spent
		}
		f.differences = append(f.differences, d)
		slices.SortStableFunc(f.differences, worstFirst)
		f.worst = f.differences[0]
	}
}

// isUnlikely reports whether a divergence takes an input that the function may never get, or a
// use of its result that its callers may never make.
func (t *fuzzTarget) isUnlikely(d *divergence) bool {
	if d.isFailure() && panics(d.runs[oldSide], probe.OtherPanic) {
		return true
	}
	if isPublic(t.decl) {
		return false
	}
	lacksSetUp := t.awaitsField && t.lastCall(d).Key == t.decl.Key
	return lacksSetUp || d.isFailure() || d.share != nil || t.catalog.HasNegative(d.program)
}

func (t *fuzzTarget) hasRawLiteral(program probe.Program) bool {
	return t.catalog.Has(program, func(op *input.Op) bool { return op.RawLiteral })
}

// restartWithoutRawLiterals starts again with only the values that the package's own code makes.
// It ends the fuzzing if the function cannot be called with those.
func (f *fuzzer) restartWithoutRawLiterals() {
	for _, op := range f.plan.Ops() {
		if op.RawLiteral && !f.plan.Ban(op) {
			f.inconclusive = maxInconclusive
		}
	}
	f.inputs, f.tried = 0, 0
	f.reached = [2]map[int]bool{{}, {}}
	f.corpus, f.sized, f.large, f.sharingCandidates = nil, nil, nil, nil
	clear(f.features)
	clear(f.seen)
	f.focus.reset()
	f.triedSeeds = false
}

// wasRestarted tells a stage after the random programs that their results have been thrown away.
func (f *fuzzer) wasRestarted() bool { return f.tried == 0 }

// banLastCall keeps the call that shows a divergence out of later programs, if the function can
// do without it.
func (f *fuzzer) banLastCall(d *divergence) (banned bool) {
	op := f.lastCall(d)
	return f.plan.Allows(op) && f.plan.Ban(op)
}

func confirmation(program probe.Program, times int) probe.Request {
	programs := slices.Repeat([]probe.Program{program}, times)
	return probe.Request{Programs: programs, Fuel: confirmFuel, Timeout: confirmTimeout, Detail: true}
}

// A round holds the runs of one program that was repeated in a fresh process of each version.
type round [][2]run

// confirm repeats a divergence's program in fresh processes. It returns the divergence as they
// show it, or else the point at which a version disagrees with itself. Both are nil if the
// versions agree there.
func (f *fuzzer) confirm(ctx context.Context, d *divergence) (confirmed, flaky *divergence, _ error) {
	rounds, err := f.repeatFresh(ctx, d)
	if err != nil {
		return nil, nil, err
	}
	// A counter changes from run to run, but does so in the same way in every process. So only a
	// change between processes is nondeterminism, unless the old code has a known source of that.
	oldMayBeRandom := f.programReach[oldSide].Traits&nondeterministicTraits != 0
	oldBetweenRuns := f.selfDivergence(d.program, rounds, oldSide, firstRun)
	if oldMayBeRandom && oldBetweenRuns != nil {
		return nil, oldBetweenRuns, nil
	}
	if oldBetweenProcesses := f.selfDivergence(d.program, rounds, oldSide, sameRun); oldBetweenProcesses != nil {
		return nil, oldBetweenProcesses, nil
	}
	// New code that varies is a finding, but only against old code that always gives one answer.
	oldIsConstant := oldBetweenRuns == nil
	newBetweenProcesses := f.selfDivergence(d.program, rounds, newSide, sameRun)
	oldMayVary := oldMayBeRandom || !oldIsConstant
	if newBetweenProcesses != nil && oldMayVary {
		return nil, newBetweenProcesses, nil
	}
	for i, runs := range rounds[0] {
		confirmed = f.divergeLike(d, d.program, runs)
		// A printed test can expect the old code's answer in a later run only if that never changes.
		isTestable := i == 0 || oldIsConstant
		if confirmed != nil && isTestable {
			confirmed.intermittent = i > 0 || newBetweenProcesses != nil
			return confirmed, nil, nil
		}
	}
	return nil, newBetweenProcesses, nil
}

// repeatFresh returns two rounds of a divergence's program. Code that uses the clock, randomness
// or goroutines gets a third, and a fourth with random pauses.
func (f *fuzzer) repeatFresh(ctx context.Context, d *divergence) (rounds []round, _ error) {
	took := max(d.runs[oldSide].Took, d.runs[newSide].Took, time.Microsecond, time.Duration(f.namedSize)*sendTime)
	least := minRepeats
	if took > repeatTime {
		least = minSlowRepeats
	}
	plain := confirmation(d.program, min(max(int(repeatTime/took), least), maxRepeats))
	requests := []probe.Request{plain, plain}
	if f.traits()&nondeterministicTraits != 0 {
		jittered := confirmation(d.program, jitterRepeats)
		jittered.Jitter = true
		requests = append(requests, plain, jittered)
	}
	for _, req := range requests {
		runs, err := f.runFresh(ctx, req)
		if err != nil {
			return nil, err
		}
		rounds = append(rounds, runs)
	}
	return rounds, nil
}

// firstRun and sameRun say which run of the first round a round's run i is compared with.
func firstRun(int) int  { return 0 }
func sameRun(i int) int { return i }

// selfDivergence compares each run of one version with a run of the first round, and returns the
// first divergence, if any.
func (t *fuzzTarget) selfDivergence(program probe.Program, rounds []round, side int, reference func(i int) int) *divergence {
	first := rounds[0]
	for _, round := range rounds {
		for i, runs := range round[:min(len(round), len(first))] {
			a, b := first[reference(i)][side], runs[side]
			// diverge excuses some failures of the first of two runs, so each takes that place in turn.
			if d := t.diverge(program, [2]run{a, b}); d != nil {
				return d
			}
			if d := t.diverge(program, [2]run{b, a}); d != nil {
				return d
			}
		}
	}
	return nil
}

// withHistory finds the earlier programs that a divergence needs, as through a cache, and
// joins them to it. It returns nil if the same history does not bring it back.
func (f *fuzzer) withHistory(ctx context.Context, d *divergence, history []probe.Program) (found *divergence, err error) {
	showsAfter := func(history []probe.Program) bool {
		var runs [][2]run
		runs, err = f.runFresh(ctx, f.request(append(slices.Clip(history), d.program)...))
		return len(runs) > len(history) && f.divergeLike(d, d.program, runs[len(history)]) != nil
	}
	if len(history) == 0 || !showsAfter(history) {
		return nil, err
	}
	// This is delta debugging: drop any chunk that is not needed, and start over.
	deadline := f.spent + shrinkTime
	for shortened := true; shortened && err == nil; {
		shortened = false
		for shorter := range input.WithoutChunks(history, 1) {
			if f.spent > deadline {
				break
			}
			if len(shorter) > 0 && showsAfter(shorter) {
				history, shortened = shorter, true
				break
			}
		}
	}
	joined := *d
	joined.program = input.Numbered(slices.Concat(append(slices.Clip(history), d.program)...))
	return &joined, err
}
