package prof

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// A decoder turns the messages of profile.proto into the tables of a Profile.
// Bare numbers in its methods are field numbers of the message at hand.
type decoder struct {
	p *Profile

	strings   set[stringID, string]
	mappings  set[mappingID, mapping]
	functions set[functionID, function]
	locations set[locationID, location]
	lines     listSet[line]
	stacks    listSet[locationID]
	labels    listSet[label]

	stringIDs   []stringID
	mappingIDs  idMap[mappingID]
	functionIDs idMap[functionID]
	locationIDs idMap[locationID]
	depths      []int32 // frames in each location

	// Reused from one message to the next.
	scratch struct {
		ids, values []uint64
		lines       []line
		stack       []locationID
		labels      []label
	}
}

// decode reads an uncompressed protocol buffer.
func decode(data []byte) (*Profile, error) {
	o, err := readOutline(data)
	if err != nil {
		return nil, err
	}
	if o[fieldSampleType].count == 0 {
		return nil, errNotProfile
	}
	if o[fieldString].count == 0 {
		return nil, errTruncated // Writers put the strings last.
	}
	d := newDecoder(o)
	if err := d.tables(o); err != nil {
		return nil, err
	}
	return d.finish(o)
}

func newDecoder(o *outline) *decoder {
	d := &decoder{
		p:           &Profile{samples: make([]sample, 0, o[fieldSample].sizeHint())},
		strings:     newSet[stringID, string](o[fieldString].sizeHint()),
		mappings:    newSet[mappingID, mapping](0),
		functions:   newSet[functionID, function](o[fieldFunction].sizeHint()),
		locations:   newSet[locationID, location](o[fieldLocation].sizeHint()),
		lines:       newListSet(o[fieldLocation].sizeHint(), hashList[line]),
		stacks:      newListSet(o[fieldSample].sizeHint(), hashStack),
		labels:      newListSet(0, hashList[label]),
		mappingIDs:  newIDMap[mappingID]("mapping", o[fieldMapping].count),
		functionIDs: newIDMap[functionID]("function", o[fieldFunction].count),
		locationIDs: newIDMap[locationID]("location", o[fieldLocation].count),
	}
	d.mappings.intern(mapping{})
	// In a large profile a frame takes about two bytes, and a value at least one.
	sampleBytes := len(o[fieldSample].span)
	d.stacks.items = make([]locationID, 0, sampleBytes/2)
	d.p.values = make([]int64, 0, min(o[fieldSample].sizeHint()*min(o[fieldSampleType].count, 8), sampleBytes))
	return d
}

func (d *decoder) tables(o *outline) error {
	for _, table := range []struct {
		field  int
		what   string
		decode func([]byte) error
	}{
		{fieldString, "string", d.string},
		{fieldSampleType, "sample type", d.sampleType},
		{fieldPeriodType, "period type", d.periodType},
		{fieldMapping, "mapping", d.mapping},
		{fieldFunction, "function", d.function},
		{fieldLocation, "location", d.location},
		{fieldSample, "sample", d.sample},
	} {
		if err := o[table.field].each(table.what, table.decode); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) finish(o *outline) (*Profile, error) {
	defaultType := o[fieldDefaultType].integer
	if err := d.checkStrings(defaultType); err != nil {
		return nil, fmt.Errorf("invalid profile: default sample type: %w", err)
	}
	p := d.p
	p.defaultType = d.text(defaultType)
	p.period = int64(o[fieldPeriod].integer)
	p.startNanos = int64(o[fieldTime].integer)
	p.duration = time.Duration(o[fieldDuration].integer)
	p.strings, p.mappings = d.strings.items, d.mappings.items
	p.functions, p.locations = d.functions.items, d.locations.items
	p.lines, p.stacks, p.labels = d.lines.lists, d.stacks.lists, d.labels.lists
	return p, nil
}

func (d *decoder) string(text []byte) error {
	if len(d.stringIDs) == 0 && len(text) > 0 {
		return errors.New("the first string must be empty")
	}
	d.stringIDs = append(d.stringIDs, d.strings.intern(string(text)))
	return nil
}

func (d *decoder) checkStrings(indices ...uint64) error {
	if last := slices.Max(indices); last >= uint64(len(d.stringIDs)) {
		return fmt.Errorf("there is no string with index %d; the file may be truncated", last)
	}
	return nil
}

// text returns the string at an index that checkStrings has passed.
func (d *decoder) text(index uint64) string {
	return d.strings.items[d.stringIDs[index]]
}

func (d *decoder) valueType(message []byte) (SampleType, error) {
	r, err := readRecord(message, 2)
	if err != nil {
		return SampleType{}, err
	}
	name, unit := r[1], r[2]
	if err := d.checkStrings(name, unit); err != nil {
		return SampleType{}, err
	}
	return SampleType{Name: d.text(name), Unit: d.text(unit)}, nil
}

func (d *decoder) sampleType(message []byte) error {
	if len(d.p.types) == maxTypes {
		return fmt.Errorf("the limit is %d types", maxTypes)
	}
	t, err := d.valueType(message)
	d.p.types = append(d.p.types, t)
	return err
}

func (d *decoder) periodType(message []byte) (err error) {
	d.p.periodType, err = d.valueType(message)
	return err
}

func (d *decoder) mapping(message []byte) error {
	r, err := readRecord(message, 6)
	if err != nil {
		return err
	}
	id, file, buildID := r[1], r[5], r[6]
	if err := d.checkStrings(file, buildID); err != nil {
		return err
	}
	m := mapping{start: r[2], limit: r[3], offset: r[4], file: d.stringIDs[file], buildID: d.stringIDs[buildID]}
	return d.mappingIDs.define(id, d.mappings.intern(m))
}

func (d *decoder) function(message []byte) error {
	r, err := readRecord(message, 5)
	if err != nil {
		return err
	}
	id, name, systemName, file := r[1], r[2], r[3], r[4]
	if err := d.checkStrings(name, systemName, file); err != nil {
		return err
	}
	fn := function{name: d.stringIDs[name], systemName: d.stringIDs[systemName], file: d.stringIDs[file], startLine: int64(r[5])}
	return d.functionIDs.define(id, d.functions.intern(fn))
}

func (d *decoder) location(message []byte) error {
	var id uint64
	var loc location
	d.scratch.lines = d.scratch.lines[:0]
	s := scanner{rest: message}
	for s.next() {
		switch s.number {
		case 1:
			id = s.integer()
		case 2:
			// Like pprof, take an unknown mapping as none: the symbols still serve.
			if m, ok := d.mappingIDs.lookup(s.integer()); ok {
				loc.mapping = m
			}
		case 3:
			loc.address = s.integer()
		case 4:
			s.nested(d.line)
		}
	}
	if s.err != nil {
		return s.err
	}
	loc.lines = d.lines.intern(d.scratch.lines)
	index := d.locations.intern(loc)
	if int(index) == len(d.depths) {
		d.depths = append(d.depths, int32(max(1, len(d.scratch.lines))))
	}
	return d.locationIDs.define(id, index)
}

func (d *decoder) line(message []byte) error {
	r, err := readRecord(message, 2)
	if err != nil {
		return err
	}
	fn, ok := d.functionIDs.lookup(r[1])
	if !ok {
		return d.functionIDs.missing(r[1])
	}
	if len(d.scratch.lines) == maxDepth {
		return errTooDeep
	}
	d.scratch.lines = append(d.scratch.lines, line{function: fn, number: int64(r[2])})
	return nil
}

func (d *decoder) sample(message []byte) error {
	tmp := &d.scratch
	tmp.ids, tmp.values, tmp.labels = tmp.ids[:0], tmp.values[:0], tmp.labels[:0]
	s := scanner{rest: message}
	for s.next() {
		switch s.number {
		case 1:
			tmp.ids = s.appendIntegers(tmp.ids, maxDepth)
		case 2:
			tmp.values = s.appendIntegers(tmp.values, maxTypes)
		case 3:
			s.nested(d.label)
		}
	}
	if s.err != nil {
		return s.err
	}
	if len(tmp.values) != len(d.p.types) {
		return fmt.Errorf("it has %d values for %d sample types", len(tmp.values), len(d.p.types))
	}
	stack, err := d.stack(tmp.ids)
	if err != nil {
		return err
	}
	for _, value := range tmp.values {
		d.p.values = append(d.p.values, int64(value))
	}
	d.p.samples = append(d.p.samples, sample{stack: stack, labels: d.labels.intern(tmp.labels)})
	return nil
}

func (d *decoder) stack(ids []uint64) (listID, error) {
	stack, depth := d.scratch.stack[:0], 0
	for _, id := range ids {
		index, ok := d.locationIDs.lookup(id)
		if !ok {
			return 0, d.locationIDs.missing(id)
		}
		stack = append(stack, index)
		depth += int(d.depths[index])
	}
	d.scratch.stack = stack
	if depth > maxDepth {
		return 0, errTooDeep
	}
	return d.stacks.intern(stack), nil
}

func (d *decoder) label(message []byte) error {
	r, err := readRecord(message, 4)
	if err != nil {
		return err
	}
	key, text, unit := r[1], r[2], r[4]
	if err := d.checkStrings(key, text, unit); err != nil {
		return err
	}
	l := label{key: d.stringIDs[key], text: d.stringIDs[text], unit: d.stringIDs[unit], number: int64(r[3])}
	if l != (label{key: l.key}) { // The format cannot tell an empty value from none.
		d.scratch.labels = append(d.scratch.labels, l)
	}
	return nil
}
