package prof

import (
	"errors"
	"fmt"
	"time"
)

// A decoder adds the messages of profile.proto to a builder, one file after
// another. Bare numbers in its methods are field numbers of the message at hand.
// After an error the builder is of no use.
type decoder struct {
	b          *builder
	processors int // for one file's samples
	frameLimit int
	frames     int // in the builder's stacks, inlined ones included

	// Of the file at hand.
	header      header
	columns     []destination
	stringIDs   []stringID
	mappingIDs  idMap[mappingID]
	functionIDs idMap[functionID]
	locationIDs idMap[locationID]
	shortcuts   []shortcut
	mostLines   int    // of any location
	leaf        string // the innermost function of some sample

	// Reused from one message to the next.
	packedIDs, packedValues []byte
	ids, values             []uint64
	lines                   []line
	labels                  []label
}

// decode adds an uncompressed protocol buffer.
func (d *decoder) decode(o *outline) (err error) {
	d.header = header{scale: 1, divisor: 1, period: int64(o[fieldPeriod].integer), startNanos: int64(o[fieldTime].integer), duration: time.Duration(o[fieldDuration].integer)}
	d.stringIDs, d.mostLines, d.leaf = d.stringIDs[:0], 0, ""
	d.mappingIDs.reset("mapping", o[fieldMapping].count)
	d.functionIDs.reset("function", o[fieldFunction].count)
	d.locationIDs.reset("location", o[fieldLocation].count)
	d.b.expectSymbols(o[fieldString].count, o[fieldFunction].count, o[fieldLocation].count)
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
	} {
		if err := o[table.field].each(table.what, table.decode); err != nil {
			return err
		}
	}
	defaultType := o[fieldDefaultType].integer
	if err := d.checkStrings(defaultType); err != nil {
		return fmt.Errorf("invalid profile: default sample type: %w", err)
	}
	d.header.defaultType = d.text(defaultType)
	if d.columns, err = d.b.admit(d.header); err != nil {
		return err
	}
	if err := d.samples(&o[fieldSample]); err != nil {
		return err
	}
	return d.b.admitKind(kindOf(d.header.types, d.leaf))
}

func (d *decoder) string(text []byte) error {
	if len(d.stringIDs) == 0 && len(text) > 0 {
		return errors.New("the first string must be empty")
	}
	d.stringIDs = append(d.stringIDs, d.b.string(text))
	return nil
}

func (d *decoder) checkStrings(highest uint64) error {
	if highest >= uint64(len(d.stringIDs)) {
		return fmt.Errorf("there is no string with index %d; the file may be truncated", highest)
	}
	return nil
}

// text returns the string at an index that checkStrings has passed.
func (d *decoder) text(index uint64) string {
	return d.b.strings[d.stringIDs[index]]
}

func (d *decoder) valueType(message []byte) (SampleType, error) {
	var r record
	if err := r.read(message, 2); err != nil {
		return SampleType{}, err
	}
	name, unit := r[1], r[2]
	if err := d.checkStrings(max(name, unit)); err != nil {
		return SampleType{}, err
	}
	return SampleType{Name: d.text(name), Unit: d.text(unit)}, nil
}

func (d *decoder) sampleType(message []byte) error {
	if len(d.header.types) == maxTypes {
		return fmt.Errorf("the limit is %d types", maxTypes)
	}
	t, err := d.valueType(message)
	d.header.types = append(d.header.types, t)
	return err
}

func (d *decoder) periodType(message []byte) (err error) {
	d.header.periodType, err = d.valueType(message)
	return err
}

func (d *decoder) mapping(message []byte) error {
	var r record
	if err := r.read(message, 6); err != nil {
		return err
	}
	id, file, buildID := r[1], r[5], r[6]
	if err := d.checkStrings(max(file, buildID)); err != nil {
		return err
	}
	m := mapping{start: r[2], limit: r[3], offset: r[4], file: d.stringIDs[file], buildID: d.stringIDs[buildID]}
	return d.mappingIDs.define(id, d.b.mappingSet.intern(m))
}

func (d *decoder) function(message []byte) error {
	var r record
	if err := r.read(message, 5); err != nil {
		return err
	}
	id, name, systemName, file := r[1], r[2], r[3], r[4]
	if err := d.checkStrings(max(name, systemName, file)); err != nil {
		return err
	}
	fn := function{name: d.stringIDs[name], systemName: d.stringIDs[systemName], file: d.stringIDs[file], startLine: int32(r[5])}
	return d.functionIDs.define(id, d.b.function(fn))
}

func (d *decoder) location(message []byte) error {
	var id, address uint64
	var m mappingID
	d.lines = d.lines[:0]
	s := scanner{data: message}
	for s.next() {
		switch s.number {
		case 1:
			id = s.integer()
		case 2:
			// Like pprof, take an unknown mapping as none: the symbols still serve.
			if known, ok := d.mappingIDs.lookup(s.integer()); ok {
				m = known
			}
		case 3:
			address = s.integer()
		case 4:
			if s.isMessage() {
				s.err = d.line(s.payload())
			}
		}
	}
	if s.err != nil {
		return s.err
	}
	if len(d.lines) == 0 {
		d.lines = append(d.lines, line{})
	}
	d.mostLines = max(d.mostLines, len(d.lines))
	return d.locationIDs.define(id, d.b.location(address, m, d.lines))
}

func (d *decoder) line(message []byte) error {
	var r record
	if err := r.read(message, 2); err != nil {
		return err
	}
	fn, ok := d.functionIDs.lookup(r[1])
	if !ok {
		return d.functionIDs.missing(r[1])
	}
	if len(d.lines) == maxDepth {
		return errTooDeep
	}
	d.lines = append(d.lines, line{function: fn, number: int32(r[2])})
	return nil
}

func (d *decoder) sample(message []byte) error {
	d.packedIDs, d.packedValues, d.labels = d.packedIDs[:0], d.packedValues[:0], d.labels[:0]
	s := scanner{data: message}
	for s.next() {
		switch s.number {
		case 1:
			d.packedIDs = s.appendPacked(d.packedIDs)
		case 2:
			d.packedValues = s.appendPacked(d.packedValues)
		case 3:
			if s.isMessage() {
				s.err = d.label(s.payload())
			}
		}
	}
	if s.err == nil {
		d.values, s.err = appendVarints(d.values[:0], d.packedValues, maxTypes)
	}
	if s.err != nil {
		return s.err
	}
	if len(d.values) != len(d.columns) {
		return fmt.Errorf("it has %d values for %d sample types", len(d.values), len(d.columns))
	}
	stack, err := d.stack(d.packedIDs)
	if err != nil {
		return err
	}
	if d.leaf == "" && stack != 0 {
		d.leaf = d.b.strings[d.b.functions[d.b.linesOf(d.b.tree.stacks[stack].leaf)[0].function].name]
	}
	sums := d.b.valuesOf(sample{stack, d.b.labelList(d.labels)})
	for i, column := range d.columns {
		column.add(sums, int64(d.values[i]))
	}
	return nil
}

func (d *decoder) label(message []byte) error {
	var r record
	if err := r.read(message, 4); err != nil {
		return err
	}
	key, text, unit := r[1], r[2], r[4]
	if err := d.checkStrings(max(key, text, unit)); err != nil {
		return err
	}
	l := label{key: d.stringIDs[key], text: d.stringIDs[text], unit: d.stringIDs[unit], number: int64(r[3])}
	if l != (label{key: l.key}) { // The format cannot tell an empty value from none.
		d.labels = append(d.labels, l)
	}
	return nil
}
