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

// Merge adds profiles up. Sample types are matched by name and unit, and those
// that some profile lacks are left out. There must be at least one profile.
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
	from := b.importing(&p.tables)
	for i, s := range p.samples {
		if isZero(p.valuesOf(i)) {
			continue
		}
		sums := b.valuesOf(sample{from.stack(s.stack), from.labelList(s.labels)})
		for j, value := range p.valuesOf(i) {
			if columns[j] >= 0 {
				sums[columns[j]] += scaled(value, p.multiplier())
			}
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

// admit joins the header of one more profile, and returns the builder's column
// for each of its types, or -1.
func (b *builder) admit(h header) ([]int, error) {
	if b.types == nil {
		b.header = header{types: h.types, defaultType: h.defaultType, periodType: h.periodType, per: h.per, window: true}
		b.lacking = make([]bool, len(h.types))
	}
	columns := make([]int, len(h.types))
	found := make([]bool, len(b.types))
	for i, t := range h.types {
		columns[i] = -1
		for j := range b.types {
			if b.types[j] == t && !found[j] && !b.lacking[j] {
				columns[i], found[j] = j, true
				break
			}
		}
	}
	if !slices.Contains(found, true) {
		return nil, fmt.Errorf("%w: it measures %s, and those before it %s", ErrIncompatible, typeNames(h.types), typeNames(withoutColumns(b.types, b.lacking)))
	}
	for j := range found {
		b.lacking[j] = !found[j]
	}
	if b.startNanos == 0 || h.startNanos != 0 && h.startNanos < b.startNanos {
		b.startNanos = h.startNanos
	}
	if b.period == 0 || h.period > b.period {
		b.period = h.period
	}
	b.duration += h.duration
	b.window = b.window && h.window
	b.perCount += h.perCount
	return columns, nil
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
