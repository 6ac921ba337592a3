package prof

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// An interner grows tables in which no two entries are equal. It only appends,
// so a copy of its tables stays valid.
type interner struct {
	tables // but for stacks, which tree holds
	hasher
	tree      stackTree
	textBytes int

	mappingSet    set[mappingID, mapping]
	stringIndex   index[stringID]
	functionIndex index[functionID]
	locationIndex index[locationID]
	labelIndex    index[listID]
}

func newInterner() interner {
	return interner{
		tables: tables{
			strings: []string{""}, functions: []function{{}}, locations: []location{{}}, lines: []line{{}},
			labels: lists[label]{ends: []uint32{0}},
		},
		hasher: newHasher(), tree: newStackTree(), mappingSet: newSet[mappingID, mapping](),
	}
}

func (in *interner) snapshot() tables {
	t := in.tables
	t.mappings, t.stacks = in.mappingSet.items, in.tree.stacks
	return t
}

func (in *interner) string(text []byte) stringID {
	if len(text) == 0 {
		return 0
	}
	id := in.stringIndex.intern(maphash.Bytes(in.seed, text), len(in.strings), func(id stringID) bool { return in.strings[id] == string(text) })
	if int(id) == len(in.strings) {
		in.strings = append(in.strings, string(text))
		in.textBytes += len(text)
	}
	return id
}

func (in *interner) findString(text string) (_ stringID, ok bool) {
	id := in.stringIndex.find(maphash.String(in.seed, text), func(id stringID) bool { return in.strings[id] == text })
	return id, id != 0 || text == ""
}

func (in *interner) function(fn function) functionID {
	hash := mix(in.pair(uint32(fn.name), uint32(fn.file)), pack(uint32(fn.systemName), uint32(fn.startLine)))
	id := in.functionIndex.intern(hash, len(in.functions), func(id functionID) bool { return in.functions[id] == fn })
	if int(id) == len(in.functions) {
		in.functions = append(in.functions, fn)
	}
	return id
}

// location copies lines, of which there must be at least one.
func (in *interner) location(address uint64, m mappingID, lines []line) locationID {
	hash := mix(in.pair(0, uint32(m)), address)
	for _, l := range lines {
		hash = mix(hash, pack(uint32(l.function), uint32(l.number)))
	}
	id := in.locationIndex.intern(hash, len(in.locations), func(id locationID) bool {
		loc := &in.locations[id]
		return loc.address == address && loc.mapping == m && slices.Equal(in.lines[loc.first:loc.end], lines)
	})
	if int(id) == len(in.locations) {
		first := lineID(len(in.lines))
		in.lines = append(in.lines, lines...)
		in.locations = append(in.locations, location{address, m, first, lineID(len(in.lines))})
	}
	return id
}

func (in *interner) labelList(list []label) listID {
	if len(list) == 0 {
		return 0
	}
	all := &in.labels
	id := in.labelIndex.intern(in.hashLabels(list), len(all.ends), func(id listID) bool { return slices.Equal(all.at(id), list) })
	if int(id) == len(all.ends) {
		all.items = append(all.items, list...)
		all.ends = append(all.ends, uint32(len(all.items)))
	}
	return id
}

// findLabelList returns 0 for a list that has not been interned.
func (in *interner) findLabelList(list []label) listID {
	return in.labelIndex.find(in.hashLabels(list), func(id listID) bool { return slices.Equal(in.labels.at(id), list) })
}

func (in *interner) hashLabels(list []label) uint64 {
	hash := in.start
	for _, l := range list {
		hash = mix(mix(mix(hash, pack(uint32(l.key), uint32(l.text))), uint64(l.unit)), uint64(l.number))
	}
	return hash
}

// A builder sums profiles into one.
type builder struct {
	interner
	header
	lacking []bool // for each type, whether some profile did not have it

	samples     []sample
	values      []int64
	sampleIndex index[uint32] // of 1 + the position in samples
}

func newBuilder() *builder { return &builder{interner: newInterner()} }

// expect sizes an empty builder's tables and indexes for some samples, since
// growing by steps costs a large profile a quarter of its time.
func (b *builder) expect(samples int) {
	if len(b.samples) == 0 {
		b.makeRoom(samples)
		b.sampleIndex.grow(min(samples, mostExpected) + 1)
		b.tree.branches.grow(min(samples, mostExpected) + 1)
	}
}

// expectSymbols sizes tables and indexes that are still empty.
func (in *interner) expectSymbols(strings, functions, locations int) {
	if len(in.strings) > 1 {
		return
	}
	strings, functions, locations = min(strings, mostExpected/16), min(functions, mostExpected/16), min(locations, mostExpected/16)
	in.strings, in.functions = slices.Grow(in.strings, strings), slices.Grow(in.functions, functions)
	in.locations, in.lines = slices.Grow(in.locations, locations), slices.Grow(in.lines, 2*locations)
	in.stringIndex.grow(strings + 1)
	in.functionIndex.grow(functions + 1)
	in.locationIndex.grow(locations + 1)
}

// mostExpected bounds what a damaged file's count of samples can claim.
const mostExpected = 1 << 20

// makeRoom sizes only the tables. What stays unused is never touched.
func (b *builder) makeRoom(samples int) {
	if samples = min(samples, mostExpected); len(b.samples) == 0 && cap(b.samples) < samples {
		b.samples, b.values = newTable[sample](samples)[:0], newTable[int64](samples * min(len(b.types), 8))[:0]
		b.tree.stacks = append(newTable[stack](1 + 12*samples)[:0], b.tree.stacks...)
	}
}

// number returns a sample's position in samples.
func (b *builder) number(s sample) int {
	hash := b.pair(uint32(s.stack), uint32(s.labels))
	n := int(b.sampleIndex.intern(hash, len(b.samples)+1, func(n uint32) bool { return b.samples[n-1] == s }))
	if n > len(b.samples) {
		b.samples = append(doubled(b.samples, 1), s)
		b.values = doubled(b.values, len(b.types))[:n*len(b.types)]
	}
	return n - 1
}

// valuesOf returns the sums of a sample, to be added to at once.
func (b *builder) valuesOf(s sample) []int64 {
	start := b.number(s) * len(b.types)
	return b.values[start : start+len(b.types)]
}

// size estimates the bytes that the builder takes in memory.
func (b *builder) size() int {
	return b.textBytes + 48*(len(b.strings)+len(b.functions)+len(b.locations)+len(b.labels.items)) + 100*len(b.mappingSet.items) +
		12*(len(b.lines)+len(b.tree.stacks)) + 32*len(b.samples) + 8*(len(b.tree.branches.slots)+len(b.values))
}

// profile ends the builder's use.
func (b *builder) profile() *Profile {
	p := &Profile{header: b.header, tables: b.snapshot(), samples: b.samples, values: b.values}
	p.scale, p.divisor = 1, cmp.Or(p.divisor, 1)
	if slices.Contains(b.lacking, true) {
		p.types, p.values = withoutColumns(p.types, b.lacking), withoutColumns(p.values, b.lacking)
		p.omitted = withoutColumns(p.omitted, b.lacking)
	}
	return p
}

func withoutColumns[T any](rows []T, dropped []bool) (kept []T) {
	for i, cell := range rows {
		if !dropped[i%len(dropped)] {
			kept = append(kept, cell)
		}
	}
	return kept
}
