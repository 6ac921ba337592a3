package bench

// This file decides what to sample next, and when to stop.

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A scheduler asks its judge what the evidence shows, and chooses the next step by that
// and by the budget. Its methods are pure: all that it remembers is in the evidence.
type scheduler struct {
	Options
	judge judge
	// readsClock says that either version's work may depend on the wall clock.
	readsClock bool
	enough     func(Outcome) bool // not nil if a provisional outcome will do
}

// newScheduler takes the number of benchmarks that get a verdict in the same run.
func newScheduler(b Benchmark, opts Options, familySize int) scheduler {
	return scheduler{Options: opts, judge: judge{newCriteria(opts.Gate, familySize), b}}
}

// fullComparison is the [decider] of a benchmark that the change may reach.
func (s scheduler) fullComparison(e *evidence) (*step, Outcome) {
	if e.steady().rounds == 0 {
		return &step{method: Steady}, Outcome{}
	}
	steady, lowNoise := s.judge.estimateTracks(e)
	if !s.hasEnoughSteadyRounds(e, steady) {
		return s.nextRound(e, steady), Outcome{}
	}
	best := s.judge.best(steady, lowNoise)
	outcome := s.judge.shortOutcome(e, best)
	wantsMore := len(e.longRounds) == 0 && s.wantsShortSamples(e, best, outcome)
	if s.enough != nil {
		provisional := asProvisional(outcome)
		// On a busy machine the budget may pass before even a large change has shown.
		// Then it gets a few more rounds, and if those do not help, long runs.
		isVague := best.verdict == Unsure && best.radius() > vagueProvisionalRadius
		switch {
		case s.enough(provisional), !wantsMore && !isVague, s.hasOverrun(e) && best.logRatio.Mid > -largeChange:
			return nil, provisional
		case !wantsMore && best.rounds < roundsToKnowNoise:
			return s.nextRound(e, best), Outcome{}
		}
	}
	if wantsMore {
		return s.nextShortStep(e, steady, lowNoise, best), Outcome{}
	}
	if !s.Resources {
		return s.nextLongStep(e, best.estimate, outcome)
	}
	return s.nextStepWithResources(e, best, outcome)
}

// nextStepWithResources is [scheduler.nextLongStep] with CPU time and peak memory.
func (s scheduler) nextStepWithResources(e *evidence, best trackEstimate, claim Outcome) (*step, Outcome) {
	cpu := s.judge.estimateCPU(e, e.steady())
	isWorthRounds := e.spent < s.minorBudget() || deservesOvertime(cpu) && e.spent < 2*s.Budget
	if len(e.longRounds) == 0 && cpu.verdict == Unsure && isWorthRounds {
		return s.nextRound(e, cpu), Outcome{}
	}
	next, outcome := s.nextLongStep(e, best.estimate, claim)
	if next != nil {
		return next, Outcome{}
	}
	resources, _ := s.judge.checkResources(e, e.estimateLongRuns(false, best.spread), best.estimate)
	return nil, outcome.withResources(resources)
}

const (
	// vagueProvisionalRadius is a log ratio. An interval that is wider to each side is of
	// no use even as a provisional outcome.
	vagueProvisionalRadius = 0.1
	// roundsToKnowNoise is how many rounds a track gets before it is given up as noisy.
	// After only minRounds, one bad spell of the machine could explain a wide interval.
	roundsToKnowNoise = 2 * minRounds
)

// hasOverrun reports whether a provisional outcome has had its time, overtime and long runs
// included. That is half as much again as the budget, but enough for two long rounds.
// Only what looks like a large gain is worth more.
func (s scheduler) hasOverrun(e *evidence) bool {
	const longRound = 2 * fullLongRun
	return e.spent+time.Duration(len(e.longRounds))*longRound > max(s.Budget*3/2, 2*longRound)
}

// asProvisional withholds a Same in time, which only long runs can show.
func asProvisional(o Outcome) Outcome {
	if o.Time.Verdict == Same {
		o.Time.Verdict = Unsure
	}
	return o
}

// minorBudget is the part of the budget for whatever matters less than the verdict on
// time, so that most is left for that or is saved.
func (o Options) minorBudget() time.Duration { return o.Budget / 4 }

// hasEnoughSteadyRounds reports whether there are enough for an outcome. A slow benchmark
// gets only as many as give a finite interval.
func (s scheduler) hasEnoughSteadyRounds(e *evidence, steady trackEstimate) bool {
	if !steady.logRatio.Bounded() || steady.rounds < s.MinRounds {
		return false
	}
	isSlow := e.spent > s.minorBudget()
	return isSlow || steady.rounds >= minRounds
}

// wantsShortSamples reports whether more of them could change the outcome, and are
// worth their time.
func (s scheduler) wantsShortSamples(e *evidence, best trackEstimate, o Outcome) bool {
	isWithinBudget := e.spent < s.Budget
	if isWithinBudget && slices.ContainsFunc(o.Metrics, s.isUndecided) {
		return true
	}
	if best.verdict != Unsure {
		return e.spent < s.minorBudget() && o.Any(Unsure) // in bytes or allocations
	}
	mayOutlastNoise := e.spent < s.BusyBudget && e.isDisturbed()
	return isWithinBudget || mayOutlastNoise || deservesOvertime(best)
}

// isUndecided reports whether more samples could give a custom metric a verdict.
func (s scheduler) isUndecided(metric Comparison) bool {
	return metric.Verdict == Unsure && s.Gate.Direction(metric.Unit) != UnknownDirection
}

// deservesOvertime reports whether a track gets rounds even past the budget. It does if it
// has found a change and lacks only process pairs, until each could have had a block.
func deservesOvertime(t trackEstimate) bool {
	return t.signal == changedInThesePairs && t.rounds < blockRounds*maxPairs
}

// nextShortStep picks the method of the next round.
func (s scheduler) nextShortStep(e *evidence, steady trackEstimate, lowNoise []trackEstimate, best trackEstimate) *step {
	if best.verdict != Unsure {
		return s.nextRound(e, steady) // for memory or custom metrics
	}
	if e.spent >= s.Budget && deservesOvertime(best) {
		return s.nextRound(e, best)
	}
	var viable []trackEstimate // those that could yet give a verdict
	for _, t := range lowNoise {
		isTooNewToJudge := !t.hasInterval() || len(t.series[t.block.pair]) < minRounds
		if isTooNewToJudge {
			return s.nextRound(e, t)
		}
		if !s.judge.contradicts(steady, t) {
			viable = append(viable, t)
		}
	}
	untried := s.untriedMethods(e)
	if len(untried) > 0 && !slices.ContainsFunc(viable, s.isPromising) {
		return &step{method: untried[0]}
	}
	if len(viable) == 0 {
		return s.nextRound(e, steady)
	}
	// Each gets time in step with its precision, so that none is given up for one bad spell.
	return s.nextRound(e, slices.MinFunc(viable, func(a, b trackEstimate) int {
		return cmp.Compare(a.stdErr*float64(a.spent), b.stdErr*float64(b.spent))
	}))
}

const (
	// preciseStdErr is a fifth of the default threshold. With a larger standard error, a
	// change cannot be shown to be small.
	preciseStdErr = 0.004
	// A method must get there in one of this many parts of the budget, which leaves the
	// rest for other process pairs and for the next method.
	budgetPartsPerMethod = 6
)

// isPromising reports whether a method is on course to settle a small change, given that
// a standard error falls with the square root of the time spent.
func (s scheduler) isPromising(t trackEstimate) bool {
	allowance := s.Budget / budgetPartsPerMethod
	stdErrByThen := t.stdErr * math.Sqrt(float64(t.spent)/float64(allowance))
	return t.rounds < roundsToKnowNoise || stdErrByThen < preciseStdErr
}

// untriedMethods returns the low-noise methods that have no track yet, the best first.
func (s scheduler) untriedMethods(e *evidence) []Method {
	return slices.DeleteFunc(s.allowedMethods(e), func(m Method) bool { return e.trackOf(m) != nil })
}

// allowedMethods returns the low-noise methods that the options and the benchmark permit.
func (s scheduler) allowedMethods(e *evidence) []Method {
	isMethodGiven := s.Method != Auto && s.Method != ""
	isSampleGiven := s.SampleTime > 0 || s.Iterations > 0
	switch {
	case e.alone, s.Method == Steady:
		return nil
	case isMethodGiven:
		return []Method{s.Method}
	case isSampleGiven:
		return nil
	}
	return e.suitableMethods()
}

const (
	// blockRounds is how many rounds a process pair gets before the next has its turn.
	blockRounds = 6
	// Slow rounds end a block early, so that the budget lasts for this many visits to each
	// alignment. It still gets the two rounds without which [series.groups] ignores it.
	visitsPerAlignment = 3
	minBlockRounds     = 2
	// A change past this log ratio, about 15%, shows in any block, so a short one will do.
	largeChange      = 0.14
	largeChangeBlock = 60 * time.Millisecond

	// maxPairs bounds the process pairs that are started to settle a dispute among them.
	maxPairs = 4 * alignments
)

// nextRound picks the process pair of a track's next round. Once a block is over, the
// track's signal decides:
//
//	noSignal             stay in the first pair, as there is nothing to confirm
//	seemsSame            alternate between the first two alignments
//	seemsChanged         go round all the alignments
//	changedInThesePairs  do that, with new processes on each further visit
//
// Each alignment costs a link, so a track starts with few. It never goes back to fewer.
func (s scheduler) nextRound(e *evidence, t trackEstimate) *step {
	hasNothingToConfirm := t.signal == noSignal && len(t.series) == 1
	if hasNothingToConfirm || !s.isBlockOver(t) {
		return &step{method: t.method, pair: t.block.pair}
	}

	inUse := pairsForSame
	hasLeftFirstTwo := len(t.series[pairsForSame]) > 0
	if t.signal == seemsChanged || t.signal == changedInThesePairs || hasLeftFirstTwo {
		inUse = alignments
	}
	pair := t.series.latestPair((t.block.pair.alignment() + 1) % inUse)

	// Where the pairs disagree on the size of a change, only more of them can settle it.
	wantsAnotherPair := t.signal == changedInThesePairs && t.verdict == Unsure && len(t.series) < maxPairs
	isUsed := len(t.series[pair]) > 0
	if wantsAnotherPair && isUsed && e.startsQuickly {
		return &step{method: t.method, pair: pair + alignments, fresh: true}
	}
	return &step{method: t.method, pair: pair}
}

func (s scheduler) isBlockOver(t trackEstimate) bool {
	longest := s.Budget / (visitsPerAlignment * alignments)
	if t.signal == changedInThesePairs && math.Abs(t.logRatio.Mid) > largeChange {
		longest = min(longest, largeChangeBlock)
	}
	isOutOfTime := t.block.rounds >= minBlockRounds && t.block.spent >= longest
	return t.block.rounds >= blockRounds || isOutOfTime
}

func (s scheduler) wantsLongRoundForResources(e *evidence, long longEstimate, time estimate) bool {
	if !s.Resources {
		return false
	}
	_, isSettled := s.judge.checkResources(e, long, time)
	return !isSettled
}

// nextLongStep asks for long runs until they have confirmed the outcome of the short
// samples, overruled it, or left it unsure for good. The budget does not limit them.
func (s scheduler) nextLongStep(e *evidence, short estimate, claim Outcome) (*step, Outcome) {
	next := &step{method: Total, pair: pairID(len(e.longRounds)), fresh: e.startsQuickly, length: fullLongRun}
	if next.pair.alignment() == short.outlier {
		next.pair++
	}
	if len(e.longRounds) == 0 {
		isLargeGain := short.verdict == Better && short.logRatio.High < -largeChange
		if (short.verdict == Worse || isLargeGain && s.AddsNoRareCost) && !s.Resources {
			next.length = briefLongRun
		}
		return next, Outcome{}
	}
	paused := e.estimateLongRuns(false, short.spread)
	outcome, isSettled := s.judge.checkOutcome(e, paused, short, claim)
	if !isSettled || s.wantsLongRoundForResources(e, paused, short) {
		return next, Outcome{}
	}
	if !s.readsClock || !e.tookTurns() {
		return nil, outcome
	}

	// Taking turns doubles the pace of the clock for each version, which refills a rate
	// limiter and cuts a timed wait short. So such code gets unpaused runs too.
	next.unpaused = true
	if !e.longRounds[len(e.longRounds)-1].unpaused {
		next.length = paused.runLength()
		return next, Outcome{}
	}
	unpaused := e.estimateLongRuns(true, short.spread)
	if s.judge.arePausesHarmless(paused, unpaused) {
		return nil, outcome
	}
	outcome.Time, isSettled = s.judge.checkTime(e, unpaused, short, claim.Time)
	if !isSettled {
		return next, Outcome{}
	}
	return nil, outcome
}
