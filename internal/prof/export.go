package prof

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"
)

// WritePprof writes what passes the filters as a gzipped pprof file, with all
// sample types and labels, and the start lines that default.pgo needs. A base
// is negated and labelled, as pprof's -diff_base does it.
func (v *View) WritePprof(w io.Writer) error {
	head := v.sides[0]
	out := &profile.Profile{
		DefaultSampleType: v.summary.Sample, PeriodType: valueType(head.periodType), Period: head.period,
		TimeNanos: head.startNanos, DurationNanos: int64(head.duration),
	}
	for _, t := range head.types {
		out.SampleType = append(out.SampleType, valueType(t))
	}
	newExporter(out, head).addSamples(head.types, head.multiplier())
	if len(v.sides) > 1 {
		base, first := v.sides[1], len(out.Sample)
		newExporter(out, base).addSamples(head.types, -head.multiplier()*base.amount(1)/head.amount(1))
		for _, s := range out.Sample[first:] {
			s.Label = appendLabel(s.Label, "pprof::base", "true")
		}
	}
	return out.Write(w)
}

func valueType(t SampleType) *profile.ValueType {
	return &profile.ValueType{Type: t.Name, Unit: t.Unit}
}

// An exporter adds to out what one side's samples use.
type exporter struct {
	out       *profile.Profile
	s         *side
	mappings  []*profile.Mapping
	functions []*profile.Function
	locations []*profile.Location // by the outermost line that is visible
	lines     []lineID
}

func newExporter(out *profile.Profile, s *side) *exporter {
	e := &exporter{out: out, s: s, mappings: []*profile.Mapping{nil}, functions: make([]*profile.Function, len(s.functions)), locations: make([]*profile.Location, len(s.lines))}
	for _, m := range s.Mappings() {
		mapping := &profile.Mapping{ID: uint64(len(out.Mapping) + 1), Start: m.Start, Limit: m.Limit, Offset: m.Offset, File: m.File, BuildID: m.BuildID, HasFunctions: true}
		out.Mapping, e.mappings = append(out.Mapping, mapping), append(e.mappings, mapping)
	}
	return e
}

func (e *exporter) addSamples(types []SampleType, factor float64) {
	columns := make([]int, len(types))
	for i, t := range types {
		if columns[i] = i; i >= len(e.s.types) || e.s.types[i] != t {
			columns[i] = slices.Index(e.s.types, t)
		}
	}
	for i, sample := range e.s.samples {
		if isZero(e.s.valuesOf(i)) || !e.s.keeps(sample) {
			continue
		}
		out := &profile.Sample{Value: make([]int64, len(types))}
		for j, column := range columns {
			if column >= 0 {
				out.Value[j] = scaled(e.s.valuesOf(i)[column], factor)
			}
		}
		for id := sample.stack; id != 0; id = e.s.stacks[id].caller {
			if loc := e.location(id); loc != nil {
				out.Location = append(out.Location, loc)
			}
		}
		e.addLabels(out, sample.labels)
		e.out.Sample = append(e.out.Sample, out)
	}
}

func (e *exporter) addLabels(out *profile.Sample, id listID) {
	for _, l := range e.s.labels.at(id) {
		key := e.s.strings[l.key]
		if l.text != 0 {
			out.Label = appendLabel(out.Label, key, e.s.strings[l.text])
		} else {
			out.NumLabel, out.NumUnit = appendLabel(out.NumLabel, key, l.number), appendLabel(out.NumUnit, key, e.s.strings[l.unit])
		}
	}
}

func appendLabel[T any](labels map[string][]T, key string, value T) map[string][]T {
	if labels == nil {
		labels = map[string][]T{}
	}
	labels[key] = append(labels[key], value)
	return labels
}

// location returns what is visible of a stack's last call, or nil.
func (e *exporter) location(id stackID) *profile.Location {
	if e.lines = e.s.appendVisible(e.lines[:0], id); len(e.lines) == 0 {
		return nil
	}
	if known := e.locations[e.lines[0]]; known != nil {
		return known
	}
	loc := e.s.locations[e.s.stacks[id].leaf]
	out := &profile.Location{ID: uint64(len(e.out.Location) + 1), Address: loc.address, Mapping: e.mappings[loc.mapping]}
	for _, id := range slices.Backward(e.lines) {
		if l := e.s.lines[id]; l.function != 0 {
			out.Line = append(out.Line, profile.Line{Function: e.function(l.function), Line: int64(l.number)})
		} else if out.Mapping != nil {
			out.Mapping.HasFunctions = false // so that pprof looks for symbols
		}
	}
	e.out.Location, e.locations[e.lines[0]] = append(e.out.Location, out), out
	return out
}

func (e *exporter) function(id functionID) *profile.Function {
	if e.functions[id] == nil {
		fn, text := e.s.functions[id], e.s.strings
		e.functions[id] = &profile.Function{
			ID: uint64(len(e.out.Function) + 1), Name: text[fn.name], SystemName: text[fn.systemName], Filename: text[fn.file], StartLine: int64(fn.startLine),
		}
		e.out.Function = append(e.out.Function, e.functions[id])
	}
	return e.functions[id]
}

// WriteFolded writes a line for each stack: its functions from the root, joined
// by semicolons, and its cost. With a base there are two costs, before and after.
func (v *View) WriteFolded(w io.Writer) error {
	t, head := v.Tree(), v.sides[0]
	names := make([]string, len(t.Functions))
	for i, fn := range t.Functions {
		names[i] = strings.ReplaceAll(printable(fn.Name), ";", ",") // as in the shape of a struct
	}
	out := bufio.NewWriter(w)
	var path []byte
	ends := []int{0} // of path, for each depth
	for i := 1; i < len(t.Function); i++ {
		path = append(append(path[:ends[t.Depth[i]-1]], ';'), names[t.Function[i]]...)
		ends = append(ends[:t.Depth[i]], len(path))
		if t.Self[i] == 0 && (t.BaseSelf == nil || t.BaseSelf[i] == 0) {
			continue
		}
		if t.BaseSelf != nil {
			path = strconv.AppendInt(append(path, ' '), scaled(t.BaseSelf[i], head.multiplier()*t.BaseScale/t.Scale), 10)
		}
		path = strconv.AppendInt(append(path, ' '), scaled(t.Self[i], head.multiplier()), 10)
		_, _ = out.Write(append(path[1:], '\n')) // Flush reports any error.
	}
	return out.Flush()
}
