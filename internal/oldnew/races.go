package oldnew

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/probe"
)

const (
	// Each program of the corpus took a new path, and the earliest are the smallest.
	maxRacePrograms, maxRaceSized = 96, 12
	// These bound the programs that the versions disagreed on, and the pairs of one use that are varied.
	maxRaceUnequal, maxRaceVaried = 12, 32
	// A sync.Pool drops items at random under the detector, and orders goroutines when it does
	// not. A control gets more chances, since to miss its race is to raise a false alarm.
	raceRuns, controlRuns = 2, 8
	// Many pairs give it those chances with no repeats.
	enoughRaceRuns = 512
	// Each use that races in both versions costs two more processes.
	maxRaceScenarios = 10
	// raceStatus is that of a process which the detector ends.
	raceStatus = 66
)

// A race is one that only the new code has.
type race struct {
	pair probe.Pair
	log  string
}

// A raceScenario is a way to call two ops at once. Code is safe for a use or not, whatever the input.
type raceScenario struct {
	common probe.Common
	ops    [2]int
}

func scenarioOf(pair probe.Pair) raceScenario {
	return raceScenario{pair.Common, [2]int{pair.Calls[0].Op, pair.Calls[1].Op}}
}

func (u raceScenario) isMixed() bool { return u.ops[0] != u.ops[1] }

// covers reports whether code that is not safe for u cannot be safe for another use either.
func (u raceScenario) covers(other raceScenario) bool {
	return u == other || !u.isMixed() && other.common >= u.common && slices.Contains(other.ops[:], u.ops[0])
}

// raceTargets returns those that can show whether the function is still safe to call
// concurrently. A private one need be so only as its callers use it.
func (c *changedFunc) raceTargets() []*fuzzTarget {
	if c.decl == nil || !c.opts.Races {
		return nil
	}
	trials := []*fuzzTarget{c.direct}
	if len(c.callers) > 0 {
		trials = slices.Clone(c.callers)
	}
	return slices.DeleteFunc(trials, func(t *fuzzTarget) bool {
		return t.skipReason != "" || t.funcReach[newSide].IsSelfContained(t.decl) && !t.beginsToWriteArguments() || !isPublic(t.decl) && c.pair.MayBeGuarded(t.decl)
	})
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
	var trials []*fuzzTarget
	for _, c := range tp.changes {
		trials = append(trials, c.raceTargets()...)
	}
	if len(trials) == 0 {
		return nil
	}
	var binaries [2]func() (string, error)
	for side := range binaries {
		var decls []*code.Decl
		for _, t := range trials {
			decls = append(decls, t.programReach[side].Decls()...)
		}
		files := tp.pair.Versions()[side].InstrumentForDetector(distinct(decls))
		binaries[side] = sync.OnceValues(func() (string, error) { return tp.link(ctx, side, files, true) })
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, t := range distinct(trials) {
		group.Go(func() error {
			if err := t.findRace(ctx, binaries); err != nil {
				t.raceObstacle = firstProblem(err.Error())
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (t *fuzzTarget) findRace(ctx context.Context, binaries [2]func() (string, error)) error {
	pairs := t.racePairs()
	for uses := 0; uses < maxRaceScenarios && len(pairs) > 0; uses++ {
		at, last, err := t.runPairs(ctx, newSide, binaries[newSide], repeated(pairs, raceRuns))
		if t.ranConcurrently = err == nil; err != nil || last.end == returned {
			return err
		}
		pair := pairs[at%len(pairs)]
		unsafe := scenarioOf(pair)
		if last.race != "" {
			excuse, err := t.failingControl(ctx, binaries, pair, pairs)
			if t.ranConcurrently = err == nil; err != nil {
				return err
			}
			if excuse == nil {
				t.race = &race{pair, last.race}
				return nil
			}
			unsafe = scenarioOf(*excuse)
		}
		pairs = slices.DeleteFunc(pairs, func(p probe.Pair) bool { return unsafe.covers(scenarioOf(p)) })
	}
	return nil
}

// racePairs returns the trial's, those with the least in common first.
func (t *fuzzTarget) racePairs() (pairs []probe.Pair) {
	for _, program := range slices.Concat(t.corpus[:min(len(t.corpus), maxRacePrograms)], t.unequal, t.sized[max(0, len(t.sized)-maxRaceSized):], t.large) {
		if t.plan.IsValid(program) && !t.hasRawLiteral(&divergence{program: program}) {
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
	slices.SortStableFunc(pairs, func(a, b probe.Pair) int { return cmp.Or(mixed(a)-mixed(b), cmp.Compare(a.Common, b.Common)) })
	return pairs
}

// varied returns more pairs of the same uses. Two different calls start in the other order. Two
// of one function get different arguments, as with equal ones the second may only read what the
// first has cached.
func varied(pairs []probe.Pair) (more []probe.Pair) {
	latest, counts := map[raceScenario]probe.Value{}, map[raceScenario]int{}
	for _, pair := range pairs {
		u := scenarioOf(pair)
		other, hasOther := latest[u]
		latest[u] = pair.Calls[0]
		switch counts[u]++; {
		case counts[u] > maxRaceVaried:
			continue
		case u.isMixed():
			pair.Reversed = true
		case hasOther && len(other.Items) > 0 && u.common != probe.CommonArguments:
			pair.Calls[1] = other
		default:
			continue
		}
		more = append(more, pair)
	}
	return more
}

// failingControl returns a pair which shows that another's race is not this function's fault, or nil.
// The old code must get through every pair of the same use. And two different calls count as
// safe together only if each is safe beside itself: an unlocked getter and setter may have had no
// field in common by mere chance, and the other call may be the one that has begun to race.
func (t *fuzzTarget) failingControl(ctx context.Context, binaries [2]func() (string, error), racy probe.Pair, pairs []probe.Pair) (*probe.Pair, error) {
	var controls [2][]probe.Pair
	for _, pair := range pairs {
		if scenarioOf(pair) != scenarioOf(racy) {
			continue
		}
		if scenarioOf(pair).isMixed() {
			own, other := pair, pair
			own.Calls[1], other.Calls[0] = pair.Calls[0], pair.Calls[1]
			controls[oldSide], controls[newSide] = append(controls[oldSide], own, other), append(controls[newSide], other)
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

func repeated(pairs []probe.Pair, times int) []probe.Pair {
	return slices.Repeat(pairs, min(times, 1+enoughRaceRuns/len(pairs)))
}

// runPairs runs one or more in a fresh process, as far as the first that ends it, and returns that
// one's index and run.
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
		if runs = append(runs, more...); p.ended {
			break
		}
	}
	return len(runs) - 1, runs[len(runs)-1], ctx.Err()
}

// racingTarget returns a trial that shows a race which the change brought, or nil. A caller that
// is in the report has its own listed there.
func (c *changedFunc) racingTarget() *fuzzTarget {
	for _, t := range c.raceTargets() {
		if t.race != nil && (t == c.direct || !c.isListed(t)) {
			return t
		}
	}
	return nil
}

func (t *fuzzTarget) raceDifference() *Difference {
	d := &Difference{Kind: Race, Input: excerpt(t.catalog.PairLine(t.race.pair), 0, maxInput), Old: "no data race", New: "a data race", RaceLog: t.race.log}
	// The detector by itself would not see that write.
	if !strings.Contains(t.race.log, code.ProbePath+".Appended") {
		d.Test = t.catalog.PairTest(testName(t.decl.Name), t.race.pair)
	}
	return d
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
