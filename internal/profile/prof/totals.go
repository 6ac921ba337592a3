package prof

import (
	"cmp"
	"math"
	"slices"
)

// Without returns p less the named types, or nil if it has no others.
func (p *Profile) Without(names []string) *Profile {
	isNamed := make([]bool, len(p.types))
	for i, t := range p.types {
		isNamed[i] = slices.Contains(names, t.Name)
	}
	switch {
	case !slices.Contains(isNamed, true):
		return p
	case !slices.Contains(isNamed, false):
		return nil
	}
	rest := *p
	rest.types, rest.values = withoutColumns(p.types, isNamed), withoutColumns(p.values, isNamed)
	return &rest
}

// WithTypeName returns p with another name for one of its types, and of the kind
// that this shows, if it was of none.
func (p *Profile) WithTypeName(column int, name string) *Profile {
	renamed := *p
	renamed.types = slices.Clone(p.types)
	renamed.types[column].Name = name
	if p.defaultType == p.types[column].Name {
		renamed.defaultType = name
	}
	renamed.kind = cmp.Or(p.kind, kindOf(renamed.types, ""))
	return &renamed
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
