package bench

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/unit"
)

const (
	// minRounds is the fewest rounds of a benchmark that is not slow.
	minRounds = 6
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
	if err := matchLayouts(ctx, [2]*Suite{base, s}, b.Package); err != nil {
		return Outcome{}, err
	}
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
// finer methods if time is still in doubt.
type trial struct {
	Options
	rule
	bench  Benchmark
	enough func(Outcome) bool

	*pair
	steady *track
	fine   []*track // those that have been started
	spare  []Method // to start if those prove too noisy
	chosen bool     // whether the methods have been
}

func (t trial) run(ctx context.Context, base, head subject, alone bool, coin *rand.Rand) (_ Outcome, err error) {
	if t.pair, err = newPair(ctx, base, head, alone, coin); err != nil {
		return Outcome{}, err
	}
	t.steady = newTrack(Steady)
	for best := t.steady; ; {
		if err := t.round(ctx, t.nextTrack(best)); err != nil {
			return Outcome{}, err
		}
		if !t.hasEnoughRounds() {
			continue
		}
		best = t.best()
		if outcome := t.outcome(best); t.done(outcome, best) {
			return t.conclude(ctx, outcome)
		}
	}
}

func (t *trial) round(ctx context.Context, k *track) (err error) {
	if k.layout() > 0 && k.inBlock == 0 {
		if err := t.link(ctx, k.layout()); err != nil {
			return err
		}
	}
	var observation float64
	var blind blindSpot
	before := t.spent
	if k.method == Steady {
		observation, err = t.steadyRound(ctx, k.layout())
	} else {
		observation, err = t.fineRound(ctx, k.method, k.layout())
	}
	if err != nil {
		return err
	}
	if k.method == Burst {
		blind = t.burstBlindSpot()
	}
	k.add(observation, t.spent-before)
	k.finding = t.judgeTime(k.series, blind, t.takes())
	k.turn(t.Budget, t.takes(), t.renew)
	return nil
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

func (t *trial) hasEnoughRounds() bool {
	slow := t.spent > t.Budget/4
	return t.steady.rounds > 0 && t.steady.change.Bounded() && t.steady.rounds >= t.MinRounds && (slow || t.steady.rounds >= minRounds)
}

func (t *trial) nextTrack(best *track) *track {
	switch {
	case !t.hasEnoughRounds() || t.steady.verdict != Unsure:
		return t.steady
	case t.spent >= t.Budget && t.needsMore(best):
		return best
	}
	if !t.chosen {
		t.spare, t.chosen = t.chooseMethods(), true
	}
	var open []*track // that could yet give a verdict
	for _, k := range t.fine {
		switch contradicted := t.contradicted(k); {
		case !k.hasResult(), k.verdict == Unsure && len(k.series[k.take]) < minRounds:
			return k // a take counts in full from its second round
		case contradicted && (t.steady.shown || t.steady.rounds < 3*minRounds), !contradicted && k.verdict != Unsure && !t.isOpposed(k):
			return t.steady
		case !contradicted && k.verdict == Unsure:
			open = append(open, k)
		}
	}
	isPromising := func(k *track) bool { return k.rounds < 2*minRounds || k.errorAfter(t.Budget/6) < tooNoisy }
	if len(t.spare) > 0 && !slices.ContainsFunc(open, isPromising) {
		t.fine, t.spare = append(t.fine, newTrack(t.spare[0])), t.spare[1:]
		return t.fine[len(t.fine)-1]
	}
	if len(open) == 0 || open[0].method != t.Method {
		open = append(open, t.steady)
	}
	// Each gets time in step with its precision, so that none is given up for one bad spell.
	return slices.MinFunc(open, func(a, b *track) int { return cmp.Compare(a.stdErr*float64(a.spent), b.stdErr*float64(b.spent)) })
}

func (t *trial) chooseMethods() []Method {
	switch {
	case t.alone, t.Method == Steady:
		return nil
	case t.Method != Auto && t.Method != "":
		return []Method{t.Method}
	case t.SampleTime > 0 || t.Iterations > 0:
		return nil // the user has said what a sample is
	}
	return t.fineMethods()
}

func (t *trial) tolerance() float64 { return math.Log1p(t.Threshold(unit.Time)) }

// contradicts reports whether one track clearly shows something else than a finer one.
func (t *trial) contradicts(k, fine *track) bool {
	if !fine.hasResult() || k != t.steady && !k.hasResult() {
		return false
	}
	gap, noise := k.gapTo(fine)
	return gap > 1.5*noise+(fine.change.High-fine.change.Mid)+t.tolerance()
}

func (t *trial) contradicted(fine *track) bool { return t.contradicts(t.steady, fine) }

// isOpposed reports whether a method that sees more than a burst contradicts it.
func (t *trial) isOpposed(fine *track) bool {
	return fine.method == Burst && slices.ContainsFunc(t.fine, func(k *track) bool {
		return k != fine && t.contradicts(k, fine) && math.Abs(k.change.Mid) > math.Abs(fine.change.Mid)
	})
}

func (t *trial) borneOut(fine *track) bool {
	if !fine.hasResult() || t.contradicted(fine) || t.isOpposed(fine) || fine.method != Parallel && t.parallelismDiffers() {
		return false
	}
	gap, noise := t.steady.gapTo(fine)
	// The larger a change, the more it can be off and keep its verdict.
	size := math.Abs(fine.change.Mid)
	return gap+noise <= max(hiddenChange, size) && gap <= noise+max(t.tolerance(), size/2)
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
	best := t.steady
	for _, k := range t.fine {
		if best.verdict == Unsure && (k.verdict != Unsure || k.stdErr < best.stdErr) && t.borneOut(k) {
			best = k
		}
	}
	return best
}

// sized returns a track's finding, with the size that steady samples give a change
// where they see it clearly and differ. One CPU can make much more of a change in
// garbage than go test would.
func (t *trial) sized(k *track) finding {
	f := k.finding
	gap, noise := t.steady.gapTo(k)
	mid := t.steady.change.Mid
	if k != t.steady && f.verdict != Same && gap > noise && mid*f.change.Mid > 0 && math.Abs(mid) > 2*noise+t.tolerance() {
		f.change = stats.Interval{Mid: mid, Low: min(f.change.Low, mid-noise), High: max(f.change.High, mid+noise)}
	}
	return f
}

func (t *trial) outcome(best *track) Outcome {
	base, head := t.sides[0].run, t.sides[1].run
	o := Outcome{
		Time:   compareTime(t.bench, base.Typical(unit.Time), best.method, t.sized(best)),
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

func (t *trial) done(o Outcome, best *track) bool {
	switch {
	case t.enough != nil && t.enough(o):
		return true
	case t.spent < t.Budget && slices.ContainsFunc(o.Metrics, t.isUndecided):
		return false
	case best.verdict != Unsure:
		settled := best.change.High-best.change.Mid <= min(max(math.Abs(best.change.Mid)/2, 0.03), usefulRadius) && !o.Any(Unsure)
		return settled || t.spent >= t.Budget/4
	case best.stuck && best.rounds >= 4*blockRounds*layouts && t.spent >= t.Budget/2:
		return true
	}
	return t.spent >= t.Budget && !t.needsMore(best) && (t.spent >= t.BusyBudget || !t.isDisturbed())
}

// needsMore reports whether a track deserves rounds even past the budget: for the
// layouts of a change that has been shown, for one that is hinted at, or for an
// interval that says something.
func (t *trial) needsMore(k *track) bool {
	hinted := math.Abs(k.change.Mid) > max(t.tolerance(), 2*k.stdErr)
	return k.shown && k.suspect && k.rounds < 4*blockRounds*layouts ||
		k.rounds < 2*minRounds && (hinted || k.change.High-k.change.Mid > vagueRadius)
}

func (t *trial) isUndecided(metric Comparison) bool {
	return metric.Verdict == Unsure && t.Direction(metric.Unit) != UnknownDirection
}
