package render

import (
	"io"
	"maps"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
)

// Object adds the tables to the survey.
func (m measured) Object() any {
	return struct {
		*bench.Survey
		Tables []grid.Table `json:"tables,omitempty"`
	}{m.Survey, slices.Concat(m.sheets...)}
}

// A record is a benchmark's figure in one unit. CSV has one on each line, where a
// table has a column for each unit.
type record struct {
	bench.Measurement
	unit      string
	value     float64
	low, high *float64
	standing
}

// A standing says how a figure compares with its rivals. It is zero for one with none.
type standing struct {
	baseline string
	ratio    *float64
	rank     int
}

func recordColumns() []doc.Column[record] {
	return []doc.Column[record]{{Fields: []doc.Field[record]{
		doc.TextField("package", func(r record) string { return r.Package }),
		doc.TextField("name", func(r record) string { return r.String() }),
		doc.TextField("unit", func(r record) string { return r.unit }),
		doc.NumberField("value", func(r record) *float64 { return &r.value }),
		doc.NumberField("low", func(r record) *float64 { return r.low }),
		doc.NumberField("high", func(r record) *float64 { return r.high }),
		doc.NumberField("samples", func(r record) *float64 { return new(float64(r.Samples)) }),
		doc.TextField("baseline", func(r record) string { return r.baseline }),
		doc.NumberField("ratio", func(r record) *float64 { return r.ratio }),
		doc.NumberField("rank", func(r record) *float64 {
			if r.rank == 0 {
				return nil
			}
			return new(float64(r.rank))
		}),
	}}}
}

func (m measured) WriteCSV(w io.Writer) error {
	var records []record
	standings := m.standings()
	for _, b := range m.Benchmarks {
		add := func(name string, value float64, low, high *float64) {
			records = append(records, record{b, name, value, low, high, standings[figureID{b.Benchmark, name}]})
		}
		add(unit.Time, b.NsPerOp, &b.Low, &b.High)
		if _, hasOwnRate := b.Metrics[grid.Rate]; !hasOwnRate {
			add(grid.Rate, 1e9/b.NsPerOp, new(1e9/b.High), new(1e9/b.Low))
		}
		add(unit.Bytes, b.BytesPerOp, nil, nil)
		add(unit.Allocs, b.AllocsPerOp, nil, nil)
		for _, name := range slices.Sorted(maps.Keys(b.Metrics)) {
			add(name, b.Metrics[name], nil, nil)
		}
	}
	return doc.CSV(w, records, recordColumns())
}

type figureID struct {
	bench.Benchmark
	unit string
}

func (m measured) standings() map[figureID]standing {
	standings := map[figureID]standing{}
	for _, t := range slices.Concat(m.sheets...) {
		for _, cell := range cellsOf(t) {
			standings[figureID{cell.Benchmark, t.Unit}] = standing{t.Baseline, cell.Ratio, cell.Rank}
		}
	}
	return standings
}
