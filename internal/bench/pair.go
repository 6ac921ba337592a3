package bench

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/whet/whet/internal/driver"
)

const (
	// A burst sample is so short that most run undisturbed, and the best of a
	// few is nearly free of noise.
	burstSample = 300 * time.Microsecond
	burstBestOf = 4
	// Past this an operation is too long for that.
	burstSlowestOp = 2 * time.Millisecond

	// Both versions run the same iterations, since their cost may vary, unless
	// one is so much faster that its samples would be too short to trust.
	sameCountRatio = 3
)

// A pair is two versions of a benchmark that are sampled in turn.
type pair struct {
	sides [2]side // base, head
	alone bool    // never keep both versions' processes alive at once
	spent time.Duration
}

type side struct {
	subject
	calibration
	n   int
	run Run
}

func newPair(ctx context.Context, base, head subject, alone bool) (*pair, error) {
	p := &pair{sides: [2]side{{subject: base}, {subject: head}}, alone: alone}
	for i := range p.sides {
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

// ready brings one side's process of a layout to where it can be sampled.
func (p *pair) ready(ctx context.Context, i, layout int) error {
	s := &p.sides[i]
	if err := s.link(ctx, layout); err != nil {
		return err
	}
	if p.alone {
		p.sides[1-i].release()
	}
	cold, err := s.use(ctx, layout)
	if cold && s.n > 1 {
		// This also teaches RunParallel how much work to hand out at a time.
		_, err = p.sample(ctx, i, driver.Run{N: s.n})
	}
	return err
}

func (p *pair) sample(ctx context.Context, i int, run driver.Run) (driver.Sample, error) {
	sample, err := p.sides[i].subject.run(ctx, run)
	p.spent += sample.Elapsed
	return sample, err
}

// steadyRound takes a full sample of each side, as go test would run it, and
// returns the log ratio of their times. Rounds alternate their order.
func (p *pair) steadyRound(ctx context.Context, layout int) (float64, error) {
	// Where both can be readied first, nothing comes between the two samples.
	for i := 0; i < len(p.sides) && !p.alone; i++ {
		if err := p.ready(ctx, i, layout); err != nil {
			return 0, err
		}
	}
	var ns [2]float64
	first := len(p.sides[0].run.Samples) % 2
	for _, i := range []int{first, 1 - first} {
		if err := p.ready(ctx, i, layout); err != nil {
			return 0, err
		}
		s := &p.sides[i]
		sample, err := p.sample(ctx, i, driver.Run{N: s.n})
		if err != nil {
			return 0, err
		}
		s.run.Samples, ns[i] = append(s.run.Samples, sample), nsPerOp(sample)
	}
	return math.Log(ns[1] / ns[0]), nil
}

// burstRound returns the log ratio of each side's best of a few very short
// samples, all on one CPU.
func (p *pair) burstRound(ctx context.Context, layout int) (float64, error) {
	for i := range p.sides {
		if err := p.ready(ctx, i, layout); err != nil {
			return 0, err
		}
		unpin, err := p.sides[i].pin()
		if err != nil {
			return 0, errors.ErrUnsupported
		}
		defer func() { _ = unpin() }() // fails only if the process has gone, which the sample reports
	}
	slower := max(nsPerOp(p.sides[0].full), nsPerOp(p.sides[1].full))
	run := driver.Run{N: int(math.Ceil(float64(burstSample) / slower)), Procs: 1, SkipGC: true}
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for turn := range 2 * burstBestOf {
		i := (turn + 1) / 2 % 2 // ABBA
		sample, err := p.sample(ctx, i, run)
		if err != nil {
			return 0, err
		}
		best[i] = min(best[i], nsPerOp(sample))
	}
	return math.Log(best[1] / best[0]), nil
}

// suitsBursts reports whether both versions, by their steady samples so far,
// only compute: on one goroutine, briefly, with little garbage or set-up.
func (p *pair) suitsBursts() bool {
	for _, s := range p.sides {
		busiest, idlest := 0.0, math.Inf(1)
		for _, sample := range s.run.Samples {
			cores := float64(sample.CPU) / float64(sample.Time)
			busiest, idlest = max(busiest, cores), min(idlest, cores)
		}
		if busiest < 0.9 || idlest > 1.2 || s.full.Parallel || s.allocatesHeavily() || len(s.full.Metrics) > 0 ||
			nsPerOp(s.full) > float64(burstSlowestOp) || s.fixedTime() > burstSample/10 || s.setupTime() > shortestSample {
			return false
		}
	}
	return !p.alone && p.similar()
}
