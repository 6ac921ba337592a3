package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/driver"
)

// A pair is two versions of a benchmark that are sampled in turn. It takes the
// steps that it is given, and decides none.
type pair struct {
	evidence
	bench    Benchmark
	subjects [2]subject // base, head
	reviewed *review    // of the head's benchmark, once it has been inspected

	coin          *rand.Rand
	rounds, first int
}

func newPair(ctx context.Context, b Benchmark, subjects [2]subject, alone bool, coin *rand.Rand) (*pair, error) {
	p := &pair{bench: b, subjects: subjects, coin: coin}
	p.alone, p.tracks = alone, []*track{{method: Steady, series: series{}}}
	for _, i := range coin.Perm(2) {
		if alone {
			subjects[1-i].release()
		}
		c, err := subjects[i].calibrate(ctx)
		if err != nil {
			return nil, err
		}
		p.sides[i] = side{calibration: c, n: c.full.N, run: Run{Single: c.single}}
	}
	if base, head := &p.sides[0], &p.sides[1]; p.similar() {
		base.n = int(math.Round(math.Sqrt(float64(base.n) * float64(head.n))))
		head.n = base.n
	}
	return p, nil
}

// quickSetUp is the longest set-up that is worth repeating for a new process.
const quickSetUp = 100 * time.Millisecond

// take runs one round, and adds it to the evidence.
func (p *pair) take(ctx context.Context, s step) (err error) {
	if err := p.link(ctx, s.layout()); err != nil {
		return err
	}
	if s.method == Total {
		return p.totalRound(ctx, s)
	}
	if s.fresh {
		p.end(s.layout())
	}
	var observation float64
	before := p.spent
	if s.method == Steady {
		observation, err = p.steadyRound(ctx, s.layout())
	} else {
		observation, err = p.fineRound(ctx, s.method, s.layout())
	}
	if err != nil {
		return err
	}
	p.observe(s, observation, p.spent-before)
	p.startsQuickly = max(p.subjects[0].setUp(), p.subjects[1].setUp()) <= quickSetUp
	return nil
}

// link builds a layout of both sides at once.
func (p *pair) link(ctx context.Context, layout int) error {
	var group errgroup.Group
	for _, s := range p.subjects {
		group.Go(func() error { return s.link(ctx, layout) })
	}
	return group.Wait()
}

// end makes the layout's next round start new processes.
func (p *pair) end(layout int) {
	for _, s := range p.subjects {
		s.end(layout)
	}
}

// ready brings one side's process of a layout to where it can be sampled. A new
// one first runs that many iterations, unless that is 1.
func (p *pair) ready(ctx context.Context, i, layout, warmUpCount int) error {
	if p.alone {
		p.subjects[1-i].release()
	}
	took, err := warmUp(ctx, p.subjects[i], layout, warmUpCount)
	p.spent += took
	return err
}

// warmUp turns a subject to a layout. A new process gets a sample that doesn't
// count, which also teaches RunParallel how much work to hand out at a time.
func warmUp(ctx context.Context, s subject, layout, n int) (took time.Duration, err error) {
	if err := s.link(ctx, layout); err != nil {
		return 0, err
	}
	cold, err := s.use(ctx, layout)
	if !cold || n == 1 {
		return 0, err
	}
	sample, err := s.run(ctx, driver.Run{N: n})
	return sample.Elapsed, err
}

// review inspects the head's benchmark, the first time that it is called.
func (p *pair) review(ctx context.Context) (review, error) {
	if p.reviewed == nil {
		head := p.sides[1]
		if err := p.ready(ctx, 1, 0, head.n); err != nil {
			return review{}, err
		}
		found, err := inspect(ctx, p.subjects[1], p.bench, head.calibration, head.measured())
		if err != nil {
			return found, err
		}
		p.reviewed = &found
	}
	return *p.reviewed, nil
}

// conclude adds the faults of the head's benchmark to the outcome, and lets both
// versions finish.
func (p *pair) conclude(ctx context.Context, o Outcome) (Outcome, error) {
	found, err := p.review(ctx)
	if err != nil {
		return o, err
	}
	o.Faults = found.faults
	if found.drifts && o.Time.Method != Unaffected {
		o.Time.Verdict = Unsure // the two sides' histories differ
	}
	for _, i := range [2]int{1, 0} {
		if err := p.ready(ctx, i, 0, p.sides[i].n); err != nil {
			return o, err
		}
		if err := finish(ctx, p.subjects[i]); err != nil {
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

// nextOrder says which side goes first in a round. Each two rounds have both
// orders, and a coin decides between them, since any fixed pattern can fall in
// step with the collector or the scheduler and favour one side.
func (p *pair) nextOrder() [2]int {
	if p.rounds++; p.rounds%2 == 1 {
		p.first = p.coin.IntN(2)
	} else {
		p.first = 1 - p.first
	}
	return [2]int{p.first, 1 - p.first}
}

func (p *pair) sample(ctx context.Context, i int, run driver.Run) (driver.Sample, error) {
	sample, err := p.subjects[i].run(ctx, run)
	p.spent += sample.Elapsed
	if run.Procs == 1 {
		p.confined.CPU, p.confined.Time = p.confined.CPU+sample.CPU, p.confined.Time+sample.Time
	}
	return sample, err
}

// steadyRound takes a full sample of each side, as go test would run it, and
// returns the log ratio of their times.
func (p *pair) steadyRound(ctx context.Context, layout int) (float64, error) {
	order := p.nextOrder()
	// Where both can be readied first, nothing comes between the two samples.
	for i := 0; i < len(order) && !p.alone; i++ {
		if err := p.ready(ctx, order[i], layout, p.sides[order[i]].n); err != nil {
			return 0, err
		}
	}
	var ns [2]float64
	for _, i := range order {
		s := &p.sides[i]
		if err := p.ready(ctx, i, layout, s.n); err != nil {
			return 0, err
		}
		sample, err := p.sample(ctx, i, driver.Run{N: s.n})
		if err != nil {
			return 0, err
		}
		s.run.Samples, ns[i] = append(s.run.Samples, sample), nsPerOp(sample)
		s.boundSetup(sample)
	}
	return math.Log(ns[1] / ns[0]), nil
}

// totalRound takes one long, unbroken run of each side.
func (p *pair) totalRound(ctx context.Context, s step) error {
	found, err := p.review(ctx)
	if err != nil {
		return err
	}
	if s.fresh {
		p.end(s.layout())
	}
	round, counts := totalRound{length: s.length, unpaused: s.unpaused, turns: 1}, p.totalCounts(s.length, found.growth)
	// A benchmark that reads the clock itself would count the other's turns.
	interleaves := !p.alone && !p.either(func(c calibration) bool { return reportsTime(c.full) })
	order := p.nextOrder()
	for _, i := range order {
		warmUpCount := 1 // none, as what happens early and only once is part of the total
		if p.sides[i].full.Parallel {
			warmUpCount = p.sides[i].n
		}
		if err := p.ready(ctx, i, s.layout(), warmUpCount); err != nil {
			return err
		}
		round.firsts[i] = p.subjects[i].first()
		if !interleaves {
			if round.samples[i], err = p.subjects[i].run(ctx, driver.Run{N: counts[i]}); err != nil {
				return err
			}
		}
	}
	if interleaves {
		a, b := order[0], order[1]
		both, err := p.subjects[a].interleave(ctx, p.subjects[b], [2]driver.Run{{N: counts[a]}, {N: counts[b]}}, s.unpaused)
		if err != nil {
			return err
		}
		round.samples[a], round.samples[b], round.turns = both.Samples[0], both.Samples[1], both.Turns
	}
	p.totals = append(p.totals, round)
	return nil
}
