package prof

import (
	"cmp"
	"slices"
	"time"
)

// A Dictionary numbers the samples of many profiles: a stack with its labels
// gets one number for good, so that a profile shrinks to numbers and values,
// and profiles add up in a slice. It is not safe for concurrent use.
type Dictionary struct {
	b     *builder // with no types, and so no values
	saved tables   // as they were after the last chunk
	// savedSamples is how many samples the chunks hold.
	savedSamples int
	// lastCallee is what each location called last in the chunks.
	lastCallee []locationID
	census     labelCensus
}

// NewDictionary returns an empty dictionary.
func NewDictionary() *Dictionary {
	b := newBuilder()
	return &Dictionary{b: b, saved: b.snapshot()}
}

// An Entry is a sample by its number in a dictionary.
type Entry struct {
	Number int
	Values []int64 // one for each of the profile's types; not to be changed
}

// Add returns the samples of p that are not all zero, by rising number. A
// number may repeat. It also returns the keys of the labels that had too many
// values, some of which it took as [FoldedLabel].
func (d *Dictionary) Add(p *Profile) (entries []Entry, folded []string) {
	from := folder{d.b.importing(&p.tables), &d.census, map[string]bool{}}
	entries = make([]Entry, 0, len(p.samples))
	for i, s := range p.samples {
		if values := p.valuesOf(i); !isZero(values) {
			entries = append(entries, Entry{d.b.number(sample{from.stack(s.stack), from.labelList(s.labels)}), values})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Number, b.Number) })
	return entries, from.foldedKeys()
}

// Size estimates the bytes that the dictionary takes in memory.
func (d *Dictionary) Size() int { return d.b.size() }

// A Catalog is a dictionary as it was at one moment. It is safe for concurrent use.
type Catalog struct {
	tables
	samples []sample
}

// Catalog returns the samples that have numbers so far. It copies nothing.
func (d *Dictionary) Catalog() *Catalog { return &Catalog{d.b.snapshot(), d.b.samples} }

// Len returns the number of samples.
func (c *Catalog) Len() int { return len(c.samples) }

// Only returns a dictionary with the same numbers, and with nothing of the samples
// that are not kept. It reports false if there are none to forget.
func (c *Catalog) Only(kept []bool) (_ *Dictionary, ok bool) {
	for number, s := range c.samples {
		ok = ok || !kept[number] && s != sample{}
	}
	if !ok {
		return nil, false
	}
	d := NewDictionary()
	from := d.b.importing(&c.tables)
	for number, s := range c.samples {
		if !kept[number] {
			s = sample{}
		}
		d.append(sample{from.stack(s.stack), from.labelList(s.labels)})
	}
	return d, true
}

// append gives a sample the next number. Only the empty one may have several.
func (d *Dictionary) append(s sample) {
	if next := len(d.b.samples); d.b.number(s) != next && s == (sample{}) {
		d.b.samples = append(doubled(d.b.samples, 1), s)
	}
}

// Profile returns a profile whose default is the last type. It keeps values,
// which has a row for each sample.
func (c *Catalog) Profile(types []SampleType, kind Kind, values []int64) *Profile {
	h := header{types: types, kind: kind, periodType: types[len(types)-1], scale: 1, divisor: 1}
	return &Profile{header: h, tables: c.tables, samples: c.samples, values: values}
}

// During returns p as a window on a running service, with that start and duration.
func (p *Profile) During(start time.Time, duration time.Duration) *Profile {
	moved := p.AsWindow()
	moved.startNanos, moved.duration = start.UnixNano(), duration
	return moved
}

// A Part says how a sample counts for some function.
type Part struct{ InSelf, InTotal bool }

// Parts returns how each sample counts for a function, given in full, under a
// query's filters. With no function, every sample that is kept counts.
func (c *Catalog) Parts(q Query, function string) ([]Part, error) {
	f, err := newFilter(q)
	if err != nil {
		return nil, err
	}
	s := f.apply(&Profile{tables: c.tables})
	isFunction := make([]bool, len(c.lines))
	for _, loc := range c.locations {
		for l := loc.first; l < loc.end; l++ {
			isFunction[l] = c.frame(loc, l).Function == function
		}
	}
	byStack := make([]Part, len(c.stacks))
	var lines []lineID
	for id := stackID(1); int(id) < len(c.stacks); id++ {
		part := byStack[c.stacks[id].caller]
		lines = s.appendVisible(lines[:0], id)
		for _, l := range lines {
			part = Part{isFunction[l], isFunction[l] || part.InTotal}
		}
		byStack[id] = part
	}
	parts := make([]Part, len(c.samples))
	for i, sample := range c.samples {
		if !s.keeps(sample) {
			continue
		}
		if parts[i] = byStack[sample.stack]; function == "" {
			parts[i] = Part{true, true}
		}
	}
	return parts, nil
}
