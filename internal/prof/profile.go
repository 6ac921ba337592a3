// Package prof reads pprof profiles into one immutable model.
//
// A [Profile] is a few flat tables that refer to each other by index, and each
// distinct string, function, location and stack is stored once. So indices
// compare as their values do, and a view can sum into a slice, with no maps.
package prof

import (
	"slices"
	"time"
)

// A Profile is a validated set of samples. It never changes, and is safe for
// concurrent use.
type Profile struct {
	types       []SampleType
	defaultType string
	periodType  SampleType
	period      int64
	startNanos  int64 // since the Unix epoch; 0 if unknown
	duration    time.Duration

	strings   []string  // the first is ""
	mappings  []mapping // the first is zero, and stands for none
	functions []function
	locations []location
	lines     lists[line]       // of a location, innermost first
	stacks    lists[locationID] // leaf first
	labels    lists[label]

	samples []sample
	values  []int64 // len(types) for each sample
}

// A SampleType says what one value of each sample measures, such as
// {"cpu", "nanoseconds"} or {"alloc_space", "bytes"}.
type SampleType struct{ Name, Unit string }

// Indices into the tables of a Profile. They are not the ids in the file.
type (
	stringID   uint32
	mappingID  uint32
	functionID uint32
	locationID uint32
	listID     uint32
)

// A mapping is the part of a binary that was loaded at [start, limit).
type mapping struct {
	start, limit, offset uint64
	file, buildID        stringID
}

type function struct {
	name, systemName, file stringID
	startLine              int64
}

// A location is one instruction. It has several lines where code was inlined,
// and none where the profile lacks symbols.
type location struct {
	address uint64
	mapping mappingID
	lines   listID
}

type line struct {
	function functionID
	number   int64
}

// A label holds either text or a number with an optional unit.
type label struct {
	key, text, unit stringID
	number          int64
}

type sample struct {
	stack, labels listID
}

// Types returns the sample types, in the order of each sample's values.
func (p *Profile) Types() []SampleType {
	return slices.Clone(p.types)
}

// TypeIndex returns the index in [Sample.Values] of the type with that name.
func (p *Profile) TypeIndex(name string) (int, bool) {
	i := slices.IndexFunc(p.types, func(t SampleType) bool { return t.Name == name })
	return i, i >= 0
}

// Duration returns the time that the profile covers, or 0 if it does not say.
func (p *Profile) Duration() time.Duration {
	return p.duration
}
