package render

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/grid"
)

// CSV writes a header, and a record for each benchmark and unit.
func CSV(w io.Writer, r Results) error { return csv.NewWriter(w).WriteAll(r.records()) }

func (c compared) records() [][]string {
	records := [][]string{{"package", "name", "unit", "base", "head", "ratio", "low", "high", "verdict"}}
	if len(c) > 1 {
		records[0] = append(records[0], "head_file")
	}
	for _, d := range c {
		for _, e := range d.Comparisons {
			record := []string{
				textField(e.Package), textField(e.String()), textField(e.Unit), number(&e.Base), number(&e.Head),
				number(e.Ratio), number(e.Low), number(e.High), string(e.Verdict), textField(d.Head),
			}
			records = append(records, record[:len(records[0])])
		}
	}
	return records
}

func (m measured) records() [][]string {
	records := [][]string{{"package", "name", "unit", "value", "low", "high", "samples", "baseline", "ratio", "rank"}}
	standings := m.standings()
	for _, b := range m.Benchmarks {
		add := func(name string, value float64, low, high *float64) {
			record := []string{textField(b.Package), textField(b.String()), textField(name), number(&value), number(low), number(high), strconv.Itoa(b.Samples)}
			standing := standings[figureID{b.Benchmark, name}]
			records = append(records, append(record, standing[:]...))
		}
		add(unit.Time, b.NsPerOp, &b.Low, &b.High)
		if _, own := b.Metrics[grid.Rate]; !own {
			add(grid.Rate, 1e9/b.NsPerOp, new(1e9/b.High), new(1e9/b.Low))
		}
		add(unit.Bytes, b.BytesPerOp, nil, nil)
		add(unit.Allocs, b.AllocsPerOp, nil, nil)
		for _, name := range slices.Sorted(maps.Keys(b.Metrics)) {
			add(name, b.Metrics[name], nil, nil)
		}
	}
	return records
}

type figureID struct {
	bench.Benchmark
	unit string
}

// standings returns the baseline, ratio and rank of each figure that has rivals.
func (m measured) standings() map[figureID][3]string {
	standings := map[figureID][3]string{}
	for _, t := range slices.Concat(m.sheets...) {
		for _, cell := range cellsOf(t) {
			rank := ""
			if cell.Rank > 0 {
				rank = strconv.Itoa(cell.Rank)
			}
			standings[figureID{cell.Benchmark, t.Unit}] = [3]string{textField(t.Baseline), number(cell.Ratio), rank}
		}
	}
	return standings
}

// textField keeps a spreadsheet from taking text for a formula.
func textField(text string) string {
	text = Plain(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + text
	}
	return text
}

func number(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'g', 10, 64)
}
