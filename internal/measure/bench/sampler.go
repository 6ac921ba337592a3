package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/gocode/driver"
)

// A sampler runs two versions of a benchmark in turn, and gathers the evidence. It
// performs the steps that it is given, and decides none.
type sampler struct {
	evidence
	bench     Benchmark
	subjects  [2]subject // by side
	diagnosis *diagnosis // of the head's benchmark, once it has been inspected

	// These give the order of the sides in each round.
	coin      *rand.Rand
	rounds    int
	firstSide int
}

// newSampler calibrates both versions. With alone, only one has processes at a time.
func newSampler(ctx context.Context, b Benchmark, subjects [2]subject, alone bool, coin *rand.Rand) (*sampler, error) {
	s := &sampler{bench: b, subjects: subjects, coin: coin}
	s.alone = alone
	s.tracks = []*track{{method: Steady, series: series{}}}
	for _, side := range coin.Perm(2) {
		if alone {
			subjects[1-side].release()
		}
		c, err := subjects[side].calibrate(ctx)
		if err != nil {
			return nil, err
		}
		s.versions[side] = version{calibration: c, n: c.full.N, run: Run{Single: c.single}}
	}
	if s.canShareCount() {
		base, head := &s.versions[baseSide], &s.versions[headSide]
		geometricMean := int(math.Round(math.Sqrt(float64(base.n) * float64(head.n))))
		base.n, head.n = geometricMean, geometricMean
	}
	return s, nil
}

// quickStart is the longest that a new process may take to reach the benchmark, and
// still be worth starting.
const quickStart = 100 * time.Millisecond

// perform runs one round, and adds it to the evidence.
func (s *sampler) perform(ctx context.Context, next step) (err error) {
	alignment := next.pair.alignment()
	if err := s.link(ctx, alignment); err != nil {
		return err
	}
	if next.method == Total {
		return s.longRound(ctx, next)
	}
	if next.method == Turns {
		return s.turnsRound(ctx, next)
	}
	if next.fresh {
		s.end(alignment)
	}
	var logRatio float64
	spentBefore := s.spent
	if next.method == Steady {
		logRatio, err = s.steadyRound(ctx, alignment)
	} else {
		logRatio, err = s.lowNoiseRound(ctx, next.method, alignment)
	}
	if err != nil {
		return err
	}
	s.observe(next, logRatio, s.spent-spentBefore)
	if next.method == Steady {
		s.observeCPU(next, s.versions[baseSide].run.last(), s.versions[headSide].run.last())
	}
	s.startsQuickly = max(s.subjects[baseSide].timeToReach(), s.subjects[headSide].timeToReach()) <= quickStart
	return nil
}

// steadyRound takes a full sample of each side, as go test would run it, and
// returns the log ratio of their times.
func (s *sampler) steadyRound(ctx context.Context, alignment int) (float64, error) {
	order := s.nextOrder()
	if !s.alone {
		// With both readied first, nothing comes between the two samples.
		for _, side := range order {
			if err := s.ready(ctx, side, alignment, s.versions[side].n); err != nil {
				return 0, err
			}
		}
	}
	var ns [2]float64
	for _, side := range order {
		v := &s.versions[side]
		if err := s.ready(ctx, side, alignment, v.n); err != nil {
			return 0, err
		}
		sample, err := s.sample(ctx, side, driver.Run{N: v.n})
		if err != nil {
			return 0, err
		}
		v.run.Samples = append(v.run.Samples, sample)
		v.boundSetup(sample)
		ns[side] = nsPerOp(sample)
	}
	return math.Log(ns[headSide] / ns[baseSide]), nil
}

// lowNoiseRound follows a method's recipe, and returns the log ratio of the sides' costs.
func (s *sampler) lowNoiseRound(ctx context.Context, method Method, alignment int) (float64, error) {
	recipe, order := s.recipeFor(method), s.nextOrder()
	var runs [2]driver.Run
	for _, side := range order {
		if err := s.ready(ctx, side, alignment, s.versions[side].n); err != nil {
			return 0, err
		}
		runs[side] = driver.Run{N: s.versions[side].n}
		if recipe.length > 0 {
			runs[side] = driver.Run{N: s.iterationsForBoth(recipe.length), SkipGC: true}
		}
		if !recipe.oneCPU {
			continue
		}
		runs[side].Procs = 1
		// Without pinning the method is noisier, and as sound.
		if unpin, err := s.subjects[side].pin(); err == nil {
			defer func() { _ = unpin() }() // fails only if the process has gone, which a sample reports
		}
	}
	var samples [2][]driver.Sample
	for turn := range 2 * recipe.samples {
		side := order[(turn+1)/2%2] // ABBA, in which a steady drift cancels
		sample, err := s.sample(ctx, side, runs[side])
		if err != nil {
			return 0, err
		}
		samples[side] = append(samples[side], sample)
	}
	return math.Log(recipe.cost(samples[headSide]) / recipe.cost(samples[baseSide])), nil
}

// longRound takes one long, unbroken run of each side.
func (s *sampler) longRound(ctx context.Context, next step) error {
	found, err := s.diagnose(ctx)
	if err != nil {
		return err
	}
	alignment := next.pair.alignment()
	if next.fresh {
		s.end(alignment)
	}
	round := longRound{length: next.length, unpaused: next.unpaused, turns: 1}
	counts := s.longRunCounts(next.length, found.growth)
	// A benchmark that times itself would count the other's turns.
	interleaves := !s.alone && !s.either(calibration.reportsTime)
	order := s.nextOrder()
	for _, side := range order {
		warmUpCount := noWarmUp // as what happens early and only once is part of the total
		if s.versions[side].callsRunParallel() {
			warmUpCount = s.versions[side].n
		}
		if err := s.ready(ctx, side, alignment, warmUpCount); err != nil {
			return err
		}
		round.firsts[side] = s.subjects[side].first()
		if interleaves {
			continue
		}
		if round.samples[side], err = s.subjects[side].run(ctx, driver.Run{N: counts[side]}); err != nil {
			return err
		}
	}
	if interleaves {
		a, b := order[0], order[1]
		both, err := s.subjects[a].interleave(ctx, s.subjects[b], [2]driver.Run{{N: counts[a]}, {N: counts[b]}}, next.unpaused)
		if err != nil {
			return err
		}
		round.samples[a], round.samples[b], round.turns = both.Samples[0], both.Samples[1], both.Turns
	}
	s.longRounds = append(s.longRounds, round)
	return nil
}

// nextOrder says which side goes first in a round. Each two rounds have both
// orders, and a coin decides between them, since any fixed pattern can fall in
// step with the collector or the kernel and favour one side.
func (s *sampler) nextOrder() [2]int {
	if s.rounds%2 == 0 {
		s.firstSide = s.coin.IntN(2)
	} else {
		s.firstSide = 1 - s.firstSide
	}
	s.rounds++
	return [2]int{s.firstSide, 1 - s.firstSide}
}

// sample takes a short sample, and charges it to the budget.
func (s *sampler) sample(ctx context.Context, side int, run driver.Run) (driver.Sample, error) {
	sample, err := s.subjects[side].run(ctx, run)
	s.spent += sample.Elapsed
	if run.Procs == 1 {
		s.onOneCPU.CPU += sample.CPU
		s.onOneCPU.Time += sample.Time
	}
	return sample, err
}

// link builds both sides with an alignment, at the same time.
func (s *sampler) link(ctx context.Context, alignment int) error {
	var group errgroup.Group
	for _, subject := range s.subjects {
		group.Go(func() error { return subject.link(ctx, alignment) })
	}
	return group.Wait()
}

// end makes the alignment's next round start a new process pair.
func (s *sampler) end(alignment int) {
	for _, subject := range s.subjects {
		subject.end(alignment)
	}
}

// ready brings one side's process of an alignment to where it can be sampled.
func (s *sampler) ready(ctx context.Context, side, alignment, warmUpCount int) error {
	if s.alone {
		s.subjects[1-side].release()
	}
	took, err := warmUp(ctx, s.subjects[side], alignment, warmUpCount)
	s.spent += took
	return err
}

// noWarmUp is the one iteration that a process runs in any case, to reach a benchmark.
const noWarmUp = 1

// warmUp turns a subject to an alignment. A new process gets a sample of n iterations
// that doesn't count, which also teaches RunParallel how much work to hand out at a time.
func warmUp(ctx context.Context, s subject, alignment, n int) (took time.Duration, err error) {
	if err := s.link(ctx, alignment); err != nil {
		return 0, err
	}
	cold, err := s.use(ctx, alignment)
	if !cold || n == noWarmUp {
		return 0, err
	}
	sample, err := s.run(ctx, driver.Run{N: n})
	return sample.Elapsed, err
}

// diagnose inspects the head's benchmark, the first time that it is called.
func (s *sampler) diagnose(ctx context.Context) (diagnosis, error) {
	if s.diagnosis == nil {
		head := s.versions[headSide]
		if err := s.ready(ctx, headSide, 0, head.n); err != nil {
			return diagnosis{}, err
		}
		found, err := inspect(ctx, s.subjects[headSide], s.bench, head.calibration, head.measured())
		if err != nil {
			return found, err
		}
		s.diagnosis = &found
	}
	return *s.diagnosis, nil
}

// conclude adds the faults of the head's benchmark to the outcome, and lets both
// versions finish.
func (s *sampler) conclude(ctx context.Context, o Outcome) (Outcome, error) {
	found, err := s.diagnose(ctx)
	if err != nil {
		return o, err
	}
	o = found.applyTo(o)
	for _, side := range [2]int{headSide, baseSide} {
		if err := s.ready(ctx, side, 0, s.versions[side].n); err != nil {
			return o, err
		}
		if err := finish(ctx, s.subjects[side]); err != nil {
			return o, err
		}
	}
	return o, nil
}

// finish lets a benchmark whose loop was kept going run to its end, where it may
// check its results.
func finish(ctx context.Context, s subject) error {
	_, err := s.run(ctx, driver.Run{N: 0})
	return err
}
