package bench

import (
	"context"
	"math/rand/v2"
)

// Compare measures a benchmark in this suite against the same one in base.
//
// It stops at a verdict on time or at the end of the budget. If enough is not nil, the
// outcome is provisional: it comes as soon as enough is content with it, and from short
// samples alone unless they say nothing. Such samples never give the time as [Same].
func (s *Suite) Compare(ctx context.Context, base *Suite, b Benchmark, enough func(Outcome) bool) (Outcome, error) {
	if err := matchLayouts(ctx, [2]*Suite{base, s}, b.Package); err != nil {
		return Outcome{}, err
	}
	schedule := newScheduler(b, s.Options, s.familySize)
	schedule.enough = enough
	if s.command != nil {
		return s.compareRuns(ctx, base, b, schedule)
	}
	if enough == nil {
		schedule.readsClock = s.readsClock(ctx, b) || base.readsClock(ctx, b)
	}
	return s.sampleBoth(ctx, b, base.subject(b), s.subject(b), schedule.fullComparison)
}

// compareRuns is [Suite.Compare] for a command. It looks at what the two versions did
// before it spends time on them, and again afterwards, as a head may differ only at times.
func (s *Suite) compareRuns(ctx context.Context, base *Suite, b Benchmark, schedule scheduler) (Outcome, error) {
	before, after := base.commandSubject(b), s.commandSubject(b)
	for _, subject := range []subject{after, before} {
		if _, err := subject.calibrate(ctx); err != nil {
			return Outcome{}, err
		}
	}
	if err := s.compareBehaviour(ctx, base, b); err != nil {
		return Outcome{}, err
	}
	outcome, err := s.sampleBoth(ctx, b, before, after, schedule.wholeRuns)
	if err != nil {
		return outcome, err
	}
	return outcome, s.compareBehaviour(ctx, base, b)
}

// compareUnaffected is a quick [Suite.Compare] for a benchmark that runs no changed
// code and reads no changed data. If the versions seem to differ all the same, it
// compares them in full.
func (s *Suite) compareUnaffected(ctx context.Context, base *Suite, b Benchmark) (Outcome, error) {
	before, after := base.subject(b), s.subject(b)
	before.isSpotCheck, after.isSpotCheck = true, true
	outcome, err := s.sampleBoth(ctx, b, before, after, newScheduler(b, s.Options, s.familySize).spotCheck)
	if err != nil || outcome.Time.Verdict == Same {
		return outcome, err
	}
	return s.Compare(ctx, base, b, nil)
}

func (s *Suite) sampleBoth(ctx context.Context, b Benchmark, base, head subject, decide decider) (Outcome, error) {
	closeBoth := func() {
		base.release()
		head.release()
	}
	return withRetryAlone(ctx, s, b.Package, closeBoth, func(alone bool) (Outcome, error) {
		sampler, err := newSampler(ctx, b, [2]subject{base, head}, alone, rand.New(rand.NewPCG(rand.Uint64(), 0)))
		if err != nil {
			return Outcome{}, err
		}
		return sampler.compare(ctx, decide)
	})
}

// A decider returns the step that it needs next, or else the outcome. It only
// reads the evidence.
type decider func(*evidence) (next *step, final Outcome)

// compare is the engine's one loop: it performs the steps that are asked for.
func (s *sampler) compare(ctx context.Context, decide decider) (Outcome, error) {
	for {
		next, outcome := decide(&s.evidence)
		if next == nil {
			return s.conclude(ctx, outcome)
		}
		if err := s.perform(ctx, *next); err != nil {
			return Outcome{}, err
		}
	}
}
