package bench

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/unit"
)

const (
	// minRounds is the fewest rounds from which an interval is of use.
	minRounds = 6
	// blockRounds is how many rounds a take gets before the next has its turn.
	blockRounds = 6
	// maxTakes bounds the processes that are started to settle a dispute among takes.
	maxTakes = 4 * layouts
	// maxConfirmingRounds bounds the rounds past the budget for a change that only lacks takes.
	maxConfirmingRounds = blockRounds * maxTakes

	// With a larger standard error than this, a change cannot be shown to be small.
	tooNoisy = 0.004
	// An interval with a larger radius than this is of no use even as a provisional outcome.
	vagueChange = 0.1
)

// A judge turns evidence into the next step or the outcome. The package comment
// walks through it.
type judge struct {
	Options
	rule
	bench Benchmark
	// readsClock says that either version's work may depend on the wall clock.
	readsClock bool
	enough     func(Outcome) bool // not nil if a provisional outcome will do
}

// A reading is a track, and what it shows so far.
type reading struct {
	*track
	finding
}

func (r reading) hasResult() bool { return r.rounds >= minRounds && r.change.Bounded() }

// assess is the [decider] of a full comparison.
func (j judge) assess(e *evidence) (*step, Outcome) {
	if e.steady().rounds == 0 {
		return &step{method: Steady}, Outcome{}
	}
	readings := j.read(e)
	if !j.canBegin(e, readings[0]) {
		return j.nextRound(e, readings[0]), Outcome{}
	}
	best := j.best(readings)
	outcome := j.outcome(e, best)
	wantsMore := len(e.totals) == 0 && j.wantsShortSamples(e, best, outcome)
	if j.enough != nil {
		provisional := outcome
		if provisional.Time.Verdict == Same {
			provisional.Time.Verdict = Unsure // only a total can show that
		}
		// On a busy machine the budget may pass before even a large change has shown.
		isVague := best.verdict == Unsure && best.radius() > vagueChange
		switch {
		case j.enough(provisional), !wantsMore && !isVague:
			return nil, provisional
		case !wantsMore && best.rounds < 2*minRounds:
			return j.nextRound(e, best), Outcome{}
		}
	}
	if wantsMore {
		return j.nextShortStep(e, readings, best), Outcome{}
	}
	return j.weighTotals(e, best, outcome)
}

// read returns a reading of each track, Steady's first.
func (j judge) read(e *evidence) (readings []reading) {
	takes := layouts
	if e.startsQuickly {
		takes = e.takes()
	}
	for _, k := range e.tracks {
		readings = append(readings, reading{k, j.judgeTime(k.series, takes)})
	}
	return readings
}

// canBegin reports whether there are steady samples enough for an outcome.
func (j judge) canBegin(e *evidence, steady reading) bool {
	isSlow := e.spent > j.Budget/4
	return steady.change.Bounded() && steady.rounds >= j.MinRounds && (isSlow || steady.rounds >= minRounds)
}

// best returns the reading that stands: the first with a verdict, or else the most
// precise, of those that steady samples do not contradict.
func (j judge) best(readings []reading) reading {
	best := readings[0]
	for _, r := range readings[1:] {
		isClearer := r.verdict != Unsure || r.stdErr < best.stdErr
		if best.verdict == Unsure && isClearer && r.hasResult() && !j.contradicts(readings[0], r) {
			best = r
		}
	}
	return best
}

// contradicts reports whether steady samples clearly show something else than a
// finer method, which is then blind to part of the change.
func (j judge) contradicts(steady, fine reading) bool {
	if !fine.hasResult() {
		return false
	}
	// Each layout has an offset of its own, so like is compared with like.
	var gaps []float64
	for take, observations := range steady.series {
		expected := fine.change.Mid
		if alike := fine.series.inLayout(take % layouts); len(alike) > 1 {
			expected = stats.Summarize(alike).Mean
		}
		for _, x := range observations {
			gaps = append(gaps, x-expected)
		}
	}
	const errors = 3 // as it is asked after every round
	gap := stats.Summarize(gaps)
	return math.Abs(gap.Mean) > errors*gap.StdErr+fine.radius()+j.tolerance()
}

// wantsShortSamples reports whether more of them could change the outcome, and are
// worth their time.
func (j judge) wantsShortSamples(e *evidence, best reading, o Outcome) bool {
	switch {
	case e.spent < j.Budget && slices.ContainsFunc(o.Metrics, j.isUndecided):
		return true
	case best.verdict != Unsure:
		return e.spent < j.Budget/4 && o.Any(Unsure)
	}
	mayOutlastNoise := e.spent < j.BusyBudget && e.isDisturbed()
	return e.spent < j.Budget || mayOutlastNoise || best.onlyLacksTakes()
}

func (j judge) isUndecided(metric Comparison) bool {
	return metric.Verdict == Unsure && j.Direction(metric.Unit) != UnknownDirection
}

// onlyLacksTakes reports whether a reading should get rounds even past the budget.
func (r reading) onlyLacksTakes() bool { return r.isSampledEnough && r.rounds < maxConfirmingRounds }

// nextShortStep picks the method of the next round.
func (j judge) nextShortStep(e *evidence, readings []reading, best reading) *step {
	steady := readings[0]
	switch {
	case best.verdict != Unsure:
		return j.nextRound(e, steady) // for memory or custom metrics
	case e.spent >= j.Budget && best.onlyLacksTakes():
		return j.nextRound(e, best)
	}
	var open []reading // that could yet give a verdict
	for _, r := range readings[1:] {
		if !r.hasResult() || len(r.series[r.take]) < minRounds {
			return j.nextRound(e, r)
		}
		if !j.contradicts(steady, r) {
			open = append(open, r)
		}
	}
	if unused := j.unusedMethods(e); len(unused) > 0 && !slices.ContainsFunc(open, j.isPromising) {
		return &step{method: unused[0]}
	}
	if len(open) == 0 {
		return j.nextRound(e, steady)
	}
	// Each gets time in step with its precision, so that none is given up for one bad spell.
	return j.nextRound(e, slices.MinFunc(open, func(a, b reading) int {
		return cmp.Compare(a.stdErr*float64(a.spent), b.stdErr*float64(b.spent))
	}))
}

// isPromising reports whether a method may settle a small change within a sixth of
// the budget, which leaves the rest for takes and for the next method.
func (j judge) isPromising(r reading) bool {
	errorByThen := r.stdErr * math.Sqrt(float64(r.spent)/float64(j.Budget/6))
	return r.rounds < 2*minRounds || errorByThen < tooNoisy
}

// unusedMethods returns the finer methods that have yet to be tried, the best first.
func (j judge) unusedMethods(e *evidence) []Method {
	var methods []Method
	isSampleGiven := j.SampleTime > 0 || j.Iterations > 0
	switch {
	case e.alone, j.Method == Steady:
	case j.Method != Auto && j.Method != "":
		methods = []Method{j.Method}
	case !isSampleGiven:
		methods = e.fineMethods()
	}
	return slices.DeleteFunc(methods, func(m Method) bool {
		return slices.ContainsFunc(e.tracks, func(k *track) bool { return k.method == m })
	})
}

// A block of this length will do for a change past this log ratio, which any block shows.
const largeBlock, largeChange = 60 * time.Millisecond, 0.14

// nextRound picks the take of a method's next round. It goes on to another once
// this one has had its block, and there is something for another to confirm.
func (j judge) nextRound(e *evidence, r reading) *step {
	isLarge := r.isSampledEnough && math.Abs(r.change.Mid) > largeChange
	longest := j.Budget / (3 * layouts) // so that even slow rounds visit every layout
	if isLarge {
		longest = min(longest, largeBlock)
	}
	isBlockOver := r.inBlock >= blockRounds || r.inBlock >= 2 && r.blockSpent >= longest
	if !isBlockOver || r.lack == lacksSamples && len(r.series) == 1 {
		return &step{method: r.method, take: r.take}
	}

	inUse := 2 // as each layout costs a link
	if r.lack == lacksTakes || len(r.series[2]) > 0 {
		inUse = layouts
	}
	next := &step{method: r.method, take: r.series.latestTake((r.take%layouts + 1) % inUse)}
	// Where the takes disagree on the size of a change, only more of them can settle it.
	wantsAnother := r.isSampledEnough && r.verdict == Unsure && len(r.series) < maxTakes
	if wantsAnother && len(r.series[next.take]) > 0 && e.startsQuickly {
		next.take, next.fresh = next.take+layouts, true
	}
	return next
}

// outcome gives the verdicts of the short samples.
func (j judge) outcome(e *evidence, best reading) Outcome {
	base, head := e.sides[0].run, e.sides[1].run
	o := Outcome{
		Time:   compareTime(j.bench, base.Typical(unit.Time), best.method, best.finding),
		Bytes:  j.compareAmounts(j.bench, unit.Bytes, base, head),
		Allocs: j.compareAmounts(j.bench, unit.Allocs, base, head),
		Runs:   [2]Run{base, head},
	}
	for _, name := range sharedMetrics(base, head) {
		o.Metrics = append(o.Metrics, j.compareAmounts(j.bench, name, base, head))
	}
	return o
}

// sharedMetrics returns the custom units that every sample of both versions has.
func sharedMetrics(base, head Run) []string {
	return slices.DeleteFunc(head.OtherUnits(), func(name string) bool {
		_, isReported := head.Samples[0].Metrics[name] // the rate that SetBytes gives only repeats the time
		return !isReported || len(base.Values(name)) < len(base.Samples) || len(head.Values(name)) < len(head.Samples)
	})
}
