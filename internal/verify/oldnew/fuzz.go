package oldnew

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// batchSize is how many programs are sent at once. The generator learns only between batches.
	batchSize = 64
	// minPrograms are tried even if that overruns the target's slice of the budget, so that a
	// change of many functions still gives each a fair try.
	minPrograms = 1024
	// After enoughPerSecond programs for each second of its slice, a target stops early unless
	// more are likely to show something. That keeps simple functions from using the whole budget.
	enoughPerSecond = 6000
	// If fewer than one program in maxRepetition is distinct, the function has few inputs to try.
	maxRepetition = 8

	// Lists start short, which gives plain examples. They may be one element longer after each
	// growthInterval programs, and numbers stay modest until the first of those.
	growthInterval         = 256
	firstMaxLen, topMaxLen = 2, 8

	// Processes are replaced after processLifetime programs, which bounds the history that a
	// divergence can depend on.
	processLifetime = 1024

	// A target gives up after maxInconclusive divergences that led to no new finding, since each
	// costs several fresh processes.
	maxInconclusive = 6

	// A function may loop over a number or allocate by it. So numbers become modest after
	// maxCostly costly programs, and tiny after maxCostlyModest.
	maxCostly       = 3
	maxCostlyModest = 3 * maxCostly
	// An op is banned once it has been costly more than maxStrikes times without extreme numbers.
	maxStrikes = 2
	// A program that ends its process is timed by the wall clock. So that a busy machine does not
	// give up sooner, a target tries minWithoutInput programs for its first input whatever they
	// cost, which is enough to back off all the way.
	minWithoutInput = maxCostlyModest + maxCostly

	// After a first difference, fuzzing goes on briefly for other kinds.
	programsAfterDifference = 512
	timeAfterDifference     = 300 * time.Millisecond

	// These end a random program early, as such programs are small. One that hits them is tried
	// again with confirmFuel before it counts as a hang.
	searchFuel    = 4 << 20
	searchTimeout = 500 * time.Millisecond
	// A program that takes slowRun stays out of the corpus, as its mutations would be slow too.
	slowRun = 5 * time.Millisecond
	// A program that takes more than costlyRun makes the fuzzer back off.
	costlyRun = 10 * slowRun
)

// findings are what fuzzing a target has found.
type findings struct {
	tried      int             // random programs that were run
	inputs     int             // distinct programs that called the function, and on which the versions agree
	failed     int             // programs on which the old version panicked or hit a limit
	reached    [2]map[int]bool // the sites that clean runs passed
	sawEffects bool            // whether any call gave or changed something that can be compared

	// The versions agree on these programs, and each showed a new feature.
	corpus []probe.Program // random ones, for mutation and for the race detector
	sized  []probe.Program // those of a named size up to moderateSize, for the race detector
	large  []probe.Program // a few larger ones, likewise
	// unequal has some programs that returned with unequal results, as all do that give the time
	// or a random number. Without them the race detector would get none for such a function.
	unequal []probe.Program
	// recorded has the calls that the tests make, if they were tried.
	recorded []probe.Program

	differences  []*divergence // the confirmed ones: one of each kind, the worst first
	worst        *divergence   // the first of differences, or nil
	differsOften bool          // whether the versions differ on many inputs; known only if unexported

	// These divergences were confirmed but set aside. The package comment says why.
	unlikely, onRawLiteral *divergence
	doubtful               *divergence // of a story that users may never act out

	nondeterministic bool   // whether a divergence could not be confirmed
	otherDiffering   string // another function that differed before this one was called
	unreachedSize    int    // a size that only the new code names, and that took too long

	race            *race
	ranConcurrently bool
	raceObstacle    string // why the race detector could not be run
}

func (r *findings) has(kind Kind) bool {
	return slices.ContainsFunc(r.differences, func(d *divergence) bool { return d.kind == kind })
}

// A fuzzer holds what is needed only while a target is being fuzzed.
type fuzzer struct {
	processPair
	generator *input.Generator
	fuel      int64 // for each random program

	features    map[[2]uint32]bool // those seen so far, each with its side
	seen        map[uint64]bool    // the hashes of the programs on which the versions agree
	seed        maphash.Seed
	lastNewPath int // the value of tried when the corpus last grew

	disagreements int // programs whose runs differed, for whatever reason

	triedSeeds bool
	focus      focus

	sharingCandidates []*divergence
	// These are the values of tried and spent when the first difference was found.
	foundAt    int
	foundAfter time.Duration

	inconclusive int               // divergences that led to no new finding
	costly       int               // costly programs since an op was last banned for its cost
	strikes      map[*input.Op]int // how often each op was costly without extreme numbers
}

// run fuzzes the target for about its slice of the budget, and fills in its findings.
func (t *fuzzTarget) run(ctx context.Context) error {
	t.reached = [2]map[int]bool{{}, {}}
	f := &fuzzer{
		processPair: processPair{fuzzTarget: t},
		generator:   input.NewGenerator(t.plan, &t.funcDict, &t.packageDict),
		fuel:        searchFuel,
		features:    map[[2]uint32]bool{},
		seen:        map[uint64]bool{},
		seed:        maphash.MakeSeed(),
		strikes:     map[*input.Op]int{},
	}
	defer f.stop()
	defer f.focus.reset()
	err := f.explore(ctx)
	// A stage after the random programs may have thrown their results away.
	if err == nil && f.wasRestarted() && f.onRawLiteral != nil {
		f.spent = 0
		err = f.explore(ctx)
	}
	if err == nil && t.worst != nil && !isPublic(t.decl) {
		err = f.measureFrequency(ctx)
	}
	if failure, ok := errors.AsType[*startError](err); ok {
		t.skipReason = failure.Error()
		return nil
	}
	return err
}

// explore tries random programs, then looks into shared memory, and then tries named sizes.
func (f *fuzzer) explore(ctx context.Context) error {
	if err := f.search(ctx); err != nil {
		return err
	}
	if err := f.examineSharing(ctx); err != nil {
		return err
	}
	if f.inputs == 0 || f.nondeterministic {
		return nil
	}
	if err := f.tryCollisions(ctx); err != nil {
		return err
	}
	if err := f.tryRareValues(ctx); err != nil {
		return err
	}
	if err := f.trySizes(ctx); err != nil {
		return err
	}
	return f.tryStories(ctx)
}

// search tries random programs, and on the way the calls that the tests make.
func (f *fuzzer) search(ctx context.Context) (err error) {
	for err == nil {
		switch goesOn := f.shouldContinue(); {
		case f.wantsSeeds(goesOn):
			err = f.trySeeds(ctx)
		case goesOn:
			_, err = f.runPrograms(ctx, f.batch())
		default:
			return nil
		}
	}
	return err
}

// shouldContinue reports whether to try another batch of random programs.
func (f *fuzzer) shouldContinue() bool {
	slice := f.effort.slice
	// A target may take up to twice its slice where that is likely to pay.
	overtime := 2 * slice
	switch {
	case f.inconclusive >= maxInconclusive:
		return false
	case f.worst != nil:
		return f.tried < f.foundAt+programsAfterDifference && f.spent < f.foundAfter+timeAfterDifference
	case f.inputs == 0 && f.tried < minWithoutInput:
		return true
	case f.tried < f.effort.minPrograms:
		return f.spent < max(overtime, time.Second, f.effort.minTime)
	case len(f.seen) < f.tried/maxRepetition:
		return false
	case f.spent < f.effort.minTime && f.tried < enoughSeeded:
		return true
	}
	if f.spent > slice {
		newPathInLastTwoThirds := f.tried < 3*f.lastNewPath
		return f.spent < overtime && newPathInLastTwoThirds && f.hasUnreached()
	}
	triedEnough := f.tried >= enoughPerSecond*max(1, int(slice/time.Second))
	newPathInLastHalf := f.tried < 2*f.lastNewPath
	return !triedEnough || newPathInLastHalf || f.hasUnreached()
}

// hasUnreached reports whether the function can reach a changed statement that no program has.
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

// request asks for runs of programs, with limits that suit their size.
func (f *fuzzer) request(programs ...probe.Program) probe.Request {
	if f.namedSize > 0 {
		linearWork := min(fuelPerByte*int64(f.namedSize), confirmFuel)
		return probe.Request{Programs: programs, Fuel: max(f.fuel, sizedFuel, linearWork), Timeout: sizedTimeout}
	}
	return probe.Request{Programs: programs, Fuel: f.fuel, Timeout: searchTimeout}
}

// batch generates the next programs, with lists and numbers as large as the function has shown
// that it can take.
func (f *fuzzer) batch() (programs []probe.Program) {
	f.generator.MaxLen = min(firstMaxLen+f.tried/growthInterval, topMaxLen)
	switch {
	case f.costly >= maxCostlyModest:
		f.generator.Scale = input.Tiny
	case f.costly >= maxCostly || f.tried < growthInterval:
		f.generator.Scale = input.Modest
	default:
		f.generator.Scale = input.Extreme
	}
	if f.isFocused() {
		return f.focusedBatch()
	}
	for range batchSize {
		programs = append(programs, f.generator.Next(f.corpus))
	}
	return programs
}

// runPrograms runs one batch, as far as the first divergence that is worth examining, and returns
// how many programs that was.
func (f *fuzzer) runPrograms(ctx context.Context, programs []probe.Program) (ran int, _ error) {
	if len(f.history) >= processLifetime {
		f.stop()
	}
	batch, err := f.send(ctx, f.request(programs...))
	batchStart := len(f.history) - len(batch)
	for i, runs := range batch {
		f.tried++
		if runs[oldSide].isCostly() || runs[newSide].isCostly() {
			f.backOff(programs[i], runs)
		}
		agreed, d := f.classify(programs[i], runs)
		if !agreed {
			f.disagreements++
		}
		agreed, d = f.excuseOrder(ctx, agreed, d)
		if agreed {
			f.record(programs[i], runs)
		} else if isClean(runs) && len(f.unequal) < maxRaceUnequal {
			f.unequal = append(f.unequal, programs[i])
		}
		if d != nil {
			// The two processes may be out of step from here on.
			f.stop()
			return i + 1, f.examine(ctx, d, f.history[:batchStart+i])
		}
	}
	return len(batch), err
}

// classify reports whether two runs agree, and returns a divergence to examine now, if any.
// New sharing in a random program counts as agreement until [fuzzer.examineSharing] decides.
func (f *fuzzer) classify(program probe.Program, runs [2]run) (agreed bool, toExamine *divergence) {
	agreed = true
	for _, d := range f.divergences(program, runs) {
		if d.share != nil && f.namedSize == 0 {
			f.addSharingCandidate(d)
			continue
		}
		agreed = false
		if toExamine == nil && !f.has(d.kind) && f.isWorthExamining(d) {
			toExamine = d
		}
	}
	return agreed, toExamine
}

// isWorthExamining reports whether a divergence could become a better finding than those so far.
// One that comes before the function is called belongs to another function, whose name it notes.
func (f *fuzzer) isWorthExamining(d *divergence) bool {
	if !f.callsTarget(d.calls()) {
		f.otherDiffering = f.lastCall(d).Key.Name
		return false
	}
	return f.unlikely == nil || !f.isUnlikely(d)
}

// backOff answers a costly program. [fuzzer.batch] will use smaller numbers, and an op that
// stays costly with those is banned. A long document is to blame for its own cost.
func (f *fuzzer) backOff(program probe.Program, runs [2]run) {
	if f.generator.ShortenDocuments(program) {
		return
	}
	f.costly++
	for _, r := range runs {
		if r.Slowest == 0 || !r.isCostly() || f.generator.Scale == input.Extreme {
			continue
		}
		op := f.catalog.Op(r.Slowest)
		f.strikes[op]++
		if r.end == outOfTime { // it waits for ever, as on a nil channel, and each such wait is long
			f.strikes[op] += maxStrikes
		}
		if f.strikes[op] > maxStrikes && f.plan.Ban(op) {
			f.costly = 0
			return
		}
	}
	// A table that is built on first use costs every first call as much, whatever its input.
	if f.inputs == 0 && runs[oldSide].end == outOfFuel {
		f.fuel = min(4*f.fuel, confirmFuel)
	}
}

// record takes in a random program on which the versions agree.
func (f *fuzzer) record(program probe.Program, runs [2]run) {
	if !f.seen[f.hash(program)] {
		f.generator.Learn(program, runs[oldSide].Trace, runs[newSide].Trace)
	}
	hasNewFeature := f.tally(program, runs)
	if hasNewFeature && runs[oldSide].Took < slowRun {
		f.corpus = append(f.corpus, program)
		f.lastNewPath = f.tried
	}
	if passed := f.changedSitesPassed(runs); len(passed) > 0 && isClean(runs) && !runs[oldSide].isCostly() {
		f.focus.note(program, passed, hasNewFeature)
	}
}

// tally counts a program on which the versions agree, and adds it to the coverage.
func (f *fuzzer) tally(program probe.Program, runs [2]run) (hasNewFeature bool) {
	hash := f.hash(program)
	isRepeat := f.seen[hash]
	f.seen[hash] = true
	f.sawEffects = f.sawEffects || f.showsSomething(runs[oldSide].Events)
	if !isClean(runs) {
		f.failed++
		return false
	}
	if !isRepeat && f.callsTarget(runs[oldSide].Events) {
		f.inputs++
	}
	for side, r := range runs {
		for _, feature := range r.Features {
			key := [2]uint32{uint32(side), feature}
			if !f.features[key] {
				f.features[key] = true
				f.reached[side][probe.SiteOf(feature)] = true
				hasNewFeature = true
			}
		}
	}
	return hasNewFeature
}

// isClean reports whether both versions finished a program, and the old one had no panic but
// those that its package raises on purpose.
func isClean(runs [2]run) bool {
	bothReturned := runs[oldSide].end == returned && runs[newSide].end == returned
	return bothReturned && !panics(runs[oldSide], probe.NilPanic, probe.OtherPanic) && !wasRefused(runs)
}

func (f *fuzzer) hash(program probe.Program) uint64 {
	var h maphash.Hash
	h.SetSeed(f.seed)
	for v := range input.Walk(program) {
		maphash.WriteComparable(&h, v.Bits)
		maphash.WriteComparable(&h, [...]int{v.Op, v.Times, v.Back, v.Ref, v.On, len(v.Items), len(v.Then), len(v.Text)})
		maphash.WriteComparable(&h, [...]bool{v.Nil, v.OnResult})
		h.WriteString(v.Text)
	}
	return h.Sum64()
}

// measureFrequency notes whether the versions differ on so many inputs, over a quarter of a
// batch, that fuzzing a caller would not miss it if it mattered there.
func (f *fuzzer) measureFrequency(ctx context.Context) error {
	programs := f.batch()
	batch, err := f.send(ctx, f.request(programs...))
	differing := 0
	for i, runs := range batch {
		if f.diverge(programs[i], runs) != nil {
			differing++
		}
	}
	f.differsOften = differing > batchSize/4
	return err
}

func (t *fuzzTarget) isTarget(e probe.Event) bool { return t.catalog.Op(e.Op).Key == t.decl.Key }

func (t *fuzzTarget) callsTarget(events []probe.Event) bool {
	return slices.ContainsFunc(events, t.isTarget)
}

// showsSomething reports whether the function, or a call after it, gave or changed anything.
// If none ever does, agreement means nothing.
func (t *fuzzTarget) showsSomething(events []probe.Event) bool {
	first := slices.IndexFunc(events, t.isTarget)
	return first >= 0 && slices.ContainsFunc(events[first:], func(e probe.Event) bool {
		return e.Panic == probe.OwnPanic || slices.ContainsFunc(e.Observed, isInformative)
	})
}

// isInformative reports whether an observation could show what a call did.
func isInformative(o probe.Observation) bool {
	// Of "a func", or a pointer to a struct with no visible fields, the one fact is that it is not nil.
	isReference := strings.HasPrefix(o.Text, "&") || strings.HasPrefix(o.Text, "a ")
	isOpaque := isReference && len(o.Facts) == 1
	isLog := o.Name == probe.Calls || o.Name == probe.Output || o.Name == probe.Written
	isEmptyLog := isLog && len(o.Text) <= len(`""`)
	return !o.Before && len(o.Facts) > 0 && !isOpaque && !isEmptyLog
}
