package prof

import (
	"math"
	"slices"
)

// Gauges returns p without its counters, or nil if it has nothing else.
func (p *Profile) Gauges() *Profile {
	isCounter := make([]bool, len(p.types))
	for i, t := range p.types {
		isCounter[i] = !t.IsGauge()
	}
	if !slices.Contains(isCounter, false) {
		return nil
	}
	gauges := *p
	gauges.types, gauges.values = withoutColumns(p.types, isCounter), withoutColumns(p.values, isCounter)
	return &gauges
}

// WithTotals returns p with the named types scaled to those sums. Where p has
// nothing to scale, the sum goes to a function with the name unknown.
func (p *Profile) WithTotals(totals map[string]int64, unknown string) *Profile {
	b := newBuilder()
	_ = b.add(p) // An empty builder takes any profile.
	for column, t := range b.types {
		total, named := totals[t.Name]
		if !named {
			continue
		}
		if sum := p.sum(t); sum > 0 {
			scaleColumn(b.values[column:], len(b.types), float64(total)/float64(sum))
		} else if total > 0 {
			function := b.function(function{name: b.string([]byte(unknown))})
			stack := b.tree.call(0, b.location(0, 0, []line{{function: function}}))
			b.valuesOf(sample{stack: stack})[column] = total
		}
	}
	return b.profile()
}

// scaleColumn rounds the running sum, so that errors of rounding don't add up.
func scaleColumn(values []int64, stride int, factor float64) {
	var sum, scaledSum int64
	for i := 0; i < len(values); i += stride {
		sum += values[i]
		values[i] = int64(math.Round(float64(sum)*factor)) - scaledSum
		scaledSum += values[i]
	}
}
