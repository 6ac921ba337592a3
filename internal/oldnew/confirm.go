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
	confirmFuel, confirmPatience = 400 << 20, 2 * time.Second
	// A program is repeated this often in each confirming process, as far as the time allows.
	repeats, repeatTime = 200, 50 * time.Millisecond
	shrinkTime          = time.Second
	// Each byte of a sized program costs about this much to send. A request is held whole, so
	// this also keeps many copies of a long text from using up the memory.
	sendTime = 20 * time.Nanosecond
	// unsteady are the traits by which code may give the same answer many times, and then another.
	unsteady = code.Concurrent | code.Clock | code.Random
)

// examine confirms and shrinks a divergence, and keeps it or learns from it.
func (s *search) examine(ctx context.Context, d *divergence, history []probe.Program) error {
	if end := d.runs[after].end; end != returned && end != crashed {
		return s.examineHang(ctx, d)
	}
	confirmed, wavering, err := s.confirm(ctx, d)
	if confirmed == nil && wavering == nil && err == nil {
		if d, err = s.withHistory(ctx, d, history); d != nil {
			confirmed, wavering, err = s.confirm(ctx, d)
		}
	}
	switch {
	case err != nil:
		return err
	case confirmed == nil:
		// A getter that wavers need not stop the comparison of a setter.
		if wavering == nil || !s.banLast(wavering) {
			s.doubts, s.unsteady = s.doubts+1, true
		}
		return nil
	}
	confirmed, err = s.shrinkConfirmed(ctx, confirmed)
	s.keep(confirmed)
	return err
}

// examineHang asks whether the new version loops or grows for ever, or only takes longer.
func (s *search) examineHang(ctx context.Context, d *divergence) error {
	// Most of a large program's time goes on describing it.
	isQuick := d.runs[before].Took <= slowRun || 0 < s.size && s.size <= moderateSize && d.runs[before].Took <= 20*slowRun
	if !isQuick {
		return nil
	}
	small, err := s.shrink(ctx, d, false)
	if err != nil {
		return err
	}
	runs, err := s.fresh(ctx, confirmation(small.program, 1))
	if err != nil {
		return err
	}
	if d = s.divergeLike(small, small.program, runs[0]); d != nil && d.runs[after].end != returned {
		s.keep(d)
	} else {
		s.fuel, s.doubts = min(8*s.fuel, confirmFuel), s.doubts+1
	}
	return nil
}

func (s *search) keep(d *divergence) {
	switch {
	case s.isForged(d):
		if s.callsTarget(d.calls()) {
			s.forged = d
		}
		s.forgoForgery()
	case !s.callsTarget(d.calls()):
		// It is another function that differs.
		if s.spoiler = s.lastCall(d).Key.Name; !s.banLast(d) {
			s.doubts++
		}
	case s.isDoubtful(d):
		s.doubtful = d
	case s.has(d.kind):
		s.doubts++
	default:
		if s.found == nil {
			s.foundAt, s.foundAfter = s.tried, s.spent
		}
		s.differences = append(s.differences, d)
		slices.SortStableFunc(s.differences, worstFirst)
		s.found = s.differences[0]
	}
}

// forgoForgery starts again with only the values that the package's own code makes.
func (s *search) forgoForgery() {
	for _, op := range s.plan.Ops() {
		if op.Forged && !s.plan.Ban(op) {
			s.doubts = maxDoubts
		}
	}
	s.inputs, s.tried, s.corpus, s.reached = 0, 0, nil, [2]map[int]bool{{}, {}}
	s.sized, s.large, s.suspects = nil, nil, nil
	clear(s.features)
	clear(s.seen)
}

func (s *search) banLast(d *divergence) bool {
	op := s.lastCall(d)
	return s.plan.Allows(op) && s.plan.Ban(op)
}

// fewestRepeats spares a program that is slow by its size.
func fewestRepeats(took time.Duration) int {
	if took > repeatTime {
		return 2
	}
	return 8
}

func confirmation(program probe.Program, times int) probe.Request {
	return probe.Request{Programs: slices.Repeat([]probe.Program{program}, times), Fuel: confirmFuel, Patience: confirmPatience, Detail: true}
}

// confirm repeats a program in fresh processes. It returns the divergence that they all
// show, or else the point at which a version wavers, if any.
func (s *search) confirm(ctx context.Context, d *divergence) (confirmed, wavering *divergence, _ error) {
	took := max(d.runs[before].Took, d.runs[after].Took, time.Microsecond, time.Duration(s.size)*sendTime)
	steady := confirmation(d.program, min(max(int(repeatTime/took), fewestRepeats(took)), repeats))
	requests := []probe.Request{steady, steady}
	if s.traits()&unsteady != 0 {
		shaken := confirmation(d.program, 6)
		shaken.Jitter = true
		requests = append(requests, steady, shaken)
	}
	var rounds [][][2]run
	for _, req := range requests {
		runs, err := s.fresh(ctx, req)
		if err != nil {
			return nil, nil, err
		}
		rounds = append(rounds, runs)
	}
	// A counter changes from call to call, but does so in the same way in every process.
	chancy := s.reach[before].Traits&unsteady != 0
	changing := s.waver(d.program, rounds, before, func(int) int { return 0 })
	if wavering = s.waver(d.program, rounds, before, func(i int) int { return i }); chancy && changing != nil {
		wavering = changing
	}
	if wavering != nil {
		return nil, wavering, nil
	}
	if wavering = s.waver(d.program, rounds, after, func(i int) int { return i }); wavering != nil && (chancy || changing != nil) {
		return nil, wavering, nil
	}
	for i, runs := range rounds[0] {
		if confirmed = s.divergeLike(d, d.program, runs); confirmed != nil && (i == 0 || changing == nil) {
			confirmed.sometimes = i > 0 || wavering != nil
			return confirmed, nil, nil
		}
	}
	return nil, wavering, nil
}

// waver compares each run of one version with a run of the first round.
func (t *trial) waver(program probe.Program, rounds [][][2]run, side int, model func(i int) int) *divergence {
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
func (s *search) withHistory(ctx context.Context, d *divergence, history []probe.Program) (found *divergence, err error) {
	shows := func(history []probe.Program) bool {
		var runs [][2]run
		runs, err = s.fresh(ctx, s.request(append(slices.Clip(history), d.program)...))
		return len(runs) > len(history) && s.divergeLike(d, d.program, runs[len(history)]) != nil
	}
	if len(history) == 0 || !shows(history) {
		return nil, err
	}
	for deadline, again := s.spent+shrinkTime, true; again && err == nil; {
		again = false
		for shorter := range input.Without(history, 1) {
			if s.spent > deadline {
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
func (s *search) shrinkConfirmed(ctx context.Context, d *divergence) (*divergence, error) {
	for _, isolated := range []bool{false, true} {
		small, err := s.shrink(ctx, d, isolated)
		if err == nil && small != d {
			small, _, err = s.confirm(ctx, small)
		}
		if err != nil {
			return d, err
		}
		if small != nil && (d.sometimes || !small.sometimes || isolated) {
			return small, nil
		}
	}
	return d, nil
}

func (s *search) shrink(ctx context.Context, d *divergence, isolated bool) (*divergence, error) {
	defer s.stop()
	deadline, size := s.spent+shrinkTime, batchSize/2
	if isolated || d.runs[before].Took > slowRun || s.size >= hugeSize { // a batch of those would overrun the deadline
		size = 1
	}
	// Steps that have failed mostly fail again, so each pass resumes where the last gained.
	for skip := 0; ; {
		s.stop() // a difference may have left the two out of step
		next, at, err := s.firstSimpler(ctx, d, skip, size, deadline)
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

// firstSimpler returns the first simpler program after skip that still diverges, and its place.
func (s *search) firstSimpler(ctx context.Context, d *divergence, skip, size int, deadline time.Duration) (_ *divergence, at int, _ error) {
	next, stop := iter.Pull(s.plan.Simpler(d.program))
	defer stop()
	var queue []probe.Program
	for more := true; s.spent < deadline; {
		for more && len(queue) < size {
			var program probe.Program
			if program, more = next(); more && at < skip {
				at++
			} else if more {
				queue = append(queue, program)
			}
		}
		if size == 1 {
			s.stop()
		}
		if len(queue) == 0 {
			break
		}
		runs, err := s.send(ctx, s.request(queue...))
		for i, pair := range runs {
			if found := s.divergeLike(d, queue[i], pair); found != nil && s.isAsTelling(found, d) {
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

// isAsTelling keeps a divergence of its kind. A wrong answer must not shrink into a panic on an
// input that nobody passes.
func (t *trial) isAsTelling(simpler, d *divergence) bool {
	if simpler.share != nil && simpler.share.With == probe.WithState && (d.share == nil || d.share.With != probe.WithState) {
		return false // no test could show it
	}
	return simpler.runs[after].end == d.runs[after].end && simpler.isOfKind(d) && (simpler.share == nil) == (d.share == nil)
}
