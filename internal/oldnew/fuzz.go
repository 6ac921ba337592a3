package oldnew

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

const (
	batchSize = 64
	// A trial may overrun its slice to try the fewest programs. After enough for each second
	// of its slice it stops, unless it has lately found a new path or has changed lines yet to reach.
	minPrograms, enoughPerSecond = 1024, 6000
	// Programs start small and with modest numbers, and grow with each of these.
	growthInterval = 256
	// Processes are replaced after this many programs, which bounds what a difference can depend on.
	processLifetime = 1024
	// These many doubts, or programs that hit a limit, and a trial gives up or backs off.
	maxInconclusive, maxCostly = 6, 3
	// A program that ends its process is timed by the wall clock. So that a busy machine does not
	// give up sooner, a trial tries these many for a first input, and so backs off all the way.
	minWithoutInput = 4 * maxCostly

	// After a difference, the search goes on for other kinds for these many programs, or this long.
	programsAfterDifference, timeAfterDifference = 512, 300 * time.Millisecond

	searchFuel, searchTimeout = 4 << 20, 500 * time.Millisecond
	slowRun                   = 5 * time.Millisecond
)

// findings are what a trial found.
type findings struct {
	inputs     int // distinct programs that both versions ran alike
	tried      int
	failed     int             // programs on which the old version panicked or hit a limit
	reached    [2]map[int]bool // sites, in runs that returned
	sawEffects bool            // whether anything could be seen of the calls
	// corpus has the programs that took a new path, and sized those of a named size that ran alike.
	corpus, sized []probe.Program
	// The race detector also gets large ones that took a new path, and some that returned with
	// unequal results, as all do that hold the time or a random number.
	large, unequal []probe.Program
	differences    []*divergence // one of each kind, the worst first
	// worst is the first of those, doubtful one whose input callers may never pass, and
	// forged one whose input may break the invariants of a type.
	worst, unlikely, onRawLiteral *divergence
	differsOften                  bool // whether found shows on many inputs
	nondeterministic              bool
	otherDiffering                string // another function of its programs that differs
	unreachedSize                 int    // one that only the new code names, and that no program could have

	race            *race
	ranConcurrently bool
	raceObstacle    string
}

func (r *findings) has(kind Kind) bool {
	return slices.ContainsFunc(r.differences, func(d *divergence) bool { return d.kind == kind })
}

// A fuzzer is a trial under way.
type fuzzer struct {
	processPair
	generator         *input.Generator
	fuel              int64
	sharingCandidates []*divergence
	features          map[[2]uint32]bool
	seen              map[uint64]bool
	seed              maphash.Seed
	lastNewPath       int // when the corpus last grew
	// The first difference was found after so many programs, and so long.
	foundAt      int
	foundAfter   time.Duration
	inconclusive int
	costly       int
	strikes      map[*input.Op]int // how often each was costly with modest numbers
}

func (t *fuzzTarget) run(ctx context.Context, slice time.Duration) error {
	t.reached = [2]map[int]bool{{}, {}}
	s := &fuzzer{
		processPair: processPair{fuzzTarget: t}, generator: input.NewGenerator(t.plan, &t.funcDict, &t.packageDict), fuel: searchFuel,
		features: map[[2]uint32]bool{}, seen: map[uint64]bool{}, seed: maphash.MakeSeed(), strikes: map[*input.Op]int{},
	}
	defer s.stop()
	err := s.explore(ctx, slice)
	if err == nil && s.tried == 0 && s.onRawLiteral != nil { // a late stage had it start again
		s.spent = 0
		err = s.explore(ctx, slice)
	}
	if err == nil && t.worst != nil && !isPublic(t.decl) {
		err = s.measureFrequency(ctx)
	}
	if failure, ok := errors.AsType[*startError](err); ok {
		t.skipReason, err = failure.Error(), nil
	}
	return err
}

// explore tries random programs, then looks into shared memory, and then tries named sizes.
func (f *fuzzer) explore(ctx context.Context, slice time.Duration) error {
	for f.shouldContinue(slice) {
		if err := f.runBatch(ctx); err != nil {
			return err
		}
	}
	if err := f.examineSharing(ctx); err != nil || f.inputs == 0 || f.nondeterministic {
		return err
	}
	return f.trySizes(ctx)
}

func (f *fuzzer) shouldContinue(slice time.Duration) bool {
	switch {
	case f.inconclusive >= maxInconclusive:
		return false
	case f.worst != nil:
		return f.tried < f.foundAt+programsAfterDifference && f.spent < f.foundAfter+timeAfterDifference
	case f.inputs == 0 && f.tried < minWithoutInput:
		return true
	case f.tried < minPrograms:
		return f.spent < max(2*slice, time.Second)
	case f.spent > slice && !f.isUnfinished(slice) || len(f.seen) < f.tried/8: // or there are few inputs to be had
		return false
	}
	return f.tried < enoughPerSecond*max(1, int(slice/time.Second)) || f.tried < 2*f.lastNewPath || f.hasUnreached()
}

// isUnfinished grants more time where changed lines are left, and paths are still being found.
func (f *fuzzer) isUnfinished(slice time.Duration) bool {
	return f.spent < 2*slice && f.tried < 3*f.lastNewPath && f.hasUnreached()
}

func (f *fuzzer) hasUnreached() bool {
	for side, sites := range f.sites {
		for i, site := range sites {
			if site.Changed && !f.reached[side][i] && f.funcReach[side].Has(site.Function) {
				return true
			}
		}
	}
	return false
}

func (f *fuzzer) request(programs ...probe.Program) probe.Request {
	if f.namedSize > 0 {
		return probe.Request{Programs: programs, Fuel: max(f.fuel, sizedFuel, min(fuelPerByte*int64(f.namedSize), confirmFuel)), Timeout: sizedTimeout}
	}
	return probe.Request{Programs: programs, Fuel: f.fuel, Timeout: searchTimeout}
}

func (f *fuzzer) batch() (programs []probe.Program) {
	f.generator.MaxLen = min(2+f.tried/growthInterval, 8)
	switch {
	case f.costly >= 3*maxCostly:
		f.generator.Scale = input.Tiny
	case f.costly >= maxCostly || f.tried < growthInterval:
		f.generator.Scale = input.Modest
	default:
		f.generator.Scale = input.Extreme
	}
	for range batchSize {
		programs = append(programs, f.generator.Next(f.corpus))
	}
	return programs
}

func (f *fuzzer) runBatch(ctx context.Context) error {
	if len(f.history) >= processLifetime {
		f.stop()
	}
	programs := f.batch()
	runs, err := f.send(ctx, f.request(programs...))
	history := f.history
	for i, pair := range runs {
		f.tried++
		if pair[oldSide].isCostly() || pair[newSide].isCostly() {
			f.backOff(pair)
		}
		agreed, d := f.classify(programs[i], pair)
		if agreed {
			f.record(programs[i], pair)
		} else if isClean(pair) && len(f.unequal) < maxRaceUnequal {
			f.unequal = append(f.unequal, programs[i])
		}
		if d != nil {
			// The two processes may be out of step from here on.
			f.stop()
			return f.examine(ctx, d, history[:len(history)-len(runs)+i])
		}
	}
	return err
}

// classify reports whether two runs gave the same, and returns a divergence to examine now, if any.
func (f *fuzzer) classify(program probe.Program, runs [2]run) (agreed bool, news *divergence) {
	agreed = true
	for _, d := range f.divergences(program, runs) {
		switch {
		case d.share != nil && f.namedSize == 0:
			f.addSharingCandidate(d)
			continue
		case news == nil && !f.has(d.kind) && f.isWorthExamining(d):
			news = d
		}
		agreed = false
	}
	return agreed, news
}

// backOff answers a program that was costly, with smaller numbers, or else by doing
// without the call that took the time.
func (f *fuzzer) backOff(runs [2]run) {
	f.costly++
	for _, r := range runs {
		if r.Slowest != 0 && r.isCostly() && f.generator.Scale != input.Extreme {
			op := f.catalog.Op(r.Slowest)
			if f.strikes[op]++; f.strikes[op] > 2 && f.plan.Ban(op) {
				f.costly = 0
				return
			}
		}
	}
	// A table that is built on first use costs every first call as much.
	if f.inputs == 0 && runs[oldSide].end == outOfFuel {
		f.fuel = min(4*f.fuel, confirmFuel)
	}
}

// record takes in a program on which the versions agree.
func (f *fuzzer) record(program probe.Program, runs [2]run) {
	if !f.seen[f.hash(program)] {
		f.generator.Learn(program, runs[oldSide].Trace, runs[newSide].Trace)
	}
	if isNew := f.tally(program, runs); isNew && runs[oldSide].Took < slowRun {
		f.corpus, f.lastNewPath = append(f.corpus, program), f.tried
	}
}

// tally counts such a program, and reports whether it took a new path.
func (f *fuzzer) tally(program probe.Program, runs [2]run) (isNew bool) {
	clean, hash := isClean(runs), f.hash(program)
	if !clean {
		f.failed++
	} else if !f.seen[hash] && f.callsTarget(runs[oldSide].Events) {
		f.inputs++
	}
	f.seen[hash] = true
	for side, r := range runs {
		for _, feature := range r.Features {
			if key := [2]uint32{uint32(side), feature}; clean && !f.features[key] {
				f.features[key], f.reached[side][int(feature>>3)], isNew = true, true, true
			}
		}
	}
	f.sawEffects = f.sawEffects || f.showsSomething(runs[oldSide].Events)
	return isNew
}

// isClean reports whether both versions finished a program that is a fair input.
func isClean(runs [2]run) bool {
	return runs[oldSide].end == returned && runs[newSide].end == returned && !panics(runs[oldSide], probe.NilPanic, probe.OtherPanic)
}

func (f *fuzzer) hash(program probe.Program) uint64 {
	var h maphash.Hash
	h.SetSeed(f.seed)
	for v := range input.Walk(program) {
		maphash.WriteComparable(&h, [...]uint64{v.Bits, uint64(v.Op), uint64(v.Times), uint64(v.Back), uint64(len(v.Items)), uint64(len(v.Then)), uint64(len(v.Text))})
		maphash.WriteComparable(&h, [...]bool{v.Nil, v.OnResult})
		h.WriteString(v.Text)
	}
	return h.Sum64()
}

func (t *fuzzTarget) isTarget(e probe.Event) bool { return t.catalog.Op(e.Op).Key == t.decl.Key }

func (t *fuzzTarget) callsTarget(events []probe.Event) bool {
	return slices.ContainsFunc(events, t.isTarget)
}

// showsSomething reports whether the function, or a call after it, gave or changed anything.
func (t *fuzzTarget) showsSomething(events []probe.Event) bool {
	first := slices.IndexFunc(events, t.isTarget)
	return first >= 0 && slices.ContainsFunc(events[first:], func(e probe.Event) bool {
		return e.Panic == probe.OwnPanic || slices.ContainsFunc(e.Observed, func(s probe.Observation) bool {
			isEffect := s.Name == probe.Calls || s.Name == probe.Output
			isOpaque := len(s.Facts) == 0 || len(s.Facts) == 1 && (strings.HasPrefix(s.Text, "&") || strings.HasPrefix(s.Text, "a "))
			return !s.Before && !isOpaque && (!isEffect || len(s.Text) > len(`""`))
		})
	})
}

// isWorthExamining reports whether a divergence is worth the cost of examining it.
func (f *fuzzer) isWorthExamining(d *divergence) bool {
	if !f.callsTarget(d.calls()) {
		f.otherDiffering = f.lastCall(d).Key.Name
		return false
	}
	return f.unlikely == nil || !f.isUnlikely(d)
}

// isUnlikely reports whether a divergence takes an input that the function may never
// get, or a use of its result that its callers may never make. The search then goes on for a better one.
func (t *fuzzTarget) isUnlikely(d *divergence) bool {
	return panics(d.runs[oldSide], probe.OtherPanic) && d.isFailure() || !isPublic(t.decl) && (d.isFailure() || d.share != nil || t.catalog.HasNegative(d.program))
}

func (t *fuzzTarget) hasRawLiteral(d *divergence) bool {
	return t.catalog.Has(d.program, func(op *input.Op) bool { return op.RawLiteral })
}

// measureFrequency notes whether the versions differ on so many inputs that any use would show it.
func (f *fuzzer) measureFrequency(ctx context.Context) error {
	programs, differing := f.batch(), 0
	runs, err := f.send(ctx, f.request(programs...))
	for i, pair := range runs {
		if f.diverge(programs[i], pair) != nil {
			differing++
		}
	}
	f.differsOften = differing > batchSize/4
	return err
}

// passesThrough reports whether either run passed through a function.
func (t *fuzzTarget) passesThrough(d *divergence, key code.Key) bool {
	for side, r := range d.runs {
		if slices.ContainsFunc(r.Features, func(feature uint32) bool { return t.sites[side][feature>>3].Function == key }) {
			return true
		}
	}
	return false
}
