// Package stats turns noisy observations into intervals that stay valid however
// often they are looked at, so that sampling can stop as soon as one suffices.
package stats

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"
)

// An Interval is an estimate and its bounds. With too few observations the
// bounds are infinite.
type Interval struct{ Mid, Low, High float64 }

// Bounded reports whether both bounds are finite.
func (v Interval) Bounded() bool { return !math.IsInf(v.Low, 0) && !math.IsInf(v.High, 0) }

// Map applies an increasing function to the estimate and its bounds.
func (v Interval) Map(f func(float64) float64) Interval {
	return Interval{f(v.Mid), f(v.Low), f(v.High)}
}

// Widen adds an independent error of the given size to each side.
func (v Interval) Widen(radius float64) Interval {
	return Interval{v.Mid, v.Mid - math.Hypot(v.Mid-v.Low, radius), v.Mid + math.Hypot(v.High-v.Mid, radius)}
}

// A Summary describes observations by their trimmed mean. Up to a fifth are
// clipped at each end, so that a few interrupted samples don't swamp the rest.
type Summary struct {
	Mean   float64
	StdErr float64 // of Mean; infinite for a single observation
	kept   float64
}

// Summarize leaves xs as it is, and needs at least one value.
func Summarize(xs []float64) Summary {
	sorted := slices.Sorted(slices.Values(xs))
	cut := max(len(xs)-3, 0) / 5
	kept := sorted[cut : len(xs)-cut]
	s := Summary{Mean: Mean(kept), StdErr: math.Inf(1), kept: float64(len(kept))}
	if len(kept) > 1 {
		// Yuen's standard error, from the winsorized sample.
		for i := range cut {
			sorted[i], sorted[len(xs)-1-i] = kept[0], kept[len(kept)-1]
		}
		s.StdErr = math.Sqrt(squares(sorted) / (s.kept * (s.kept - 1)))
	}
	return s
}

// Interval returns the bounds that miss the true centre with probability at
// most alpha over all the times that they are computed for a growing sample.
//
// It inverts the t-test's Gaussian mixture e-process (Wang and Ramdas,
// "Anytime-valid t-tests and confidence sequences for Gaussian means with
// unknown variance"). The prior is wide, so that a large effect shows in five
// observations. That theory is for a plain mean: for a trimmed one, simulation
// shows that half of alpha is margin enough.
func (s Summary) Interval(alpha float64) Interval {
	const priorPrecision = 0.1
	n, alpha := s.kept, alpha/2
	a := math.Pow(alpha*alpha*priorPrecision/(n+priorPrecision), 1/n)
	radius := math.Inf(1)
	if room := (n+priorPrecision)*a - priorPrecision; room > 0 {
		radius = s.StdErr * math.Sqrt((n-1)*(n+priorPrecision)*(1-a)/room)
	}
	return Interval{s.Mean, s.Mean - radius, s.Mean + radius}
}

// A Pool describes groups of observations that may each have an offset of their
// own. Its Mean weighs the groups equally, and its StdErr is of sampling alone.
type Pool struct {
	Summary
	groups  float64
	offsets float64 // the sum of their squares, less what sampling explains
}

// Combine pools groups, none of which may be empty.
func Combine(groups [][]float64) Pool {
	var means, residuals []float64
	var inverseSizes float64
	for _, group := range groups {
		m := Summarize(group).Mean
		for _, x := range group {
			residuals = append(residuals, x-m)
		}
		means, inverseSizes = append(means, m), inverseSizes+1/float64(len(group))
	}
	k, n := float64(len(groups)), float64(len(residuals))
	p := Pool{Summary: Summarize(residuals), groups: k}
	// Each group's mean has used up one observation.
	p.kept = max(p.kept-k+1, 1)
	p.Mean, p.StdErr = Mean(means), p.StdErr*math.Sqrt(n*inverseSizes*max(n-1, 1)/max(n-k, 1))/k
	if k > 1 {
		p.offsets = max(0, squares(means)-(k-1)*k*p.StdErr*p.StdErr)
	}
	return p
}

// Spread returns the standard deviation of the groups' offsets, or 0 for one group.
func (p Pool) Spread() float64 { return math.Sqrt(p.offsets / max(p.groups-1, 1)) }

// GroupError returns the standard error that the mean owes to the offsets, if
// their spread is as it seems.
func (p Pool) GroupError() float64 { return math.Sqrt(p.offsets) / p.groups }

// GroupRadius returns how far the offsets may have moved the mean. Up to the
// usual spread they are known, count as one group more, and get that many
// standard errors. Of any more, a few groups say little, so that part gets
// Student's quantile, for an alpha that is shared among looks as groups are added.
func (p Pool) GroupRadius(usual, errors, alpha float64) float64 {
	const looks = 5
	const mostErrors = 25 // keeps the radius of two groups meaningful
	known := min(p.Spread(), usual)
	radius := errors * math.Sqrt((p.groups-1)*known*known+usual*usual) / p.groups
	if p.Spread() <= usual {
		return radius
	}
	student := min(stats.InvCDF(stats.TDist{V: p.groups - 1})(1-alpha/looks/2), mostErrors)
	return math.Hypot(radius, student*math.Sqrt((p.Spread()*p.Spread()-usual*usual)/p.groups))
}

// Median leaves xs as it is, and needs at least one value.
func Median(xs []float64) float64 {
	sorted := slices.Sorted(slices.Values(xs))
	return (sorted[(len(xs)-1)/2] + sorted[len(xs)/2]) / 2
}

// Mean is the plain mean, and needs at least one value.
func Mean(xs []float64) float64 {
	// Summing offsets keeps the mean of equal values exact.
	sum := 0.0
	for _, x := range xs {
		sum += x - xs[0]
	}
	return xs[0] + sum/float64(len(xs))
}

// Deviation is the plain standard deviation, and 0 for one value.
func Deviation(xs []float64) float64 { return math.Sqrt(squares(xs) / float64(max(len(xs)-1, 1))) }

// squares returns the sum of squared deviations from the mean.
func squares(xs []float64) (sum float64) {
	m := Mean(xs)
	for _, x := range xs {
		sum += (x - m) * (x - m)
	}
	return sum
}
