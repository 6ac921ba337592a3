package bench

// This file is the comparison of a command: how it takes turns, what that shows, and when to stop.

import (
	"context"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

// turnRounds is what the rounds of [Turns] show besides their track, which is of [unqueuedRun].
type turnRounds struct {
	samples [2][]driver.Sample // by side
	wall    series             // by the length of each side's own turns
	threads [2][]float64       // that computed at once, by side and round
}

// unqueuedRun is the time that a run would have taken with the machine to itself, if it
// works on one CPU at a time. Otherwise it is more, up to the time that the run did take.
func unqueuedRun(s driver.Sample) float64 { return min(unqueuedNs(s), nsPerOp(s)) }

// turnsRound runs each side's command once, in turns.
func (s *sampler) turnsRound(ctx context.Context, next step) error {
	order := s.nextOrder()
	for _, side := range order {
		if err := s.ready(ctx, side, next.pair.alignment(), noWarmUp); err != nil {
			return err
		}
	}
	both, err := s.subjects[order[0]].interleave(ctx, s.subjects[order[1]], [2]driver.Run{{N: 1}, {N: 1}}, false)
	if err != nil {
		return err
	}
	t := &s.turns
	var samples [2]driver.Sample
	for i, side := range order {
		samples[side] = both.Samples[i]
		t.samples[side], t.threads[side] = append(t.samples[side], both.Samples[i]), append(t.threads[side], both.Threads[i])
	}
	base, head := samples[baseSide], samples[headSide]
	if t.wall == nil {
		t.wall = series{}
	}
	t.wall[next.pair] = append(t.wall[next.pair], math.Log(nsPerOp(head)/nsPerOp(base)))
	s.spent += base.Elapsed + head.Elapsed
	s.observe(next, math.Log(unqueuedRun(head)/unqueuedRun(base)), base.Elapsed+head.Elapsed)
	s.observeCPU(next, base, head)
	return nil
}

// serialThreads is the most threads in which a serial command computes at once, on average.
// More could hide a change of the default threshold.
const serialThreads = 1 + DefaultThreshold

func (t turnRounds) areSerial() bool {
	isSerial := func(threads []float64) bool { return slices.Max(threads) > 0 && stats.Median(threads) <= serialThreads }
	return isSerial(t.threads[baseSide]) && isSerial(t.threads[headSide])
}

// A command waits if it is idle for this share of its time, in the median of at least
// this many rounds, as any one may have met a slow disk.
const (
	waitingShare        = 0.05
	roundsToShowWaiting = 3
)

// showWaiting reports whether either version sleeps or waits. Turns do not suit that: a
// wait that begins just before a pause passes unseen during the other's turn.
func (t turnRounds) showWaiting() bool {
	return slices.ContainsFunc(t.samples[:], func(samples []driver.Sample) bool {
		var shares []float64
		for _, s := range samples {
			shares = append(shares, float64(s.Idle)/unqueuedNs(s))
		}
		return len(shares) >= roundsToShowWaiting && stats.Median(shares) > waitingShare
	})
}

// startsPrograms reports whether either version does. Turns do not suit that either: they
// go by the command's own threads, to which a child's work looks like a wait.
func startsPrograms(e *evidence) bool {
	all := slices.Concat(e.versions[baseSide].run.Samples, e.versions[headSide].run.Samples, e.turns.samples[baseSide], e.turns.samples[headSide])
	return slices.ContainsFunc(all, func(s driver.Sample) bool { return s.HadChildren })
}

// estimateTurns judges the rounds of [Turns]. On a busy machine their unqueued time is far
// steadier than their wall time, but it counts the work of all threads as if none ran
// beside another. So unless the command is serial, the wall time must bear it out.
func (j judge) estimateTurns(e *evidence, t *track) trackEstimate {
	unqueued := trackEstimate{t, j.estimateTime(t.series, alignments)}
	wall := trackEstimate{t, j.estimateTime(e.turns.wall, alignments)}
	isContradicted := unqueued.hasInterval() && j.contradicts(trackEstimate{track: &track{series: e.turns.wall}}, unqueued)
	isBorneOut := e.turns.areSerial() || j.confirms(longEstimate{mean: wall.logRatio.Mid, stdErr: wall.stdErr}, unqueued.verdict)
	switch {
	case isContradicted:
		return wall
	case isBorneOut && unqueued.verdict != Unsure:
		return unqueued
	case wall.verdict != Unsure:
		return wall
	case unqueued.verdict != Unsure:
		wall.signal = unqueued.signal // which still says where to sample
		return wall
	}
	return unqueued
}

// doubts reports whether plain rounds all lie well to one side of another track, and are
// still too few to contradict it.
func (j judge) doubts(steady, best trackEstimate) bool {
	plain := slices.Concat(slices.Collect(maps.Values(steady.series))...)
	areApart := slices.Min(plain) > best.logRatio.Mid+j.hiddenLimit() || slices.Max(plain) < best.logRatio.Mid-j.hiddenLimit()
	return areApart && steady.rounds < minRounds
}

// commandOutcome takes the time from the best track, CPU time from the same rounds, and
// amounts from all rounds.
func (j judge) commandOutcome(e *evidence, best trackEstimate) Outcome {
	var all [2]Run
	for side, v := range e.versions {
		all[side] = Run{Samples: slices.Concat(v.run.Samples, e.turns.samples[side]), Single: v.single}
	}
	j.ofWholeRuns = true
	o := j.shortOutcome(e, best)
	o.Bytes = j.compareAmounts(j.bench, unit.Bytes, all[baseSide], all[headSide])
	o.Allocs = j.compareAmounts(j.bench, unit.Allocs, all[baseSide], all[headSide])
	resources := []Comparison{j.compareCPU(o.Runs[baseSide], j.estimateCPU(e, best.track).estimate)}
	if havePeaks(all) {
		resources = append(resources, j.comparePeaks(all, j.difference))
	}
	return o.withResources(resources)
}

const (
	// Runs that take turns can tell so by the clock, and may then do other work. So this
	// many rounds take none, and one more for so many that do. They also give the time that is shown.
	fewestPlainRounds  = 2
	turnRoundsPerPlain = 8
	// A change that has begun to show gets this many rounds whatever the budget, which is
	// enough for two blocks in each alignment after a longer first one.
	roundsForSeemingChange = 5 * alignments
	// No change matters less. It gets up to this many budgets, as a Same needs about ten rounds.
	budgetsForSeemingSame = 2
)

// wholeRuns is the [decider] of a command. Each sample is a whole run, with every cost
// that the program has, so there are no long runs to confirm it.
func (s scheduler) wholeRuns(e *evidence) (*step, Outcome) {
	if e.steady().rounds < max(fewestPlainRounds, s.MinRounds) {
		return &step{method: Steady}, Outcome{}
	}
	steady := trackEstimate{e.steady(), s.judge.estimateTime(e.steady().series, alignments)}
	best := steady
	mayTakeTurns := runtime.GOOS == "linux" && !e.alone && s.Method != Steady && !startsPrograms(e)
	if mayTakeTurns && !e.turns.showWaiting() {
		if e.trackOf(Turns) == nil {
			return &step{method: Turns}, Outcome{}
		}
		turns := s.judge.estimateTurns(e, e.trackOf(Turns))
		if !turns.logRatio.Bounded() || !s.judge.contradicts(steady, turns) {
			best = turns
		}
	}
	if !best.logRatio.Bounded() {
		return s.nextRound(e, best), Outcome{}
	}
	outcome := s.judge.commandOutcome(e, best)
	if s.enough != nil {
		outcome = asProvisional(outcome)
	}
	isDone := s.enough != nil && s.enough(outcome) || !s.wantsMoreRuns(e, best, outcome)
	switch {
	case isDone && !s.judge.doubts(steady, best):
		return nil, outcome
	case isDone, best.rounds > turnRoundsPerPlain*steady.rounds:
		return &step{method: Steady, pair: best.block.pair}, Outcome{}
	case best.verdict != Unsure:
		return s.nextRound(e, s.judge.estimateCPU(e, best.track)), Outcome{}
	}
	return s.nextRound(e, best), Outcome{}
}

// wantsMoreRuns gives a command the larger budget, as it is the only workload.
func (s scheduler) wantsMoreRuns(e *evidence, best trackEstimate, o Outcome) bool {
	if best.verdict != Unsure {
		isUnsure := func(c Comparison) bool { return c.Verdict == Unsure }
		lacksPairs := s.judge.estimateCPU(e, best.track).signal == changedInThesePairs && isUnsure(o.Metrics[0])
		return e.spent < s.minorBudget() && slices.ContainsFunc(o.Comparisons(), isUnsure) || lacksPairs && best.rounds < roundsForSeemingChange
	}
	hasBegunToShow := best.signal == seemsChanged || best.signal == changedInThesePairs
	budget := max(s.Budget, s.BusyBudget)
	if best.signal == seemsSame && best.rounds < roundsForSeemingChange {
		budget *= budgetsForSeemingSame
	}
	return e.spent < budget || best.rounds < minRounds || hasBegunToShow && best.rounds < roundsForSeemingChange
}
