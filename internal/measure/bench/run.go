package bench

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

const throughput = "MB/s"

// Values returns each sample's value in a unit.
func (r Run) Values(name string) []float64 {
	values := make([]float64, 0, len(r.Samples))
	for _, s := range r.Samples {
		if v, ok := r.value(s, name); ok {
			values = append(values, v)
		}
	}
	return values
}

// Typical returns the median in a unit that the run has, to the precision that
// the unit has.
func (r Run) Typical(name string) float64 { return roundTo(stats.Median(r.Values(name)), name) }

func (r Run) last() driver.Sample { return r.Samples[len(r.Samples)-1] }

// roundTo rounds to the precision of a unit, which hides the runtime's own few
// allocations in a long sample.
func roundTo(value float64, name string) float64 {
	switch name {
	case unit.Allocs:
		return math.Round(value*100) / 100
	case unit.Bytes:
		return math.Round(value)
	}
	return value
}

func (r Run) value(s driver.Sample, name string) (float64, bool) {
	own, isReported := reported(s, name)
	switch {
	case name == unit.Time:
		return nsPerOp(s), true
	case isReported: // as in go test, it overrides what was counted
		return own, true
	case name == unit.CPU:
		return cpuNs(s), true
	case name == unit.Peak:
		return float64(s.Peak), s.Peak > 0
	case name == unit.Bytes:
		return marginal(s.Bytes, r.Single.Bytes, s.N), true
	case name == unit.Allocs:
		return marginal(s.Allocs, r.Single.Allocs, s.N), true
	}
	const megabytesASecond = 1e3 // in a byte a nanosecond
	return float64(s.Processed) * megabytesASecond / nsPerOp(s), name == throughput && s.Processed > 0
}

// gross returns each sample's bytes or allocations an operation, with what a run
// does only once left in.
func (r Run) gross(name string) []float64 {
	values := make([]float64, len(r.Samples))
	for i, s := range r.Samples {
		values[i] = grossPerOp(s, name)
	}
	return values
}

func grossPerOp(s driver.Sample, name string) float64 {
	own, isReported := reported(s, name)
	switch {
	case isReported:
		return own
	case name == unit.Bytes:
		return float64(s.Bytes) / float64(s.N)
	}
	return float64(s.Allocs) / float64(s.N)
}

// cores returns the least and the most CPUs that a sample kept busy on average.
func (r Run) cores() (fewest, most float64) {
	for _, s := range r.Samples {
		most = max(most, cores(s))
	}
	return least(r.Samples, cores), most
}

func cores(s driver.Sample) float64 { return float64(s.CPU) / float64(max(s.Time, 1)) }

// OtherUnits returns the units that the benchmark adds to the standard three.
func (r Run) OtherUnits() []string {
	names := map[string]bool{throughput: true}
	if r.HasResources {
		names[unit.CPU], names[unit.Peak] = true, true
	}
	for _, s := range r.Samples {
		for name := range s.Metrics {
			names[name] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool {
		return unit.IsStandard(name) || len(r.Values(name)) == 0
	})
}

// nsPerOp is positive. As in go test, a benchmark may report its own.
func nsPerOp(s driver.Sample) float64 {
	if v, ok := reported(s, unit.Time); ok && v > 0 {
		return v
	}
	return float64(max(s.Time, 1)) / float64(s.N)
}

// unqueuedNs is an operation's CPU time and idle time. Unlike nsPerOp, it leaves out
// the waits for a CPU that other work on the machine causes.
func unqueuedNs(s driver.Sample) float64 { return float64(max(s.CPU+s.Idle, 1)) / float64(s.N) }

func reportsTime(s driver.Sample) bool {
	_, ok := s.Metrics[unit.Time]
	return ok
}

// least returns the lowest value that the samples have of something.
func least(samples []driver.Sample, of func(driver.Sample) float64) float64 {
	lowest := math.Inf(1)
	for _, s := range samples {
		lowest = min(lowest, of(s))
	}
	return lowest
}

func reported(s driver.Sample, name string) (float64, bool) {
	v, err := strconv.ParseFloat(s.Metrics[name], 64)
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
}

// marginal returns the cost of each iteration after the first. A long go test
// run spreads one-off costs too thin to see, and a short sample would not.
func marginal(total, single uint64, n int) float64 {
	if n == 1 {
		return float64(total)
	}
	return max(float64(total)-float64(single), 0) / float64(n-1)
}
