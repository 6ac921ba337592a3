package explain

import (
	"cmp"
	"math"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
)

// A Cost is for one operation of a benchmark, or for the whole of a profile.
type Cost struct {
	Ns     float64 `json:"ns_per_op"`
	Bytes  float64 `json:"bytes_per_op"`
	Allocs float64 `json:"allocs_per_op"`
	// Wait is the nanoseconds that goroutines spent blocked, summed over them.
	Wait float64 `json:"wait_ns_per_op,omitempty"`
}

// Add adds a multiple of d.
func (c *Cost) Add(d Cost, factor float64) {
	c.Ns += d.Ns * factor
	c.Bytes += d.Bytes * factor
	c.Allocs += d.Allocs * factor
	c.Wait += d.Wait * factor
}

const (
	// allocPrecision is the least count that is not the runtime's own noise.
	allocPrecision = 0.01
	// stepsPerNs is fine enough for a line's part of an operation that takes a nanosecond.
	stepsPerNs = 1e4
)

// settled drops the rounding error and noise that subtraction leaves.
func (c Cost) settled() Cost {
	round := func(v float64) float64 { return max(math.Round(v/allocPrecision)/(1/allocPrecision), 0) }
	c = Cost{max(math.Round(c.Ns*stepsPerNs)/stepsPerNs, 0), round(c.Bytes), round(c.Allocs), round(c.Wait)}
	if c.Allocs == 0 && c.Bytes < 1 {
		c.Bytes = 0
	}
	return c
}

// In returns the cost in one of a benchmark's standard units.
func (c Cost) In(name string) float64 {
	switch name {
	case unit.Bytes:
		return c.Bytes
	case unit.Allocs:
		return c.Allocs
	}
	return c.Ns
}

// Share returns the largest share that c has of a total, in any unit.
func (c Cost) Share(total Cost) (share float64) {
	pairs := [][2]float64{{c.Ns, total.Ns}, {c.Bytes, total.Bytes}, {c.Allocs, total.Allocs}, {c.Wait, total.Wait}}
	for _, pair := range pairs {
		if pair[1] > 0 {
			share = max(share, pair[0]/pair[1])
		}
	}
	return share
}

func compareCosts(a, b Cost) int {
	return cmp.Or(
		cmp.Compare(a.Ns, b.Ns), cmp.Compare(a.Bytes, b.Bytes),
		cmp.Compare(a.Allocs, b.Allocs), cmp.Compare(a.Wait, b.Wait),
	)
}

// costReader matches sample types by name. Units that the profile lacks are 0.
func costReader(p *prof.Profile) func(values []int64) Cost {
	column := func(name, unit string) func([]int64) float64 {
		if i, ok := p.TypeIndex(name); ok {
			factor, _ := prof.Convert(p.Types()[i].Unit, unit)
			return func(values []int64) float64 { return float64(values[i]) * factor }
		}
		return func([]int64) float64 { return 0 }
	}
	ns, wait := column("cpu", "nanoseconds"), column("delay", "nanoseconds")
	bytes, allocs := column("alloc_space", "bytes"), column("alloc_objects", "count")
	return func(v []int64) Cost { return Cost{ns(v), bytes(v), allocs(v), wait(v)} }
}

func (c Cost) times(f Cost) Cost {
	return Cost{c.Ns * f.Ns, c.Bytes * f.Bytes, c.Allocs * f.Allocs, c.Wait * f.Wait}
}

// mainShare is the share of time, or where the whole has none, of bytes or waiting.
func (c Cost) mainShare(whole Cost) float64 {
	if whole.Ns > 0 {
		return c.Ns / whole.Ns
	}
	return c.Share(Cost{Bytes: whole.Bytes, Wait: whole.Wait})
}
