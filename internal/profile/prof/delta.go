package prof

import "slices"

// The columns of the heap profile of Go's runtime.
const (
	allocObjectsColumn = iota
	allocSpaceColumn
	inuseObjectsColumn
	inuseSpaceColumn
)

func (p *Profile) isRuntimeHeap() bool {
	return p.periodType == SampleType{"space", bytesUnit} && slices.Equal(p.types, []SampleType{
		allocObjectsColumn: {"alloc_objects", "count"}, allocSpaceColumn: {"alloc_space", bytesUnit},
		inuseObjectsColumn: {"inuse_objects", "count"}, inuseSpaceColumn: {"inuse_space", bytesUnit},
	})
}

// objectSize returns the label that the runtime puts on a sample of the heap, or 0.
func (p *Profile) objectSize(s sample) int64 {
	for _, l := range p.labels.at(s.labels) {
		if p.strings[l.key] == "bytes" {
			return l.number
		}
	}
	return 0
}

// HasObjectSizes reports whether each sample gives the size of its objects, as
// Go's runtime does in a heap profile.
func (p *Profile) HasObjectSizes() bool {
	return !slices.ContainsFunc(p.samples, func(s sample) bool { return p.objectSize(s) == 0 })
}

// IsDelta reports whether p is what net/http/pprof serves for ?seconds=N, other
// than for CPU: one snapshot less another. Its gauges then hold changes and not
// levels, and [Profile.Start] is the end of its window.
//
// Nothing marks such a file but that it has a duration, which the runtime gives
// to no snapshot. Other profilers do, so the rest must fit too.
func (p *Profile) IsDelta() bool {
	switch {
	case p.HasNegativeGauge():
		return true
	case p.duration <= 0:
		return false
	case p.isRuntimeHeap():
		return !p.holdsOlderObjects()
	}
	// An export of whet's names a default type, and the runtime does only for the heap.
	isRuntimes := p.period == 1 && p.defaultType == "" && len(p.mappings) > 1 && p.periodType == p.types[0]
	return isRuntimes && slices.Contains([]string{"contentions", "goroutine", "threadcreate", "goroutineleak"}, p.periodType.Name)
}

// HasNegativeGauge reports whether some level is below zero. In a difference of
// goroutines one always is, since the goroutine that takes them has moved on.
func (p *Profile) HasNegativeGauge() bool {
	for i, value := range p.values {
		if value < 0 && p.types[i%len(p.types)].IsGauge() {
			return true
		}
	}
	return false
}

// holdsOlderObjects finds the heap profile that has recent allocations beside all
// that is in use. In a difference, no more can have come into use than was allocated.
func (p *Profile) holdsOlderObjects() bool {
	const rounding = 7 // bytes: each snapshot rounds its values down, and no object is this small
	for values := range slices.Chunk(p.values, len(p.types)) {
		if values[inuseSpaceColumn] > values[allocSpaceColumn]+rounding {
			return true
		}
	}
	return false
}
