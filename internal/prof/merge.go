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
	if len(profiles) == 1 {
		return profiles[0], nil
	}
	b := newBuilder()
	for i, p := range profiles {
		if err := b.add(p); err != nil {
			return nil, fmt.Errorf("profile %d: %w", i+1, err)
		}
	}
	return b.profile(), nil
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
		sums := b.valuesOf(sample{from.stack(s.stack), from.labelList(s.labels)})
		for j, value := range p.valuesOf(i) {
			if columns[j] >= 0 {
				sums[columns[j]] += scaled(value, p.scale)
			}
		}
	}
	return nil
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
		b.header = header{types: h.types, defaultType: h.defaultType, periodType: h.periodType, per: h.per}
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

// An importer copies entries of other tables as they are asked for, once each.
type importer struct {
	to   *interner
	from *tables

	strings   []stringID
	functions []functionID
	locations []locationID
	stacks    []stackID
	labels    []listID
	lines     []line
	path      []stackID
}

func (in *interner) importing(from *tables) *importer {
	im := &importer{
		to: in, from: from,
		strings:   make([]stringID, len(from.strings)),
		functions: make([]functionID, len(from.functions)),
		locations: make([]locationID, len(from.locations)),
		stacks:    make([]stackID, len(from.stacks)),
		labels:    make([]listID, len(from.labels.ends)),
	}
	if len(from.mappings) > 1 {
		im.mapping(1) // The main binary stays first.
	}
	return im
}

func (im *importer) string(id stringID) stringID {
	if id != 0 && im.strings[id] == 0 {
		im.strings[id] = im.to.string([]byte(im.from.strings[id]))
	}
	return im.strings[id]
}

func (im *importer) mapping(id mappingID) mappingID {
	m := im.from.mappings[id]
	m.file, m.buildID = im.string(m.file), im.string(m.buildID)
	return im.to.mappingSet.intern(m)
}

func (im *importer) function(id functionID) functionID {
	if id != 0 && im.functions[id] == 0 {
		fn := im.from.functions[id]
		im.functions[id] = im.to.function(function{im.string(fn.name), im.string(fn.systemName), im.string(fn.file), fn.startLine})
	}
	return im.functions[id]
}

func (im *importer) location(id locationID) locationID {
	if im.locations[id] == 0 {
		im.lines = im.lines[:0]
		for _, l := range im.from.linesOf(id) {
			im.lines = append(im.lines, line{im.function(l.function), l.number})
		}
		loc := im.from.locations[id]
		im.locations[id] = im.to.location(loc.address, im.mapping(loc.mapping), im.lines)
	}
	return im.locations[id]
}

func (im *importer) stack(id stackID) stackID {
	im.path = im.path[:0]
	for ; id != 0 && im.stacks[id] == 0; id = im.from.stacks[id].caller {
		im.path = append(im.path, id)
	}
	copied := im.stacks[id]
	for _, id := range slices.Backward(im.path) {
		copied = im.to.tree.call(copied, im.location(im.from.stacks[id].leaf))
		im.stacks[id] = copied
	}
	return copied
}

func (im *importer) labelList(id listID) listID {
	if id != 0 && im.labels[id] == 0 {
		list := slices.Clone(im.from.labels.at(id))
		for i, l := range list {
			list[i] = label{im.string(l.key), im.string(l.text), im.string(l.unit), l.number}
		}
		im.labels[id] = im.to.labelList(list)
	}
	return im.labels[id]
}
