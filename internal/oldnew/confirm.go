package oldnew

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

const (
	confirmFuel, confirmTimeout = 400 << 20, 2 * time.Second
	// A program is repeated this often in each confirming process, as far as the time allows.
	maxRepeats, repeatTime = 200, 50 * time.Millisecond
	shrinkTime             = time.Second
	// Each byte of a sized program costs about this much to send. A request is held whole, so
	// this also keeps many copies of a long text from using up the memory.
	sendTime = 20 * time.Nanosecond
	// nondeterministicTraits are the traits by which code may give the same answer many times, and then another.
	nondeterministicTraits = code.Concurrent | code.Clock | code.Random
)

// examine confirms and shrinks a divergence, and keeps it or learns from it.
func (f *fuzzer) examine(ctx context.Context, d *divergence, history []probe.Program) error {
	if end := d.runs[newSide].end; end != returned && end != crashed {
		return f.examineHang(ctx, d)
	}
	confirmed, wavering, err := f.confirm(ctx, d)
	if confirmed == nil && wavering == nil && err == nil {
		if d, err = f.withHistory(ctx, d, history); d != nil {
			confirmed, wavering, err = f.confirm(ctx, d)
		}
	}
	switch {
	case err != nil:
		return err
	case confirmed == nil:
		// A getter that wavers need not stop the comparison of a setter.
		if wavering == nil || !f.banLastCall(wavering) {
			f.inconclusive, f.nondeterministic = f.inconclusive+1, true
		}
		return nil
	}
	confirmed, err = f.shrinkConfirmed(ctx, confirmed)
	f.keep(confirmed)
	return err
}

// examineHang asks whether the new version loops or grows for ever, or only takes longer.
func (f *fuzzer) examineHang(ctx context.Context, d *divergence) error {
	// Most of a large program's time goes on describing it.
	isQuick := d.runs[oldSide].Took <= slowRun || 0 < f.namedSize && f.namedSize <= moderateSize && d.runs[oldSide].Took <= 20*slowRun
	if !isQuick {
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
	if d = f.divergeLike(small, small.program, runs[0]); d != nil && d.runs[newSide].end != returned {
		f.keep(d)
	} else {
		f.fuel, f.inconclusive = min(8*f.fuel, confirmFuel), f.inconclusive+1
	}
	return nil
}

func (f *fuzzer) keep(d *divergence) {
	switch {
	case f.hasRawLiteral(d):
		if f.callsTarget(d.calls()) {
			f.onRawLiteral = d
		}
		f.restartWithoutRawLiterals()
	case !f.callsTarget(d.calls()):
		// It is another function that differs.
		if f.otherDiffering = f.lastCall(d).Key.Name; !f.banLastCall(d) {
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

// restartWithoutRawLiterals starts again with only the values that the package's own code makes.
func (f *fuzzer) restartWithoutRawLiterals() {
	for _, op := range f.plan.Ops() {
		if op.RawLiteral && !f.plan.Ban(op) {
			f.inconclusive = maxInconclusive
		}
	}
	f.inputs, f.tried, f.corpus, f.reached = 0, 0, nil, [2]map[int]bool{{}, {}}
	f.sized, f.large, f.sharingCandidates = nil, nil, nil
	clear(f.features)
	clear(f.seen)
}

func (f *fuzzer) banLastCall(d *divergence) bool {
	op := f.lastCall(d)
	return f.plan.Allows(op) && f.plan.Ban(op)
}

// minRepeats spares a program that is slow by its size.
func minRepeats(took time.Duration) int {
	if took > repeatTime {
		return 2
	}
	return 8
}

func confirmation(program probe.Program, times int) probe.Request {
	return probe.Request{Programs: slices.Repeat([]probe.Program{program}, times), Fuel: confirmFuel, Timeout: confirmTimeout, Detail: true}
}

// confirm repeats a program in fresh processes. It returns the divergence that they all
// show, or else the point at which a version wavers, if any.
func (f *fuzzer) confirm(ctx context.Context, d *divergence) (confirmed, wavering *divergence, _ error) {
	took := max(d.runs[oldSide].Took, d.runs[newSide].Took, time.Microsecond, time.Duration(f.namedSize)*sendTime)
	steady := confirmation(d.program, min(max(int(repeatTime/took), minRepeats(took)), maxRepeats))
	requests := []probe.Request{steady, steady}
	if f.traits()&nondeterministicTraits != 0 {
		shaken := confirmation(d.program, 6)
		shaken.Jitter = true
		requests = append(requests, steady, shaken)
	}
	var rounds [][][2]run
	for _, req := range requests {
		runs, err := f.runFresh(ctx, req)
		if err != nil {
			return nil, nil, err
		}
		rounds = append(rounds, runs)
	}
	// A counter changes from call to call, but does so in the same way in every process.
	chancy := f.programReach[oldSide].Traits&nondeterministicTraits != 0
	changing := f.selfDivergence(d.program, rounds, oldSide, func(int) int { return 0 })
	if wavering = f.selfDivergence(d.program, rounds, oldSide, func(i int) int { return i }); chancy && changing != nil {
		wavering = changing
	}
	if wavering != nil {
		return nil, wavering, nil
	}
	if wavering = f.selfDivergence(d.program, rounds, newSide, func(i int) int { return i }); wavering != nil && (chancy || changing != nil) {
		return nil, wavering, nil
	}
	for i, runs := range rounds[0] {
		if confirmed = f.divergeLike(d, d.program, runs); confirmed != nil && (i == 0 || changing == nil) {
			confirmed.intermittent = i > 0 || wavering != nil
			return confirmed, nil, nil
		}
	}
	return nil, wavering, nil
}

// selfDivergence compares each run of one version with a run of the first round.
func (t *fuzzTarget) selfDivergence(program probe.Program, rounds [][][2]run, side int, model func(i int) int) *divergence {
	for _, round := range rounds {
		for i, runs := range round[:min(len(round), len(rounds[0]))] {
			a, b := rounds[0][model(i)][side], runs[side]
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
	shows := func(history []probe.Program) bool {
		var runs [][2]run
		runs, err = f.runFresh(ctx, f.request(append(slices.Clip(history), d.program)...))
		return len(runs) > len(history) && f.divergeLike(d, d.program, runs[len(history)]) != nil
	}
	if len(history) == 0 || !shows(history) {
		return nil, err
	}
	for deadline, again := f.spent+shrinkTime, true; again && err == nil; {
		again = false
		for shorter := range input.WithoutChunks(history, 1) {
			if f.spent > deadline {
				break
			}
			if len(shorter) > 0 && shows(shorter) {
				history, again = shorter, true
				break
			}
		}
	}
	joined := *d
	joined.program = input.Numbered(slices.Concat(append(slices.Clip(history), d.program)...))
	return &joined, err
}

// shrinkConfirmed first shrinks in long-lived processes, which is quick. If the result leans
// on what they had run before, it starts again with fresh ones for each step.
func (f *fuzzer) shrinkConfirmed(ctx context.Context, d *divergence) (*divergence, error) {
	for _, isolated := range []bool{false, true} {
		small, err := f.shrink(ctx, d, isolated)
		if err == nil && small != d {
			small, _, err = f.confirm(ctx, small)
		}
		if err != nil {
			return d, err
		}
		if small != nil && (d.intermittent || !small.intermittent || isolated) {
			return small, nil
		}
	}
	return d, nil
}

func (f *fuzzer) shrink(ctx context.Context, d *divergence, isolated bool) (*divergence, error) {
	defer f.stop()
	deadline, size := f.spent+shrinkTime, batchSize/2
	if isolated || d.runs[oldSide].Took > slowRun || f.namedSize >= hugeSize { // a batch of those would overrun the deadline
		size = 1
	}
	// Steps that have failed mostly fail again, so each pass resumes where the last gained.
	for skip := 0; ; {
		f.stop() // a difference may have left the two out of step
		next, at, err := f.firstShrink(ctx, d, skip, size, deadline)
		switch {
		case err != nil || next == nil && skip == 0:
			return d, err
		case next == nil:
			skip = 0
		default:
			d, skip = next, at
		}
	}
}

// firstShrink returns the first simpler program after skip that still diverges, and its place.
func (f *fuzzer) firstShrink(ctx context.Context, d *divergence, skip, size int, deadline time.Duration) (_ *divergence, at int, _ error) {
	next, stop := iter.Pull(f.plan.Shrink(d.program))
	defer stop()
	var queue []probe.Program
	for more := true; f.spent < deadline; {
		for more && len(queue) < size {
			var program probe.Program
			if program, more = next(); more && at < skip {
				at++
			} else if more {
				queue = append(queue, program)
			}
		}
		if size == 1 {
			f.stop()
		}
		if len(queue) == 0 {
			break
		}
		runs, err := f.send(ctx, f.request(queue...))
		for i, pair := range runs {
			if found := f.divergeLike(d, queue[i], pair); found != nil && f.isValidShrink(found, d) {
				return found, at + i, nil
			}
		}
		if err != nil {
			return nil, 0, err
		}
		at, queue = at+len(runs), queue[len(runs):]
	}
	return nil, 0, nil
}

// isValidShrink keeps a divergence of its kind. A wrong answer must not shrink into a panic on an
// input that nobody passes.
func (t *fuzzTarget) isValidShrink(simpler, d *divergence) bool {
	if simpler.share != nil && simpler.share.With == probe.WithState && (d.share == nil || d.share.With != probe.WithState) {
		return false // no test could show it
	}
	return simpler.runs[newSide].end == d.runs[newSide].end && simpler.isOfKind(d) && (simpler.share == nil) == (d.share == nil)
}
