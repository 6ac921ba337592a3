package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/whet/whet/internal/unit"
)

const (
	// minRounds is the fewest rounds of a benchmark that is not slow.
	minRounds = 6
	// blockRounds is how many rounds a layout gets before the next has its turn.
	blockRounds = 8
	// Steady samples bear a finer method out once they lie within noise of it,
	// and rule out that it is wrong by this much, as a log ratio.
	hiddenChange = 0.13
	// With a larger standard error than this, a change cannot be shown to be small.
	tooNoisy = 0.004
	// A verdict is worth a little more time until its interval is this tight,
	// or for a small change half of its size.
	usefulRadius = 0.1
	// A wider interval says nothing, and a few more rounds narrow it fast.
	vagueRadius = 0.4
)

// Compare measures a benchmark in this suite against the same one in base.
//
// It stops at a verdict on time or at the end of the budget, or sooner if enough,
// which may be nil, is content with the outcome so far.
func (s *Suite) Compare(ctx context.Context, base *Suite, b Benchmark, enough func(Outcome) bool) (Outcome, error) {
	t := trial{Options: s.Options, rule: newRule(s.Gate, s.family), bench: b, enough: enough}
	closeBoth := func() {
		base.Close()
		s.Close()
	}
	return withRetryAlone(ctx, s, b.Package, closeBoth, func(alone bool) (Outcome, error) {
		return t.run(ctx, base.subject(b), s.subject(b), alone, rand.New(rand.NewPCG(rand.Uint64(), 0)))
	})
}

// A trial gathers evidence on one pair until it suffices. It starts with steady
// rounds, which settle large changes and all that concerns memory, and turns to
// a finer method if time is still in doubt.
type trial struct {
	Options
	rule
	bench  Benchmark
	enough func(Outcome) bool

	*pair
	steady, fine track
	fallbacks    []Method // for fine, should it prove too noisy
}

// A track is one method's observations, and the layout that it is on.
type track struct {
	method            Method // "" until it is chosen
	series            series
	rounds, inBlock   int
	layout            int
	spent, blockStart time.Duration // in all, and when the block began
	finding
}

func (t trial) run(ctx context.Context, base, head subject, alone bool, coin *rand.Rand) (_ Outcome, err error) {
	if t.pair, err = newPair(ctx, base, head, alone, coin); err != nil {
		return Outcome{}, err
	}
	t.steady, t.fine = track{method: Steady, series: series{}}, track{series: series{}}
	for {
		var observation float64
		track, before := t.nextTrack(), t.spent
		if track.layout > 0 && track.inBlock == 0 {
			if err := t.link(ctx, track.layout); err != nil {
				return Outcome{}, err
			}
		}
		if track.method == Steady {
			observation, err = t.steadyRound(ctx, track.layout)
		} else {
			observation, err = t.fineRound(ctx, track.method, track.layout)
		}
		if err != nil {
			return Outcome{}, err
		}
		track.spent += t.spent - before
		t.observe(track, observation)
		if !t.hasEnoughRounds() {
			continue
		}
		if outcome := t.outcome(); t.done(outcome) {
			return t.conclude(ctx, outcome)
		}
	}
}

// conclude lets both versions finish, and adds the faults of the head's benchmark
// to the outcome.
func (t *trial) conclude(ctx context.Context, o Outcome) (_ Outcome, err error) {
	base, head := t.sides[0], t.sides[1]
	if err := t.ready(ctx, 0, 0); err != nil {
		return o, err
	}
	if err := finish(ctx, base.subject); err != nil {
		return o, err
	}
	if err := t.ready(ctx, 1, 0); err != nil {
		return o, err
	}
	var drifts bool
	if o.Faults, drifts, err = inspect(ctx, head.subject, t.bench, head.calibration, head.run); err != nil {
		return o, err
	}
	if drifts {
		o.Time.Verdict = Unsure // the two sides' histories differ
	}
	return o, finish(ctx, head.subject)
}

func (t *trial) observe(track *track, observation float64) {
	track.series[track.layout] = append(track.series[track.layout], observation)
	track.rounds++
	track.inBlock++
	var blind blindSpot
	if track.method == Burst {
		blind = t.burstBlindSpot()
	}
	track.finding = t.judgeTime(track.series, blind)
	// Slow rounds get short blocks, so that all the layouts fit the budget.
	full := track.inBlock >= blockRounds || track.inBlock >= 2 && track.spent-track.blockStart >= t.Budget/(3*layouts)
	// While a finer method goes through the layouts, steady rounds only check on it.
	leads := track == &t.fine || t.fine.method == Steady || t.hasFineResult() && !t.borneOut() && track.shown || t.contradicted()
	if !full || !leads || !track.suspect && !track.calm && len(track.series) == 1 {
		return
	}
	inUse := max(len(track.series), 2)
	if track.suspect || track.disputed {
		inUse = layouts
	}
	track.layout, track.inBlock, track.blockStart = (track.layout+1)%inUse, 0, track.spent
}

func (t *trial) hasEnoughRounds() bool {
	slow := t.spent > t.Budget/4
	return t.steady.rounds > 0 && t.steady.change.Bounded() && t.steady.rounds >= t.MinRounds && (slow || t.steady.rounds >= minRounds)
}

func (t *trial) nextTrack() *track {
	if !t.hasEnoughRounds() || t.steady.verdict != Unsure {
		return &t.steady
	}
	switch {
	case t.fine.method == "":
		t.useFine(t.chooseMethods())
	case t.fineIsFutile():
		t.useFine(t.fallbacks)
	}
	if t.fine.method != Steady && (!t.hasFineResult() || t.fine.verdict == Unsure && (t.borneOut() || t.fine.stdErr > t.steady.stdErr)) {
		return &t.fine
	}
	return &t.steady
}

// fineIsFutile reports whether the finer method should give way: to the next, if
// it is too noisy or is contradicted, or at last to steady samples, if those
// would do better.
func (t *trial) fineIsFutile() bool {
	if t.fine.method == t.Method || !t.hasFineResult() || (t.fine.spent < t.Budget/16 || t.fine.rounds < 2*minRounds) && !t.contradicted() {
		return false
	}
	// The standard error that a track would reach with the whole budget.
	reach := func(k track) float64 { return k.stdErr * math.Sqrt(float64(k.spent)/float64(t.Budget)) }
	if len(t.fallbacks) == 0 {
		return t.fine.verdict == Unsure && reach(t.fine) > max(tooNoisy, 1.5*reach(t.steady))
	}
	return t.fine.verdict == Unsure && reach(t.fine) > tooNoisy || t.contradicted() && t.steady.rounds >= 3*minRounds
}

func (t *trial) chooseMethods() []Method {
	switch {
	case t.alone:
		return nil
	case t.Method != Auto && t.Method != "":
		return []Method{t.Method}
	case t.SampleTime > 0 || t.Iterations > 0:
		return nil // the user has said what a sample is
	}
	return t.fineMethods()
}

func (t *trial) useFine(methods []Method) {
	t.fine, t.fallbacks = track{method: Steady, series: series{}}, nil
	if len(methods) > 0 {
		t.fine.method, t.fallbacks = methods[0], methods[1:]
	}
}

func (t *trial) hasFineResult() bool { return t.fine.rounds >= minRounds && t.fine.change.Bounded() }

// gap returns how far steady samples lie from the finer method's result, and
// how much of that could be their noise.
func (t *trial) gap() (gap, noise float64) {
	return math.Abs(t.steady.change.Mid - t.fine.change.Mid), 2 * t.steady.stdErr
}

func (t *trial) contradicted() bool {
	if !t.hasFineResult() {
		return false
	}
	gap, noise := t.gap()
	return gap > 1.5*noise+(t.fine.change.High-t.fine.change.Mid)+math.Log1p(t.Threshold(unit.Time))
}

func (t *trial) borneOut() bool {
	if !t.hasFineResult() || t.contradicted() || t.fine.method == Burst && t.parallelismDiffers() {
		return false
	}
	gap, noise := t.gap()
	// The larger a change, the more it can be off and keep its verdict.
	return gap+noise <= max(hiddenChange, math.Abs(t.fine.change.Mid))
}

// parallelismDiffers sees a lost speed-up that a busy machine hides from the
// clock, by the CPUs that each version used at best.
func (t *trial) parallelismDiffers() bool {
	_, base := t.sides[0].run.cores()
	_, head := t.sides[1].run.cores()
	return max(base, head) > 1.3 && max(base, head) > 1.25*min(base, head) && !t.any(calibration.allocatesHeavily)
}

// best returns the track whose finding stands.
func (t *trial) best() *track {
	if t.steady.verdict == Unsure && t.borneOut() {
		return &t.fine
	}
	return &t.steady
}

func (t *trial) outcome() Outcome {
	base, head := t.sides[0].run, t.sides[1].run
	o := Outcome{
		Time:   compareTime(t.bench, base.Typical(unit.Time), t.best()),
		Bytes:  t.compareAmounts(t.bench, unit.Bytes, base, head),
		Allocs: t.compareAmounts(t.bench, unit.Allocs, base, head),
		Runs:   [2]Run{base, head},
	}
	for _, name := range head.OtherUnits() {
		// The rate that SetBytes gives only repeats the time.
		_, reported := head.Samples[0].Metrics[name]
		if reported && len(base.Values(name)) == len(base.Samples) && len(head.Values(name)) == len(head.Samples) {
			o.Metrics = append(o.Metrics, t.compareAmounts(t.bench, name, base, head))
		}
	}
	return o
}

func (t *trial) done(o Outcome) bool {
	best := t.best()
	switch {
	case t.enough != nil && t.enough(o):
		return true
	case t.spent < t.Budget && slices.ContainsFunc(o.Metrics, t.isUndecided):
		return false
	case best.verdict != Unsure:
		settled := best.change.High-best.change.Mid <= min(max(math.Abs(best.change.Mid)/2, 0.03), usefulRadius) && !o.Any(Unsure)
		return settled || t.spent >= t.Budget/4
	case t.steady.change.High-t.steady.change.Mid > vagueRadius && best == &t.steady && t.steady.rounds < 2*minRounds:
		return false
	case best.stuck && best.rounds >= blockRounds*layouts && t.spent >= t.Budget/3:
		return true
	}
	// A change that has been shown deserves its layouts, even past the budget.
	awaitsLayouts := best.shown && best.suspect && best.rounds < 4*blockRounds*layouts
	return t.spent >= t.Budget && !awaitsLayouts
}

func (t *trial) isUndecided(metric Comparison) bool {
	return metric.Verdict == Unsure && t.Direction(metric.Unit) != UnknownDirection
}
