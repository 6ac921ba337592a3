package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/driver"
)

// Both versions run the same iterations, since their cost may vary, unless one
// is this much faster, when its samples would be too short to trust.
const sameCountRatio = 3

// A pair is two versions of a benchmark that are sampled in turn.
type pair struct {
	sides [2]side // base, head
	alone bool    // never keep both versions' processes alive at once
	spent time.Duration
	// The CPU time and the time of all the samples that ran on one CPU.
	confined driver.Sample

	coin          *rand.Rand
	rounds, first int
}

type side struct {
	subject
	calibration
	n   int
	run Run
}

func newPair(ctx context.Context, base, head subject, alone bool, coin *rand.Rand) (*pair, error) {
	p := &pair{sides: [2]side{{subject: base}, {subject: head}}, alone: alone, coin: coin}
	for _, i := range coin.Perm(2) {
		s := &p.sides[i]
		if alone {
			p.sides[1-i].release()
		}
		var err error
		if s.calibration, err = s.calibrate(ctx); err != nil {
			return nil, err
		}
		s.n, s.run.Single = s.full.N, s.single
	}
	if a, b := &p.sides[0], &p.sides[1]; p.similar() {
		a.n = int(math.Round(math.Sqrt(float64(a.n) * float64(b.n))))
		b.n = a.n
	}
	return p, nil
}

func (p *pair) similar() bool {
	return math.Abs(math.Log(nsPerOp(p.sides[0].full)/nsPerOp(p.sides[1].full))) < math.Log(sameCountRatio)
}

// link builds a layout of both sides at once.
func (p *pair) link(ctx context.Context, layout int) error {
	var group errgroup.Group
	for _, s := range p.sides {
		group.Go(func() error { return s.link(ctx, layout) })
	}
	return group.Wait()
}

// quickSetUp is the longest set-up that is worth repeating for a new process.
const quickSetUp = 100 * time.Millisecond

func (p *pair) startsQuickly() bool { return max(p.sides[0].setUp(), p.sides[1].setUp()) <= quickSetUp }

// takes returns how many a change of moderate size must hold in. Code that
// allocates heavily may be a third slower in every other process, as its heap
// happens to lie, and then four takes agree too often.
func (p *pair) takes() int {
	if p.any(calibration.allocatesHeavily) && p.startsQuickly() {
		return layouts + 2
	}
	return layouts
}

// renew makes the layout's next round start new processes, if they cost little.
func (p *pair) renew(layout int) bool {
	if !p.startsQuickly() {
		return false
	}
	for _, s := range p.sides {
		s.end(layout)
	}
	return true
}

// ready brings one side's process of a layout to where it can be sampled.
func (p *pair) ready(ctx context.Context, i, layout int) error {
	if p.alone {
		p.sides[1-i].release()
	}
	took, err := warmUp(ctx, p.sides[i].subject, layout, p.sides[i].n)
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
	sample, err := p.sides[i].subject.run(ctx, run)
	if p.spent += sample.Elapsed; run.Procs == 1 {
		p.confined.CPU, p.confined.Time = p.confined.CPU+sample.CPU, p.confined.Time+sample.Time
	}
	return sample, err
}

// isDisturbed reports whether other work keeps taking the CPUs, so that samples
// get much less of them on average than at best.
func (p *pair) isDisturbed() bool {
	// On several CPUs the collector makes the share vary by itself.
	const steadyShare, confinedShare = 0.82, 0.92
	steady := Run{Samples: slices.Concat(p.sides[0].run.Samples, p.sides[1].run.Samples)}
	var sum driver.Sample
	for _, s := range steady.Samples {
		sum.CPU, sum.Time = sum.CPU+s.CPU, sum.Time+s.Time
	}
	_, most := steady.cores()
	return cores(sum) < steadyShare*most || p.confined.Time > 0 && cores(p.confined) < confinedShare*min(most, 1)
}

// steadyRound takes a full sample of each side, as go test would run it, and
// returns the log ratio of their times.
func (p *pair) steadyRound(ctx context.Context, layout int) (float64, error) {
	order := p.nextOrder()
	// Where both can be readied first, nothing comes between the two samples.
	for i := 0; i < len(order) && !p.alone; i++ {
		if err := p.ready(ctx, order[i], layout); err != nil {
			return 0, err
		}
	}
	var ns [2]float64
	for _, i := range order {
		if err := p.ready(ctx, i, layout); err != nil {
			return 0, err
		}
		s := &p.sides[i]
		sample, err := p.sample(ctx, i, driver.Run{N: s.n})
		if err != nil {
			return 0, err
		}
		s.run.Samples, ns[i] = append(s.run.Samples, sample), nsPerOp(sample)
		s.boundSetup(sample)
	}
	return math.Log(ns[1] / ns[0]), nil
}
