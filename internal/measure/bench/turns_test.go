package bench

import (
	"context"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
)

// A wholeProgram is a simulated command. A run is one operation, which its threads share.
type wholeProgram struct {
	*program
	threads float64
	// hiddenWait is a sleep beside the work, which passes unseen during the other's turns.
	hiddenWait time.Duration
}

func (p wholeProgram) calibrate(ctx context.Context) (calibration, error) {
	_, _ = p.use(ctx, 0)
	return calibration{p.first(), p.first()}, nil
}

func (p wholeProgram) timeToReach() time.Duration { return math.MaxInt64 }

func (p wholeProgram) run(ctx context.Context, run driver.Run) (driver.Sample, error) {
	s, err := p.program.run(ctx, run)
	s.Time = time.Duration(float64(s.Time)/p.threads) + p.hiddenWait
	s.Elapsed = s.Time
	return s, err
}

func (p wholeProgram) interleave(_ context.Context, other subject, _ [2]driver.Run, _ bool) (result driver.Interleaved, _ error) {
	turns := min(p.ns/float64(shortestCommandTurn), turnsPerRun)
	for range int(turns) {
		for i, q := range [2]wholeProgram{p, other.(wholeProgram)} {
			cpu, queued := q.spend(q.ns / turns * math.Exp(q.alignments[q.alignment]))
			s := &result.Samples[i]
			s.N, s.CPU, s.Time = 1, s.CPU+time.Duration(cpu), s.Time+time.Duration((cpu+queued)/q.threads)
			s.Elapsed, result.Threads[i] = s.Time, q.threads
		}
	}
	return result, nil
}

func TestVerdictsOnACommand(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("commands take turns only on Linux")
	}
	const machines = 30
	for name, c := range map[string]struct {
		change func(*wholeProgram)
		want   Verdict
		found  float64
	}{
		"nothing":                   {func(*wholeProgram) {}, Same, 0.9},
		"3% more work":              {func(p *wholeProgram) { p.ns *= 1.03 }, Worse, 0.9},
		"more work, on two threads": {func(p *wholeProgram) { p.ns, p.threads = p.ns*1.1, 2 }, Better, 0.9},
		"a wait that turns hide":    {func(p *wholeProgram) { p.hiddenWait = time.Duration(4 * p.ns) }, Worse, 0.8},
	} {
		for _, length := range []time.Duration{20 * time.Millisecond, 500 * time.Millisecond} {
			shares := map[Verdict]float64{}
			for seed := range uint64(machines) {
				m := newMachine(seed)
				m.hasNeighbour = seed%2 == 0
				base := wholeProgram{program: &program{machine: m, ns: float64(length), alignmentSpread: 0.002}, threads: 1}
				head := wholeProgram{program: new(*base.program), threads: 1}
				c.change(&head)
				s, err := newSampler(t.Context(), Benchmark{}, [2]subject{base, head}, false, m.rand)
				if err != nil {
					t.Fatal(err)
				}
				o, err := s.compare(t.Context(), testScheduler().wholeRuns)
				if err != nil {
					t.Fatal(err)
				}
				shares[o.Time.Verdict] += 1.0 / machines
			}
			if shares[c.want] < c.found || shares[c.want]+shares[Unsure] < 0.999 {
				t.Errorf("%s, at %v: %v, want %s", name, length, shares, c.want)
			}
		}
	}
}
