package bench

import (
	"context"
	"math"
	"time"

	"github.com/whet/whet/internal/driver"
	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/unit"
	"github.com/whet/whet/internal/workspace"
)

// A Measurement is what one benchmark costs.
type Measurement struct {
	Benchmark
	NsPerOp float64 `json:"ns_per_op"`
	// Low and High bound NsPerOp as the machine was during the measurement.
	Low         float64            `json:"low"`
	High        float64            `json:"high"`
	BytesPerOp  float64            `json:"bytes_per_op"`
	AllocsPerOp float64            `json:"allocs_per_op"`
	Metrics     map[string]float64 `json:"metrics,omitempty"` // the benchmark's own, by unit
	Samples     int                `json:"samples"`
}

// measureAlpha is the chance that a measurement's interval misses.
const measureAlpha = 0.05

// measure samples one benchmark until its time is known to within the threshold.
// Precision is less urgent than a verdict, so it gets a quarter of the budget.
func (s *Suite) measure(ctx context.Context, b Benchmark) (Measurement, error) {
	subject, c, err := s.calibrated(ctx, b)
	run := Run{Single: c.single}
	for start := time.Now(); err == nil; {
		var sample driver.Sample
		if sample, err = subject.run(ctx, driver.Run{N: c.full.N}); err != nil {
			break
		}
		run.Samples = append(run.Samples, sample)
		ns := stats.Summarize(logs(run.Values(unit.Time))).Interval(measureAlpha)
		spent := time.Since(start) >= s.Budget/4
		precise := len(run.Samples) >= minRounds && ns.High-ns.Mid <= s.Threshold
		if ns.Bounded() && len(run.Samples) >= s.MinRounds && (spent || precise) {
			return measurement(b, run, ns.Map(math.Exp)), nil
		}
	}
	return Measurement{}, err
}

func measurement(b Benchmark, run Run, ns stats.Interval) Measurement {
	m := Measurement{
		Benchmark: b, NsPerOp: ns.Mid, Low: ns.Low, High: ns.High, Samples: len(run.Samples),
		BytesPerOp: run.Typical(unit.Bytes), AllocsPerOp: run.Typical(unit.Allocs), Metrics: map[string]float64{},
	}
	for _, name := range run.otherUnits() {
		m.Metrics[name] = stats.Median(run.Values(name))
	}
	return m
}

func logs(xs []float64) []float64 {
	out := make([]float64, len(xs))
	for i, x := range xs {
		out[i] = math.Log(x)
	}
	return out
}

// MeasureAll measures the selected benchmarks of the working tree.
func MeasureAll(ctx context.Context, ws *workspace.Workspace, patterns []string, opts Options) ([]Measurement, error) {
	s, err := Open(ctx, ws.Head, patterns, opts)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	all := make([]Measurement, len(s.Benchmarks))
	for i, b := range s.Benchmarks {
		s.Status("measuring %s (%d of %d)", b, i+1, len(all))
		if all[i], err = s.measure(ctx, b); err != nil {
			return nil, err
		}
	}
	return all, nil
}
