package prof

import (
	"fmt"
	"math"
	"slices"
)

// slightFall is the share of a counter's total by which its stacks may fall
// with no restart, since some profilers round their values or trim small stacks.
const slightFall = 0.01

// Since returns what the named counters gained after an earlier profile of the
// same process, and p's other types as they are. If counters fell, the process
// has restarted, and the result is p itself.
//
// Stacks are matched by address, name and line. Files and mappings can differ
// within one process: Go names a function's file after whichever of its lines it
// meets first, which //line directives put in several, and it reads a binary's
// build id from the disk, where a release may have replaced it.
func (p *Profile) Since(earlier *Profile, counters []string) (gained *Profile, restarted bool, err error) {
	s := subtraction{later: p.withOwnValues(), earlier: earlier.sampledAs(p)}
	for column, t := range p.types {
		if !slices.Contains(counters, t.Name) {
			continue
		}
		before := slices.Index(earlier.types, t)
		if before < 0 {
			return nil, false, fmt.Errorf("%w: it measures %s, and not %s", ErrIncompatible, typeNames(earlier.types), typeNames([]SampleType{t}))
		}
		s.columns = append(s.columns, columnPair{column, before, s.earlier.sum(t)})
	}
	s.cancel(sameAddress)
	if s.restExceeds(0) && p.binary() == earlier.binary() {
		s.cancel(sameLine)
	}
	if s.restExceeds(slightFall) {
		return p, true, nil
	}
	return s.later, false, nil
}

func (p *Profile) withOwnValues() *Profile {
	own := *p
	own.values = slices.Clone(p.values)
	return &own
}

// binary returns the main mapping, which a restart moves if it is
// position-independent, and a new build changes.
func (p *Profile) binary() Mapping {
	if len(p.mappings) < 2 {
		return Mapping{}
	}
	return p.mapping(1)
}

// A subtraction takes what two profiles have in common off both.
type subtraction struct {
	later, earlier *Profile
	columns        []columnPair
}

type columnPair struct {
	later, earlier int
	total          int64 // of the earlier column, at first
}

// A matching says which stacks are the same.
type matching bool

const (
	sameAddress matching = true
	// sameLine is for code that a compiler has moved while the process ran, and for
	// inlined calls that were grouped into other locations.
	sameLine matching = false
)

func (s *subtraction) cancel(how matching) {
	keys := newSampleKeys(how)
	pools := map[sample][]int64{} // the values of the first earlier sample with a key
	for i, key := range keys.of(s.earlier) {
		values := s.earlier.valuesOf(i)
		pool, known := pools[key]
		if !known {
			pools[key] = values
			continue
		}
		for column, value := range values {
			pool[column], values[column] = pool[column]+value, 0
		}
	}
	for i, key := range keys.of(s.later) {
		pool, values := pools[key], s.later.valuesOf(i)
		if pool == nil {
			continue
		}
		for _, c := range s.columns {
			common := max(0, min(values[c.later], pool[c.earlier]))
			values[c.later] -= common
			pool[c.earlier] -= common
		}
	}
}

// restExceeds reports whether more than a share of an earlier counter has found no match.
func (s *subtraction) restExceeds(share float64) bool {
	return slices.ContainsFunc(s.columns, func(c columnPair) bool {
		rest := s.earlier.sum(s.earlier.types[c.earlier])
		return rest > 0 && float64(rest) > share*float64(c.total)
	})
}

// sampleKeys numbers the samples of several profiles, with one key for those that match.
type sampleKeys struct {
	interner
	how    matching
	frames set[locationID, frameKey]
}

type frameKey struct {
	address  uint64
	function string
	line     int32
}

func newSampleKeys(how matching) *sampleKeys {
	return &sampleKeys{newInterner(), how, newSet[locationID, frameKey]()}
}

func (k *sampleKeys) of(p *Profile) []sample {
	frames := make([]locationID, len(p.lines))
	for _, loc := range p.locations {
		for id := loc.first; id < loc.end; id++ {
			l := p.lines[id]
			key := frameKey{function: p.strings[p.functions[l.function].name], line: l.number}
			if k.how == sameAddress || key.function == "" {
				key.address = loc.address
			}
			frames[id] = k.frames.intern(key)
		}
	}
	stacks := make([]stackID, len(p.stacks))
	for id := 1; id < len(p.stacks); id++ {
		loc := p.locations[p.stacks[id].leaf]
		stacks[id] = stacks[p.stacks[id].caller]
		for _, frame := range slices.Backward(frames[loc.first:loc.end]) {
			stacks[id] = k.tree.call(stacks[id], frame)
		}
	}
	keys, from := make([]sample, len(p.samples)), k.importing(&p.tables)
	for i, s := range p.samples {
		keys[i] = sample{stacks[s.stack], from.labelList(s.labels)}
	}
	return keys
}

// sampledAs returns a copy of p. If the two are Go's heap profiles at different
// values of runtime.MemProfileRate, its allocations are as the later one gives
// them, since the runtime scales all that it ever recorded by the present rate.
func (p *Profile) sampledAs(later *Profile) *Profile {
	own := p.withOwnValues()
	if p.period == later.period || !p.isRuntimeHeap() {
		return own
	}
	for i, s := range own.samples {
		if size := float64(p.objectSize(s)); size > 0 {
			values := own.valuesOf(i)
			recorded := math.Round(float64(values[allocSpaceColumn]) / size * sampledShare(size, p.period))
			objects := recorded / sampledShare(size, later.period)
			values[allocObjectsColumn], values[allocSpaceColumn] = int64(objects), int64(objects*size)
		}
	}
	return own
}

// sampledShare is the chance that the runtime records an object of some size.
func sampledShare(size float64, rate int64) float64 {
	if rate <= 1 {
		return 1
	}
	return 1 - math.Exp(-size/float64(rate))
}

func (p *Profile) sum(t SampleType) (sum int64) {
	for i := slices.Index(p.types, t); i < len(p.values); i += len(p.types) {
		sum += p.values[i]
	}
	return sum
}
