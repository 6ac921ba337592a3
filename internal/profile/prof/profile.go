// Package prof reads pprof profiles into one immutable model, and derives every
// view from it.
//
// A [Profile] is a few flat tables that refer to each other by index, and each
// distinct string, function and location is stored once. Stacks form a
// tree, so a [View] costs one pass over that tree, however deep they are.
package prof

import (
	"slices"
	"time"
)

// A Profile is a validated set of samples. It never changes, and is safe for
// concurrent use.
type Profile struct {
	header
	tables

	samples []sample
	values  []int64 // len(types) for each sample
}

type header struct {
	types       []SampleType
	defaultType string
	kind        Kind
	periodType  SampleType
	period      int64
	startNanos  int64 // since the Unix epoch; 0 if unknown
	duration    time.Duration
	window      bool // see [Profile.AsWindow]

	scale, divisor float64 // of every value; apart, so that a whole quotient is exact
	per            string  // what views divide the values among, or ""
	perCount       float64
	basis          string // see [Summary.Basis]
	// omitted is, for each type, the size of the samples that a server's filters
	// left out. It counts in totals, and is nil if there were none.
	omitted []int64
	folded  []string // as [Summary.Folded], of a server's filters
}

// tables holds what samples refer to. Entry 0 of each is zero, and stands for none.
type tables struct {
	strings   []string
	mappings  []mapping
	functions []function
	locations []location
	lines     []line
	stacks    []stack
	labels    lists[label]
}

// A SampleType says what one value of each sample measures, such as
// {"cpu", "nanoseconds"} or {"alloc_space", "bytes"}.
type SampleType struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
}

// Indices into the tables of a Profile. They are not the ids in the file.
type (
	stringID   uint32
	mappingID  uint32
	functionID uint32
	locationID uint32
	lineID     uint32
	stackID    uint32
	listID     uint32
)

// A mapping is the part of a binary that was loaded at [start, limit).
type mapping struct {
	start, limit, offset uint64
	file, buildID        stringID
}

type function struct {
	name, systemName, file stringID
	startLine              int32
}

// A location is one instruction. Its lines are [first, end), innermost first:
// several where code was inlined, and one with no function where the profile
// lacks symbols.
type location struct {
	address    uint64
	mapping    mappingID
	first, end lineID
}

type line struct {
	function functionID
	number   int32
}

// A stack is a shorter one, whose index is lower, and one more call.
type stack struct {
	caller stackID
	leaf   locationID
}

// A label holds either text or a number with an optional unit.
type label struct {
	key, text, unit stringID
	number          int64
}

type sample struct {
	stack  stackID
	labels listID
}

func (t *tables) linesOf(id locationID) []line {
	loc := &t.locations[id]
	return t.lines[loc.first:loc.end]
}

func (p *Profile) valuesOf(sample int) []int64 {
	return p.values[sample*len(p.types):][:len(p.types)]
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

// DefaultType returns the type that the profile asks to be shown, or else its last.
func (p *Profile) DefaultType() SampleType {
	if i, ok := p.TypeIndex(p.defaultType); ok {
		return p.types[i]
	}
	return p.types[len(p.types)-1]
}

// Kind returns what was profiled.
func (p *Profile) Kind() Kind { return p.kind }

// Start returns when the profile began, or the zero time if it does not say.
func (p *Profile) Start() time.Time {
	if p.startNanos == 0 {
		return time.Time{}
	}
	return time.Unix(0, p.startNanos)
}

// Duration returns the time that the profile covers, or 0 if it does not say.
func (p *Profile) Duration() time.Duration {
	return p.duration
}

// AsWindow returns p marked as a stretch of time on a running service, whose costs
// grow with its length. A file does not say whether it is one: two runs of a job
// differ in length because one is faster.
func (p *Profile) AsWindow() *Profile {
	marked := *p
	marked.window = true
	return &marked
}

// IsComparison reports whether p is one profile less another, as
// [View.WritePprof] and pprof's -diff_base write it.
func (p *Profile) IsComparison() bool { return slices.ContainsFunc(p.labels.items, p.marksBase) }

// baseLabel is on the samples of a comparison's base, which are negated.
const baseLabel = "pprof::base"

func (t *tables) marksBase(l label) bool {
	return t.strings[l.key] == baseLabel && t.strings[l.text] == "true"
}

// Scaled returns p with every value multiplied by factor, in views and exports.
func (p *Profile) Scaled(factor float64) *Profile {
	scaled := *p
	scaled.scale *= factor
	return &scaled
}

// Divided returns p with every value divided, in views and exports.
func (p *Profile) Divided(divisor float64) *Profile {
	divided := *p
	divided.divisor *= divisor
	return &divided
}

func (h *header) multiplier() float64 { return h.scale / h.divisor }

// Per returns p with its values shared among count of something, such as
// "op", "request" or "second". Views show a share; exports keep the sums.
func (p *Profile) Per(what string, count float64) *Profile {
	shared := *p
	shared.per, shared.perCount = what, count
	return &shared
}

// WithBasis returns p with words that say how its figures were combined, which
// views give as [Summary.Basis].
func (p *Profile) WithBasis(basis string) *Profile {
	described := *p
	described.basis = basis
	return &described
}

// A Mapping is the part of a binary that was loaded at [Start, Limit), from
// Offset in its file.
type Mapping struct {
	File, BuildID        string
	Start, Limit, Offset uint64
}

// Mappings returns the binaries that the profile names, the main one first.
func (p *Profile) Mappings() (all []Mapping) {
	for id := 1; id < len(p.mappings); id++ {
		all = append(all, p.mapping(mappingID(id)))
	}
	return all
}

func (t *tables) mapping(id mappingID) Mapping {
	m := t.mappings[id]
	return Mapping{t.strings[m.file], t.strings[m.buildID], m.start, m.limit, m.offset}
}
