package bench

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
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
	// A neighbour is busy half of the time, in spells of 50 ms. It then takes half of the CPU, and some of the caches.
	hasNeighbour, isContended bool
	clock                     time.Duration
}

func newMachine(seed uint64) *machine {
	return &machine{rand: rand.New(rand.NewPCG(seed, 0)), jitter: 0.005, interrupts: 0.05, pause: time.Millisecond}
}

// A program is a simulated benchmark on a machine.
type program struct {
	*machine
	ns              float64
	bytes           uint64
	alignmentSpread float64
	slowProcess     float64 // the log of how much slower half of its processes are
	collectorNs     float64 // an operation, which another CPU spends if there is one
	startUp         time.Duration
	rareEvery       int // calls, of which one costs rareNs more
	rareNs          float64
	rareBytes       uint64
	rareWaits       bool          // the rare cost is a sleep
	throttle        float64       // the share of its work that it waits, once it has run for a while with no pause
	lazySetup       time.Duration // which the first call in a process pays
	parallel        bool
	goroutines      int
	peak            float64 // which jitters by peakSpread of it
	peakSpread      float64
	timedSetup      time.Duration
	untimedEach     time.Duration
	stalls          int // how many of its next runs are interrupted while the timer is stopped

	alignment             int
	idle                  time.Duration // of its last run
	calls                 map[int]int   // by alignment, in its process
	firsts                map[int]driver.Sample
	alignments, processes map[int]float64
}

func (p *program) link(context.Context, int) error { return nil }

func (p *program) use(ctx context.Context, alignment int) (bool, error) {
	if p.alignments == nil {
		p.alignments = map[int]float64{}
	}
	if _, ok := p.alignments[alignment]; !ok {
		p.alignments[alignment] = p.rand.NormFloat64() * p.alignmentSpread
	}
	if p.processes == nil {
		p.processes, p.calls, p.firsts = map[int]float64{}, map[int]int{}, map[int]driver.Sample{}
	}
	_, warm := p.processes[alignment]
	if p.alignment = alignment; !warm {
		p.processes[alignment], p.calls[alignment] = p.slowProcess*float64(p.rand.IntN(2)), 0
		p.firsts[alignment], _ = p.run(ctx, driver.Run{N: 1})
	}
	return !warm, nil
}

func (p *program) first() driver.Sample { return p.firsts[p.alignment] }

// spend passes the time that some work takes, and returns its CPU time and its time in the queue for a CPU.
func (m *machine) spend(work float64) (cpu, queued float64) {
	const stride = 5e6
	for ; work > 0; work -= stride {
		ns := min(work, stride)
		m.drift = 0.99*m.drift + 0.02*m.rand.NormFloat64()*math.Sqrt(ns/1e7)
		ns *= math.Exp(m.drift)
		if m.hasNeighbour && m.rand.Float64() < ns/50e6 {
			m.isContended = !m.isContended
		}
		if m.isContended {
			ns *= 1 + 0.2*m.rand.Float64()
			if timeSlice := 3e6; m.rand.Float64() < ns/timeSlice {
				queued += max(timeSlice, ns)
			}
		}
		for at := m.rand.ExpFloat64() / m.interrupts; at < ns/1e6; at += m.rand.ExpFloat64() / m.interrupts {
			queued += m.rand.ExpFloat64() * float64(m.pause)
		}
		cpu += ns
	}
	return cpu, queued
}

func (p *program) run(_ context.Context, run driver.Run) (driver.Sample, error) {
	if run.N == 0 {
		return driver.Sample{}, nil
	}
	work, waited, rare := p.ns*float64(run.N), 0.0, 0
	if run.Procs == 1 {
		work += p.collectorNs * float64(run.N)
	}
	calls := p.calls[p.alignment]
	if p.calls[p.alignment] += run.N; p.rareEvery > 0 {
		rare = (calls+run.N)/p.rareEvery - calls/p.rareEvery
	}
	if p.rareWaits {
		waited = p.rareNs * float64(rare)
	} else {
		work += p.rareNs * float64(rare)
	}
	if unthrottled := 50e6; work > unthrottled {
		waited += p.throttle * (work - unthrottled)
	}
	if calls == 0 {
		work += float64(p.lazySetup)
	}
	jitter := p.jitter
	if p.bytes > 0 {
		jitter *= 6
	}
	cpu, queued := p.spend(work * math.Exp(p.alignments[p.alignment]+p.processes[p.alignment]+jitter*p.rand.NormFloat64()))
	cpu += float64(p.timedSetup)
	p.idle = time.Duration(waited)
	wall := time.Duration(cpu + queued + waited)
	s := driver.Sample{
		N: run.N, Time: wall, CPU: time.Duration(cpu), Elapsed: wall + 50*time.Microsecond + p.untimedEach*time.Duration(run.N),
		Parallel: p.parallel, Loops: true, Goroutines: p.goroutines,
		Bytes: p.bytes*uint64(run.N) + p.rareBytes*uint64(rare),
	}
	if p.peak > 0 {
		s.Peak = uint64(p.peak * math.Exp(p.peakSpread*p.rand.NormFloat64()))
	}
	if p.stalls > 0 && run.N > 1 {
		s.Elapsed, p.stalls = s.Elapsed+50*time.Millisecond, p.stalls-1
	}
	if p.parallel && run.Procs != 1 {
		s.CPU *= 2
	}
	if p.bytes > 0 {
		s.Allocs, s.GCs = uint64(run.N), uint32(s.Bytes>>22)
	}
	p.clock += s.Elapsed
	return s, nil
}

func (p *program) interleave(ctx context.Context, other subject, runs [2]driver.Run, unpaused bool) (result driver.Interleaved, _ error) {
	result.Turns = min(max(int(p.ns*float64(runs[0].N)/1e7), 1), runs[0].N, runs[1].N)
	if unpaused {
		result.Turns = 1
	}
	for turn := range result.Turns {
		for i, s := range [2]subject{p, other} {
			part, _ := s.run(ctx, driver.Run{N: runs[i].N*(turn+1)/result.Turns - runs[i].N*turn/result.Turns})
			sum := &result.Samples[i]
			sum.N, sum.Time, sum.Bytes, sum.Allocs = sum.N+part.N, sum.Time+part.Time, sum.Bytes+part.Bytes, sum.Allocs+part.Allocs
			if turn == 0 {
				sum.Peak = part.Peak
			}
			sum.Loops, sum.CPU, sum.Idle = true, sum.CPU+part.CPU, sum.Idle+s.(*program).idle
		}
	}
	return result, nil
}

func (p *program) calibrate(ctx context.Context) (calibration, error) {
	_, _ = p.use(ctx, 0)
	return calibrate(ctx, p, p.first(), Options{})
}

func (p *program) pin() (func() error, error) {
	if p.noPinning {
		return nil, errors.ErrUnsupported
	}
	return func() error { return nil }, nil
}

func (p *program) timeToReach() time.Duration { return p.startUp }

func (p *program) end(alignment int) { delete(p.processes, alignment) }

func (p *program) release() {}
