package prof

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// ErrIncompatible marks profiles that measure different things.
var ErrIncompatible = errors.New("it cannot be merged")

// Merge adds profiles up. Sample types are matched by name, and take the finest
// of their units; those that some profile lacks are left out. Profiles of
// different kinds are refused. There must be at least one profile.
func Merge(profiles ...*Profile) (*Profile, error) {
	var m Merger
	for i, p := range profiles {
		if err := m.Add(p); err != nil {
			return nil, fmt.Errorf("profile %d: %w", i+1, err)
		}
	}
	return m.Profile(), nil
}

// A Merger does what [Merge] does, a profile at a time. Its zero value is ready.
type Merger struct {
	only *Profile // which needs no copy
	b    *builder
}

// Add adds a profile.
func (m *Merger) Add(p *Profile) error {
	switch {
	case m.b == nil && m.only == nil:
		m.only = p
		return nil
	case m.b == nil:
		first := m.only
		m.b, m.only = newBuilder(), nil
		if err := m.b.add(first); err != nil {
			return err
		}
	}
	return m.b.add(p)
}

// Size estimates the bytes that the merger has taken.
func (m *Merger) Size() int {
	if m.b == nil {
		return 0
	}
	return m.b.size()
}

// Profile returns the sum, or nil if nothing was added, and ends the merger's use.
func (m *Merger) Profile() *Profile {
	if m.b == nil {
		return m.only
	}
	return m.b.profile()
}

func (b *builder) add(p *Profile) error {
	columns, err := b.admit(p.header)
	if err != nil {
		return err
	}
	if err := b.admitKind(p.kind); err != nil {
		return err
	}
	b.omitted = addOmitted(b.omitted, p, columns, len(b.types))
	from := b.importing(&p.tables)
	for i, s := range p.samples {
		if isZero(p.valuesOf(i)) {
			continue
		}
		sums := b.valuesOf(sample{from.stack(s.stack), from.labelList(s.labels)})
		for j, value := range p.valuesOf(i) {
			columns[j].add(sums, value)
		}
	}
	return nil
}

func isZero(values []int64) bool {
	return !slices.ContainsFunc(values, func(value int64) bool { return value != 0 })
}

func scaled(value int64, factor float64) int64 {
	if factor == 1 {
		return value // exactly, which a float may not hold
	}
	return int64(math.Round(float64(value) * factor))
}

// A destination is where the values of one sample type go in a builder.
type destination struct {
	column int     // or -1 for nowhere
	factor float64 // that brings them to the builder's unit and divisor
}

func (d destination) add(sums []int64, value int64) {
	if d.column >= 0 {
		sums[d.column] += scaled(value, d.factor)
	}
}

// addOmitted returns sums with what was omitted from p added.
func addOmitted(sums []int64, p *Profile, columns []destination, width int) []int64 {
	if sums == nil && p.omitted != nil {
		sums = make([]int64, width)
	}
	for j, value := range p.omitted {
		columns[j].add(sums, value)
	}
	return sums
}

// admit joins the header of one more profile, and returns the destination of
// each of its types.
func (b *builder) admit(h header) ([]destination, error) {
	if b.types == nil {
		b.header = header{types: slices.Clone(h.types), defaultType: h.defaultType, periodType: h.periodType, divisor: h.divisor, per: h.per, basis: h.basis, window: true}
		b.lacking = make([]bool, len(h.types))
	} else if h.basis != "" || b.basis != "" {
		b.basis = "several sources together" // and no longer, say, of one instance
	}
	sum := b.header
	sum.types = withoutColumns(b.types, b.lacking)
	if !areAlike(&sum, &h) {
		return nil, fmt.Errorf("%w: it measures %s, and those before it %s", ErrIncompatible, h.measures(), sum.measures())
	}
	if h.divisor < b.divisor { // Going the other way could overflow.
		for j := range b.types {
			b.rescale(j, h.divisor/b.divisor)
		}
		b.divisor = h.divisor
	}
	b.admitExtent(h)
	b.folded = append(b.folded, h.folded...)
	return b.admitTypes(h), nil
}

func (b *builder) admitTypes(h header) []destination {
	columns := make([]destination, len(h.types))
	found := make([]bool, len(b.types))
	for i, t := range h.types {
		columns[i].column = -1
		for j := range b.types {
			if !t.ConvertsTo(b.types[j]) || found[j] || b.lacking[j] {
				continue
			}
			if factor, _ := Convert(b.types[j].Unit, t.Unit); factor > 1 {
				b.rescale(j, factor)
				b.types[j] = t
			}
			factor, _ := Convert(t.Unit, b.types[j].Unit)
			columns[i], found[j] = destination{j, factor * h.scale * (b.divisor / h.divisor)}, true
			break
		}
	}
	for j := range found {
		b.lacking[j] = !found[j]
	}
	return columns
}

// rescale multiplies the sums of one type.
func (b *builder) rescale(column int, factor float64) {
	multiplyColumn(b.values, column, len(b.types), factor)
	multiplyColumn(b.omitted, column, len(b.types), factor)
}

func multiplyColumn(values []int64, column, width int, factor float64) {
	for i := column; i < len(values); i += width {
		values[i] = scaled(values[i], factor)
	}
}

func (b *builder) admitExtent(h header) {
	if b.startNanos == 0 || h.startNanos != 0 && h.startNanos < b.startNanos {
		b.startNanos = h.startNanos
	}
	if factor, ok := Convert(h.periodType.Unit, b.periodType.Unit); ok && (b.period == 0 || scaled(h.period, factor) > b.period) {
		b.period = scaled(h.period, factor)
	}
	b.duration += h.duration
	b.window = b.window && h.window
	b.perCount += h.perCount
}

// admitKind keeps mutex and block profiles apart, whose sample types are the same.
func (b *builder) admitKind(kind Kind) error {
	if b.kind.conflicts(kind) {
		return fmt.Errorf("%w: it is a %s profile, and those before it are %s profiles", ErrIncompatible, kind, b.kind)
	}
	if b.kind == "" {
		b.kind = kind
	}
	return nil
}

func typeNames(types []SampleType) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name + " (" + t.Unit + ")"
	}
	return strings.Join(names, ", ")
}
