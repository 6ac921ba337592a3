package chart

import "math"

// A scale maps values from low to high onto pixels.
type scale struct {
	low, high float64
	from, to  float64
	log       bool
}

// at keeps to the scale's ends.
func (s scale) at(value float64) float64 {
	low, high, value := s.low, s.high, min(max(value, s.low), s.high)
	if s.log {
		low, high, value = math.Log(low), math.Log(high), math.Log(value)
	}
	if high <= low || math.IsNaN(value) {
		return s.from
	}
	return s.from + (s.to-s.from)*(value-low)/(high-low)
}

// evenTicks returns a few round values, evenly spaced, that enclose a range.
func evenTicks(low, high float64) []float64 {
	if high <= low {
		high = low + 1
	}
	rough := (high - low) / 6
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple >= rough {
			step *= multiple
			break
		}
	}
	first := math.Floor(low / step)
	ticks := []float64{first * step}
	for i := 1.0; i < 10 && ticks[len(ticks)-1] < high; i++ {
		ticks = append(ticks, (first+i)*step)
	}
	return ticks
}

// logTicks returns a few powers of a base that enclose a positive range. Where
// the range is narrow, powers of ten get their doubles and halves too.
func logTicks(low, high, base float64) []float64 {
	log := math.Log10
	if base == 2 {
		log = math.Log2
	}
	first, last := math.Floor(log(low)), math.Floor(log(high))+1
	multiples, stride := []float64{1}, math.Ceil((last-first)/8)
	if base == 10 && last-first <= 3 {
		multiples = []float64{1, 2, 5}
	}
	var ticks []float64
	for power := first; power < last+stride; power += stride {
		for _, multiple := range multiples {
			tick := multiple * math.Pow(base, power)
			if tick <= low {
				ticks = ticks[:0]
			}
			ticks = append(ticks, tick)
			if tick >= high && len(ticks) > 1 {
				return ticks
			}
		}
	}
	return ticks
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
