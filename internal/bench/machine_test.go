package bench

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/whet/whet/internal/driver"
)

// A machine is a simulated computer, whose speed drifts and whose neighbours
// interrupt it. Its clock is the sum of the samples, so tests take no real time.
type machine struct {
	rand       *rand.Rand
	jitter     float64       // of each sample
	drift      float64       // the log of its present slowness
	interrupts float64       // a millisecond
	pause      time.Duration // of one, on average
	noPinning  bool
	clock      time.Duration
}

func newMachine(seed uint64) *machine {
	return &machine{rand: rand.New(rand.NewPCG(seed, 0)), jitter: 0.005, interrupts: 0.05, pause: time.Millisecond}
}

// A program is a simulated benchmark on a machine.
type program struct {
	*machine
	ns           float64
	bytes        uint64
	layoutSpread float64
	slowProcess  float64 // the log of how much slower half of its processes are
	collectorNs  float64 // an operation, which another CPU spends if there is one
	startUp      time.Duration
	rareEvery    int // calls, of which one costs rareNs more
	rareNs       float64
	timedSetup   time.Duration
	untimedEach  time.Duration

	calls, layout      int
	layouts, processes map[int]float64
}

func (p *program) link(context.Context, int) error { return nil }

func (p *program) use(_ context.Context, layout int) (bool, error) {
	if p.layouts == nil {
		p.layouts = map[int]float64{}
	}
	if _, ok := p.layouts[layout]; !ok {
		p.layouts[layout] = p.rand.NormFloat64() * p.layoutSpread
	}
	if p.processes == nil {
		p.processes = map[int]float64{}
	}
	_, warm := p.processes[layout]
	if p.layout = layout; !warm {
		p.processes[layout] = p.slowProcess * float64(p.rand.IntN(2))
	}
	return !warm, nil
}

func (p *program) run(_ context.Context, run driver.Run) (driver.Sample, error) {
	if run.N == 0 {
		return driver.Sample{}, nil
	}
	ns := p.ns * float64(run.N)
	if run.Procs == 1 {
		ns += p.collectorNs * float64(run.N)
	}
	if p.rareEvery > 0 {
		ns += p.rareNs * float64((p.calls+run.N)/p.rareEvery-p.calls/p.rareEvery)
		p.calls += run.N
	}
	p.drift = 0.99*p.drift + 0.02*p.rand.NormFloat64()*math.Sqrt(min(ns/1e7, 1))
	cpu := time.Duration(ns*math.Exp(p.drift+p.layouts[p.layout]+p.processes[p.layout]+p.jitter*p.rand.NormFloat64())) + p.timedSetup
	wall := cpu
	for at := p.rand.ExpFloat64() / p.interrupts; at < ns/1e6; at += p.rand.ExpFloat64() / p.interrupts {
		wall += time.Duration(p.rand.ExpFloat64() * float64(p.pause))
	}
	s := driver.Sample{N: run.N, Time: wall, CPU: cpu, Elapsed: wall + 50*time.Microsecond + p.untimedEach*time.Duration(run.N)}
	if s.Bytes = p.bytes * uint64(run.N); p.bytes > 0 {
		s.Allocs, s.GCs = uint64(run.N), uint32(s.Bytes>>22)
	}
	p.clock += s.Elapsed
	return s, nil
}

func (p *program) calibrate(ctx context.Context) (calibration, error) {
	first, _ := p.run(ctx, driver.Run{N: 1})
	return calibrate(ctx, p, first, Options{})
}

func (p *program) pin() (func() error, error) {
	if p.noPinning {
		return nil, errors.ErrUnsupported
	}
	return func() error { return nil }, nil
}

func (p *program) setUp() time.Duration { return p.startUp }

func (p *program) end(layout int) { delete(p.processes, layout) }

func (p *program) release() {}
