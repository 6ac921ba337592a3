package prof

import (
	"errors"
	"fmt"
	"slices"
)

// areAlike reports whether two profiles measure the same, so that they can be
// added up or compared. A count in common is not enough: CPU and wall-clock
// profiles both have "samples", and only their other types or their periods tell
// what was sampled.
func areAlike(a, b *header) bool {
	shared := slices.DeleteFunc(slices.Clone(a.types), func(t SampleType) bool { return !slices.ContainsFunc(b.types, t.ConvertsTo) })
	switch {
	case len(shared) == 0 || a.per != b.per:
		return false
	case slices.ContainsFunc(shared, SampleType.isTimeOrSize):
		return true
	case slices.ContainsFunc(slices.Concat(a.types, b.types), SampleType.isTimeOrSize):
		return false
	}
	bothSay := a.periodType.isTimeOrSize() && b.periodType.isTimeOrSize()
	return !bothSay || a.periodType.ConvertsTo(b.periodType)
}

func (t SampleType) isTimeOrSize() bool {
	base, _ := baseUnit(t.Unit)
	return base == nanoseconds || base == bytesUnit
}

// measures describes all that areAlike goes by.
func (h *header) measures() string {
	text := typeNames(h.types)
	if h.periodType.isTimeOrSize() && !slices.ContainsFunc(h.types, SampleType.isTimeOrSize) {
		text += " of " + h.periodType.Name
	}
	if h.per != "" {
		text += " per " + h.per
	}
	return text
}

func checkComparable(head, base *Profile) error {
	switch {
	case head.IsComparison() || base.IsComparison():
		return errors.New("the base cannot be compared: one side is an exported comparison; give the profiles that it was made from")
	case !areAlike(&head.header, &base.header):
		return fmt.Errorf("the base cannot be compared: it measures %s, and the other %s", base.measures(), head.measures())
	case base.kind.conflicts(head.kind):
		return fmt.Errorf("the base cannot be compared: it is a %s profile, and the other a %s profile", base.kind, head.kind)
	}
	return nil
}
