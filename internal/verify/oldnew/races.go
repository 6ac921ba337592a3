package oldnew

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// The detector makes code many times slower, so it gets only some of the programs.
	maxRacePrograms = 96 // the earliest of the corpus, which are the smallest
	maxRaceUnequal  = 12 // of findings.unequal
	maxRaceSized    = 12 // the latest of findings.sized
	maxRaceLarge    = 2  // of findings.large
	maxRaceVaried   = 32 // of the pairs of one scenario, for varied

	// A sync.Pool drops items at random under the detector, and orders goroutines when it does
	// not. So each pair is repeated. A control gets more runs, since to miss its race is to raise
	// a false alarm.
	raceRuns, controlRuns = 2, 8
	// With enoughRaceRuns pairs there are enough chances without repeats.
	enoughRaceRuns = 512
	// maxRaceScenarios bounds those that are dropped, as each costs two more processes.
	maxRaceScenarios = 10
	// raceStatus is the exit status of a process that the detector ends.
	raceStatus = 66
)

// A race is a data race that only the new code has, or an interleaving that only it gets wrong.
type race struct {
	pair        probe.Pair
	log         string
	interleaved *run // in place of the log
}

// A raceScenario is a way to call two ops at once. Code counts as safe in a scenario or not,
// whatever the input.
type raceScenario struct {
	common probe.Common
	ops    [2]int
}

func scenarioOf(pair probe.Pair) raceScenario {
	return raceScenario{pair.Common, [2]int{pair.Calls[0].Op, pair.Calls[1].Op}}
}

// isMixed reports whether the two calls are of different ops.
func (s raceScenario) isMixed() bool { return s.ops[0] != s.ops[1] }

// covers reports whether code that is not safe in s cannot be safe in another scenario either.
// An op that races with itself is not safe beside any op, with as much or more in common.
func (s raceScenario) covers(other raceScenario) bool {
	if s.isMixed() {
		return s == other
	}
	return other.common >= s.common && slices.Contains(other.ops[:], s.ops[0])
}

// raceTargets returns those that can show whether the function is still safe to call
// concurrently. A private one need be so only as its callers use it.
func (c *changedFunc) raceTargets() []*fuzzTarget {
	if c.decl == nil || !c.opts.Races {
		return nil
	}
	targets := []*fuzzTarget{c.direct}
	if callers := c.localCallers(); len(callers) > 0 {
		targets = callers
	}
	return slices.DeleteFunc(targets, func(t *fuzzTarget) bool { return !t.needsDetector() })
}

// needsDetector reports whether a target can be run, and could have a race that matters.
func (t *fuzzTarget) needsDetector() bool {
	if t.skipReason != "" {
		return false
	}
	if t.funcReach[newSide].IsSelfContained(t.decl) && !t.beginsToWriteArguments() {
		return false
	}
	return isPublic(t.decl) || !t.pair.MayBeGuarded(t.decl)
}

// beginsToWriteArguments reports whether only the new code assigns to an argument's elements.
// If it puts them back, as after a search with a sentinel, only the detector can tell.
func (t *fuzzTarget) beginsToWriteArguments() bool {
	writes := func(side int) bool {
		return slices.ContainsFunc(t.funcReach[side].Decls(), (*code.Decl).AssignsToArgument)
	}
	return writes(newSide) && !writes(oldSide)
}

// findRaces runs the changed functions concurrently. The old version is built for the
// detector only once the new one has raced.
func (tp *testedPackage) findRaces(ctx context.Context) error {
	var targets []*fuzzTarget
	for _, c := range tp.changes {
		targets = append(targets, c.raceTargets()...)
	}
	if len(targets) == 0 {
		return nil
	}
	var binaries [2]func() (string, error)
	for side := range binaries {
		var decls []*code.Decl
		for _, t := range targets {
			decls = append(decls, t.programReach[side].Decls()...)
		}
		files := tp.pair.Versions()[side].InstrumentForDetector(distinct(decls))
		binaries[side] = sync.OnceValues(func() (string, error) { return tp.link(ctx, side, files, true) })
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	targets = distinct(targets)
	for _, t := range targets {
		t.planPauses() // which reads the code, and so cannot be done in parallel
	}
	for _, t := range targets {
		group.Go(func() error {
			err := t.findRace(ctx, binaries)
			if err == nil && t.race == nil {
				err = t.findAnomaly(ctx, binaries)
			}
			if err != nil {
				t.raceObstacle = firstProblem(err.Error())
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// findRace runs the target's pairs on the new version until one races in a scenario in which the
// old version is safe. A scenario that fails for any other reason is dropped, and the rest go on.
func (t *fuzzTarget) findRace(ctx context.Context, binaries [2]func() (string, error)) error {
	pairs := t.racePairs()
	for dropped := 0; dropped < maxRaceScenarios && len(pairs) > 0; dropped++ {
		at, last, err := t.runPairs(ctx, newSide, binaries[newSide], repeated(pairs, raceRuns))
		t.ranConcurrently = err == nil
		if err != nil || last.end == returned {
			return err
		}
		pair := pairs[at%len(pairs)]
		failed := scenarioOf(pair)
		if last.race != "" {
			control, err := t.failingControl(ctx, binaries, pair, pairs)
			if err != nil {
				t.ranConcurrently = false
				return err
			}
			if control == nil {
				t.race = &race{pair: pair, log: last.race}
				return nil
			}
			failed = scenarioOf(*control)
		}
		pairs = slices.DeleteFunc(pairs, func(p probe.Pair) bool { return failed.covers(scenarioOf(p)) })
	}
	return nil
}

// racePairs makes pairs of calls from the target's programs. An op beside itself comes before
// mixed pairs, and within each the pairs with the least in common come first. So the scenarios
// that cover others are tried first.
func (t *fuzzTarget) racePairs() (pairs []probe.Pair) {
	earliest := t.corpus[:min(len(t.corpus), maxRacePrograms)]
	latestSized := t.sized[max(0, len(t.sized)-maxRaceSized):]
	for _, program := range slices.Concat(earliest, t.unequal, latestSized, t.large) {
		if t.plan.IsValid(program) && !t.hasRawLiteral(program) {
			pairs = append(pairs, t.plan.Pairs(program)...)
		}
	}
	pairs = append(pairs, varied(pairs)...)
	mixed := func(pair probe.Pair) int {
		if scenarioOf(pair).isMixed() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(pairs, func(a, b probe.Pair) int {
		return cmp.Or(mixed(a)-mixed(b), cmp.Compare(a.Common, b.Common))
	})
	return pairs
}

// varied returns more pairs of the same scenarios. Two different calls start in the other order.
// Two of one function get different arguments, as with equal ones the second may only read what
// the first has cached.
func varied(pairs []probe.Pair) (more []probe.Pair) {
	latest, counts := map[raceScenario]probe.Value{}, map[raceScenario]int{}
	for _, pair := range pairs {
		scenario := scenarioOf(pair)
		previous, hasPrevious := latest[scenario]
		latest[scenario] = pair.Calls[0]
		counts[scenario]++
		switch {
		case counts[scenario] > maxRaceVaried:
			continue
		case scenario.isMixed():
			pair.Reversed = true
		case hasPrevious && len(previous.Items) > 0 && scenario.common != probe.CommonArguments:
			pair.Calls[1] = previous
		default:
			continue
		}
		more = append(more, pair)
	}
	return more
}

// failingControl returns a pair which shows that racy's race is not this function's fault, or nil.
//
// The old code must get through every pair of the same scenario. And two different calls count as
// safe together only if each is safe beside itself: an unlocked getter and setter may have had no
// field in common by mere chance, and the other call may be the one that has begun to race.
func (t *fuzzTarget) failingControl(ctx context.Context, binaries [2]func() (string, error), racy probe.Pair, pairs []probe.Pair) (*probe.Pair, error) {
	var controls [2][]probe.Pair
	for _, pair := range pairs {
		if scenarioOf(pair) != scenarioOf(racy) {
			continue
		}
		if scenarioOf(pair).isMixed() {
			own, other := besideItself(pair, 0), besideItself(pair, 1)
			controls[oldSide] = append(controls[oldSide], own, other)
			controls[newSide] = append(controls[newSide], other)
		}
		controls[oldSide] = append(controls[oldSide], pair)
	}
	for side, control := range controls {
		if len(control) == 0 {
			continue
		}
		at, last, err := t.runPairs(ctx, side, binaries[side], repeated(control, controlRuns))
		if err != nil || last.end != returned {
			return &control[at%len(control)], err
		}
	}
	return nil, nil
}

// besideItself returns a pair with one of its calls in both places.
func besideItself(pair probe.Pair, call int) probe.Pair {
	pair.Calls[1-call] = pair.Calls[call]
	return pair
}

// repeated repeats a list of pairs, but no more often than it takes to pass enoughRaceRuns.
func repeated(pairs []probe.Pair, times int) []probe.Pair {
	return slices.Repeat(pairs, min(times, 1+enoughRaceRuns/len(pairs)))
}

// runPairs runs at least one pair in a fresh process, as far as the first that ends it. It
// returns the index and the run of the last pair that it came to.
func (t *fuzzTarget) runPairs(ctx context.Context, side int, binary func() (string, error), pairs []probe.Pair) (at int, last run, _ error) {
	path, err := binary()
	if err != nil {
		return 0, run{}, err
	}
	p, err := startProcess(ctx, t.trees[side], path, t.childOptions(true))
	if err != nil {
		return 0, run{}, err
	}
	defer p.stop()
	// A race mostly comes early, and the detector makes decoding slow.
	req, atOnce := probe.Request{Fuel: confirmFuel, Timeout: confirmTimeout}, batchSize/4
	if len(t.large) > 0 {
		req.Timeout, atOnce = largeTimeoutFactor*confirmTimeout, 1
	}
	var runs []run
	for req.Pairs = range slices.Chunk(pairs, atOnce) {
		more, _ := p.run(req)
		runs = append(runs, more...)
		if p.ended {
			break
		}
	}
	return len(runs) - 1, runs[len(runs)-1], ctx.Err()
}

// racingTarget returns a target that shows a race which the change brought, or nil. A caller that
// is in the report has its own listed there.
func (c *changedFunc) racingTarget() *fuzzTarget {
	for _, t := range c.raceTargets() {
		hasOwnEntry := t != c.direct && c.isListed(t)
		if t.race != nil && !hasOwnEntry {
			return t
		}
	}
	return nil
}

// noteConcurrency says whether the detector vouches for the function, or why it could not.
func (c *changedFunc) noteConcurrency(f *Function) {
	if c.decl == nil || !c.opts.Races {
		return
	}
	for _, t := range c.raceTargets() {
		f.RanConcurrently = f.RanConcurrently || t.ranConcurrently
		f.RaceObstacle = cmp.Or(f.RaceObstacle, t.raceObstacle)
	}
	if f.RanConcurrently {
		_, f.Untried = c.coverage(c.raceTargets()...)
	}
}
