package prof

import (
	"slices"
	"strings"
)

// The units to which all others of their dimension convert.
const (
	nanoseconds = "nanoseconds"
	bytesUnit   = "bytes"
)

// baseUnit returns the smallest unit of the same dimension, and how many of those
// make one. A unit that is neither a time nor a size is its own base.
func baseUnit(unit string) (base string, size float64) {
	switch strings.ToLower(unit) {
	case "b", "byte", "bytes":
		return bytesUnit, 1
	case "kb", "kib", "kilobyte", "kilobytes":
		return bytesUnit, 1 << 10
	case "mb", "mib", "megabyte", "megabytes":
		return bytesUnit, 1 << 20
	case "gb", "gib", "gigabyte", "gigabytes":
		return bytesUnit, 1 << 30
	case "ns", "nanosecond", "nanoseconds":
		return nanoseconds, 1
	case "us", "µs", "microsecond", "microseconds":
		return nanoseconds, 1e3
	case "ms", "millisecond", "milliseconds":
		return nanoseconds, 1e6
	case "s", "sec", "second", "seconds":
		return nanoseconds, 1e9
	case "minute", "minutes":
		return nanoseconds, 60e9
	case "hour", "hours":
		return nanoseconds, 3600e9
	}
	return unit, 1
}

// Convert returns what a value in one unit is multiplied by to give it in
// another. It reports false if the two measure different things.
func Convert(from, to string) (factor float64, ok bool) {
	fromBase, fromSize := baseUnit(from)
	toBase, toSize := baseUnit(to)
	return fromSize / toSize, fromBase == toBase
}

// Sizes returns the sums of one type's positive values, and of its negative ones
// without their sign, in the smallest unit of its dimension.
func (p *Profile) Sizes(column int) (positive, negative float64) {
	_, size := baseUnit(p.types[column].Unit)
	for i := column; i < len(p.values); i += len(p.types) {
		value := float64(p.values[i]) * size
		positive, negative = positive+max(value, 0), negative-min(value, 0)
	}
	return positive, negative
}

// ConvertsTo reports whether two types measure the same, in whatever units.
func (t SampleType) ConvertsTo(other SampleType) bool {
	_, ok := Convert(t.Unit, other.Unit)
	return ok && t.Name == other.Name
}

// inUnitsAsFineAs returns p with each type that the other has in a finer unit
// converted to that. Of two spellings of one unit it takes the later in order,
// so that both profiles end with the same.
func (p *Profile) inUnitsAsFineAs(other *Profile) *Profile {
	converted := p
	for i, t := range p.types {
		j := slices.IndexFunc(other.types, t.ConvertsTo)
		if j < 0 {
			continue
		}
		factor, _ := Convert(t.Unit, other.types[j].Unit)
		if isFiner := factor > 1 || factor == 1 && other.types[j].Unit > t.Unit; !isFiner {
			continue
		}
		if converted == p {
			converted = new(*p)
			converted.types, converted.values, converted.omitted = slices.Clone(p.types), slices.Clone(p.values), slices.Clone(p.omitted)
		}
		converted.types[i] = other.types[j]
		multiplyColumn(converted.values, i, len(p.types), factor)
		multiplyColumn(converted.omitted, i, len(p.types), factor)
	}
	return converted
}
