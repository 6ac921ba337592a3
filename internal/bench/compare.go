package bench

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/whet/whet/internal/unit"
)

const (
	// minRounds is the fewest rounds of a benchmark that is not slow.
	minRounds = 6
	// blockRounds is how many rounds a layout gets before the next has its turn.
	blockRounds = 8
	// Bursts miss rare costs, waiting and parallelism, so they count only while
	// steady samples agree with them to within this.
	burstAgreement = 0.05
	// A verdict is worth a little more time until its interval is this tight.
	usefulRadius = 0.1
)

// Compare measures a benchmark in this suite against the same one in base.
//
// It stops at a verdict on time or at the end of the budget, or sooner if enough,
// which may be nil, is content with the outcome so far.
func (s *Suite) Compare(ctx context.Context, base *Suite, b Benchmark, enough func(Outcome) bool) (Outcome, error) {
	t := trial{Options: s.Options, rule: newRule(s.Threshold, len(s.Benchmarks)), bench: b, enough: enough}
	outcome, err := t.run(ctx, base.subject(b), s.subject(b), s.alone[b.Package])
	if _, failed := errors.AsType[*Failure](err); failed && !s.alone[b.Package] {
		// The versions may have clashed over a port, a file or a database.
		base.Close()
		s.Close()
		outcome, err = t.run(ctx, base.subject(b), s.subject(b), true)
		s.alone[b.Package] = err == nil
	}
	return outcome, err
}

// A trial gathers evidence on one pair until it suffices.
type trial struct {
	Options
	rule
	bench  Benchmark
	enough func(Outcome) bool

	*pair
	steady, burst track
	noBursts      bool
}

// A track is one method's observations, and the layout that it is on.
type track struct {
	series          series
	rounds, inBlock int
	layout          int
	finding
}

func (t trial) run(ctx context.Context, base, head subject, alone bool) (_ Outcome, err error) {
	if t.pair, err = newPair(ctx, base, head, alone); err != nil {
		return Outcome{}, err
	}
	t.steady.series, t.burst.series = series{}, series{}
	for {
		track, round := &t.steady, t.steadyRound
		if t.wantsBurst() {
			track, round = &t.burst, t.burstRound
		}
		observation, err := round(ctx, track.layout)
		if errors.Is(err, errors.ErrUnsupported) {
			t.noBursts = true
			continue
		}
		if err != nil {
			return Outcome{}, err
		}
		t.observe(track, observation)
		if !t.hasEnoughRounds() {
			continue
		}
		if outcome := t.outcome(); t.done(outcome) {
			return outcome, nil
		}
	}
}

func (t *trial) observe(track *track, observation float64) {
	track.series[track.layout] = append(track.series[track.layout], observation)
	track.rounds++
	track.inBlock++
	track.finding = t.judgeTime(track.series)
	// Slow rounds get short blocks, so that the fewest layouts fit the budget.
	full := track.inBlock >= blockRounds || track.inBlock >= 2 && t.spent*minLayouts >= t.Budget*time.Duration(len(track.series))
	// While bursts go through the layouts, steady rounds only check on them.
	if full && track.suspect && (track == &t.burst || t.burst.rounds == 0 || !t.burstsAgree()) {
		track.layout, track.inBlock = (track.layout+1)%maxLayouts, 0
	}
}

func (t *trial) hasEnoughRounds() bool {
	slow := t.spent > t.Budget/4
	return t.steady.change.Bounded() && t.steady.rounds >= t.MinRounds && (slow || t.steady.rounds >= minRounds)
}

func (t *trial) wantsBurst() bool {
	if t.noBursts || t.steady.rounds == 0 || !t.hasEnoughRounds() || t.steady.verdict != Unsure {
		return false
	}
	if t.burst.rounds == 0 {
		t.noBursts = t.SampleTime > 0 || t.Iterations > 0 || !t.suitsBursts()
		return !t.noBursts
	}
	return t.burst.rounds < minRounds || t.burst.verdict == Unsure && t.burstsAgree()
}

func (t *trial) burstsAgree() bool {
	steady, burst := t.steady.change, t.burst.change
	return math.Abs(steady.Mid-burst.Mid) <= burstAgreement && steady.Low <= burst.High && burst.Low <= steady.High
}

// best returns the track whose finding stands.
func (t *trial) best() *track {
	if t.steady.verdict == Unsure && t.burst.rounds >= minRounds && t.burst.change.Bounded() && t.burstsAgree() {
		return &t.burst
	}
	return &t.steady
}

func (t *trial) outcome() Outcome {
	base, head := t.sides[0].run, t.sides[1].run
	return Outcome{
		Time:   compareTime(t.bench, base, t.best().finding),
		Bytes:  t.compareMemory(t.bench, unit.Bytes, base, head),
		Allocs: t.compareMemory(t.bench, unit.Allocs, base, head),
		Alone:  t.alone,
	}
}

func (t *trial) done(o Outcome) bool {
	best := t.best()
	switch {
	case t.enough != nil && t.enough(o):
		return true
	case best.verdict != Unsure:
		settled := best.change.High-best.change.Mid <= usefulRadius && !o.Any(Unsure)
		return settled || t.spent >= t.Budget/3
	}
	// A change that has been shown deserves its fewest layouts, whatever they take.
	return t.spent >= t.Budget && (!best.shown || len(best.series) >= minLayouts)
}
