package prof

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"
)

// WritePprof writes what passes the filters as a gzipped pprof file, with all
// sample types and labels, and the start lines that default.pgo needs. A base
// is negated and labelled, as pprof's -diff_base does it.
//
// It needs memory for the symbols only, where google/pprof would hold every frame
// of every sample.
func (v *View) WritePprof(w io.Writer) error {
	head, zipped := v.sides[0], gzip.NewWriter(w)
	e := &encoder{out: bufio.NewWriterSize(zipped, 64<<10), strings: newSet[stringID, string]()}
	e.header(&head.header, v.summary.Sample)
	err := e.side(head, head.types, head.multiplier(), nil)
	if len(v.sides) > 1 && err == nil {
		base, mark := v.sides[1], message(nil).integer(1, e.string(baseLabel)).integer(2, e.string("true"))
		err = e.side(base, head.types, -head.multiplier()*base.amount(1)/head.amount(1), message(nil).nested(3, mark))
	}
	if err != nil {
		return err
	}
	for _, text := range e.strings.items {
		e.write(fieldString, message(text))
	}
	return errors.Join(e.out.Flush(), zipped.Close())
}

// A message is encoded fields of profile.proto, whose numbers are the bare ones here.
type message []byte

func (m message) integer(field protowire.Number, value uint64) message {
	if value == 0 {
		return m
	}
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) nested(field protowire.Number, content message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), content)
}

// An encoder writes each entry of a table as it is first needed.
type encoder struct {
	out     *bufio.Writer
	err     error // the first of writing
	strings set[stringID, string]

	mappings, functions, locations uint64 // the last ids given
}

func (e *encoder) string(text string) uint64 { return uint64(e.strings.intern(text)) }

func (e *encoder) write(field protowire.Number, content message) {
	_, e.err = e.out.Write(message(e.out.AvailableBuffer()).nested(field, content))
}

func (e *encoder) header(h *header, defaultType string) {
	valueType := func(t SampleType) message {
		return message(nil).integer(1, e.string(t.Name)).integer(2, e.string(t.Unit))
	}
	for _, t := range h.types {
		e.write(fieldSampleType, valueType(t))
	}
	e.write(fieldPeriodType, valueType(h.periodType))
	_, e.err = e.out.Write(message(nil).integer(fieldTime, uint64(h.startNanos)).integer(fieldDuration, uint64(h.duration)).
		integer(fieldPeriod, uint64(h.period)).integer(fieldDefaultType, e.string(defaultType)))
}

// side writes the samples with their values times factor, and with more fields.
func (e *encoder) side(s *side, types []SampleType, factor float64, more message) error {
	symbols := &symbolEncoder{
		encoder: e, s: s, firstMapping: e.mappings,
		unnamed: make([]bool, len(s.mappings)), functionIDs: make([]uint64, len(s.functions)), locationIDs: make([]uint64, len(s.lines)),
	}
	columns := columnsOf(types, s.types)
	var out, packed message
	for i, sample := range s.samples {
		if isZero(s.valuesOf(i)) || !s.keeps(sample) {
			continue
		}
		packed = symbols.appendStack(packed[:0], sample.stack)
		out, packed = out[:0].nested(1, packed), packed[:0]
		for _, column := range columns {
			var value int64
			if column >= 0 {
				value = scaled(s.valuesOf(i)[column], factor)
			}
			packed = protowire.AppendVarint(packed, uint64(value))
		}
		out = out.nested(2, packed)
		for _, l := range s.labels.at(sample.labels) {
			packed = packed[:0].integer(1, symbols.text(l.key)).integer(2, symbols.text(l.text)).integer(3, uint64(l.number)).integer(4, symbols.text(l.unit))
			out = out.nested(3, packed)
		}
		if e.write(fieldSample, append(out, more...)); e.err != nil {
			return e.err
		}
	}
	symbols.writeMappings()
	return e.err
}

// columnsOf returns where each wanted type is, or -1. A profile may repeat one.
func columnsOf(wanted, types []SampleType) []int {
	columns := make([]int, len(wanted))
	for i, t := range wanted {
		if columns[i] = i; i >= len(types) || types[i] != t {
			columns[i] = slices.Index(types, t)
		}
	}
	return columns
}

// A symbolEncoder gives ids to what one side's samples use.
type symbolEncoder struct {
	*encoder
	s            *side
	firstMapping uint64 // the id before this side's first
	unnamed      []bool // for each mapping, whether some code in it has no function
	functionIDs  []uint64
	locationIDs  []uint64 // by the outermost line that is visible
	lines        []lineID
}

func (e *symbolEncoder) text(id stringID) uint64 { return e.string(e.s.strings[id]) }

func (e *symbolEncoder) appendStack(packed message, id stackID) message {
	for ; id != 0; id = e.s.stacks[id].caller {
		if loc := e.location(id); loc != 0 {
			packed = protowire.AppendVarint(packed, loc)
		}
	}
	return packed
}

// location returns the id of what is visible of a stack's last call, or 0.
func (e *symbolEncoder) location(id stackID) uint64 {
	loc := &e.s.locations[e.s.stacks[id].leaf]
	if known := e.locationIDs[loc.end-1]; known != 0 && e.s.lineMarks == nil {
		return known // with no filter, all of it is
	}
	if e.lines = e.s.appendVisible(e.lines[:0], id); len(e.lines) == 0 {
		return 0
	}
	if e.locationIDs[e.lines[0]] == 0 {
		e.locations++
		e.locationIDs[e.lines[0]] = e.locations
		e.writeLocation(loc)
	}
	return e.locationIDs[e.lines[0]]
}

func (e *symbolEncoder) writeLocation(loc *location) {
	out := message(nil).integer(1, e.locations).integer(3, loc.address)
	if loc.mapping != 0 {
		out = out.integer(2, e.firstMapping+uint64(loc.mapping))
	}
	for _, id := range slices.Backward(e.lines) {
		if l := e.s.lines[id]; l.function != 0 {
			out = out.nested(4, message(nil).integer(1, e.function(l.function)).integer(2, uint64(l.number)))
		} else {
			e.unnamed[loc.mapping] = true
		}
	}
	e.write(fieldLocation, out)
}

func (e *symbolEncoder) function(id functionID) uint64 {
	if e.functionIDs[id] == 0 {
		e.functions++
		e.functionIDs[id] = e.functions
		fn := e.s.functions[id]
		e.write(fieldFunction, message(nil).integer(1, e.functions).
			integer(2, e.text(fn.name)).integer(3, e.text(fn.systemName)).integer(4, e.text(fn.file)).integer(5, uint64(fn.startLine)))
	}
	return e.functionIDs[id]
}

// writeMappings says which have functions, so that pprof seeks symbols for the others.
func (e *symbolEncoder) writeMappings() {
	for i, m := range e.s.Mappings() {
		e.mappings++
		e.write(fieldMapping, message(nil).integer(1, e.mappings).integer(2, m.Start).integer(3, m.Limit).integer(4, m.Offset).
			integer(5, e.string(m.File)).integer(6, e.string(m.BuildID)).integer(7, protowire.EncodeBool(!e.unnamed[i+1])))
	}
}
