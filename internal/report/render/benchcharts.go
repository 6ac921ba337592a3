package render

import (
	"math"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/chart"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
)

func (m measured) charts() (charts []namedChart) {
	for _, group := range m.byPackage() {
		if alone := m.outsideTables(group); len(alone) > 0 {
			charts = append(charts, namedChart{m.packages[group[0].Package] + " time", timeBars(alone)})
		}
	}
	for _, t := range slices.Concat(m.sheets...) {
		for _, c := range slices.Concat(lineCharts(t), barCharts(t)) {
			charts = append(charts, namedChart{m.packages[t.Package] + " " + c.name, c.Chart})
		}
	}
	return charts
}

// chartBlocks returns the charts that show a table best. Rates only mirror times.
func chartBlocks(t grid.Table) (blocks []doc.Block) {
	if t.Unit == grid.Rate {
		return nil
	}
	charts := lineCharts(t)
	if len(charts) == 0 {
		charts = barCharts(t)
	}
	for _, c := range charts {
		blocks = append(blocks, doc.Chart{Chart: c.Chart})
	}
	return blocks
}

func chartTitle(t grid.Table, where string) (title, fileName string) {
	name := strings.TrimSuffix(t.Name+"/"+where, "/")
	return name + ": " + metricTitle(t.Unit), strings.TrimPrefix(name, "Benchmark") + " " + metricName(t.Unit)
}

func direction(name string) string {
	switch name {
	case unit.Time, unit.Bytes, unit.Allocs, unit.CPU, unit.Peak:
		return "Lower is better."
	case grid.Rate:
		return "Higher is better."
	}
	return ""
}

func barCharts(t grid.Table) []namedChart {
	if !t.SideBySide() {
		return nil
	}
	title, fileName := chartTitle(t, "")
	bars := chart.Bars{Title: title, Subtitle: direction(t.Unit) + " Ratios are to " + t.Baseline + "."}
	for _, row := range t.Rows {
		group := chart.Group{Label: t.Label(row)}
		for i, cell := range row.Cells {
			bar := chart.Bar{Label: t.Columns[i], Series: i, Text: "–"}
			if cell != nil {
				bar.Value, bar.Text = cell.Value, valueText(cell.Value, t.Unit)
			}
			if cell != nil && cell.Ratio != nil && t.Columns[i] != t.Baseline {
				bar.Text += " (" + ratioText(cell.Ratio) + ")"
			}
			group.Bars = append(group.Bars, bar)
		}
		bars.Groups = append(bars.Groups, group)
	}
	return []namedChart{{fileName, bars}}
}

func lineCharts(t grid.Table) (charts []namedChart) {
	for _, sweep := range t.Sweeps() {
		title, fileName := chartTitle(t, sweep.Where)
		lines := chart.Lines{
			Title: title, Subtitle: direction(t.Unit), Axis: sweep.Key, Sizes: sweep.Sizes, Labels: sweep.Labels,
			Format: func(value float64) string { return tickText(value, t.Unit) }, Binary: t.Unit == unit.Bytes,
		}
		for i, column := range t.Columns {
			series := chart.Series{Label: column}
			for _, row := range sweep.Rows {
				value := math.NaN()
				if cell := row.Cells[i]; cell != nil {
					value = cell.Value
				}
				series.Values = append(series.Values, value)
			}
			lines.Series = append(lines.Series, series)
		}
		charts = append(charts, namedChart{fileName + " by " + sweep.Key, lines})
	}
	return charts
}

// tickText drops the zeros that mark the precision of a measurement.
func tickText(value float64, name string) string {
	return strings.NewReplacer(".00 ", " ", ".0 ", " ").Replace(valueText(value, name))
}

// timeBars groups one package's benchmarks by function.
func timeBars(all []bench.Measurement) chart.Bars {
	bars := chart.Bars{Title: all[0].Package + ": time", Subtitle: direction(unit.Time)}
	for _, family := range runs(all, parentName) {
		group := chart.Group{Label: parentName(family[0])}
		for _, m := range family {
			label := strings.TrimPrefix(m.String(), group.Label+"/")
			text := unit.Duration(m.NsPerOp) + " " + spread(m)
			group.Bars = append(group.Bars, chart.Bar{Label: label, Value: m.NsPerOp, Text: text})
		}
		bars.Groups = append(bars.Groups, group)
	}
	return bars
}

// parentName returns a sub-benchmark's function, and otherwise "".
func parentName(m bench.Measurement) string {
	if m.Kind() == bench.CommandKind {
		return ""
	}
	return m.Name[:max(strings.IndexByte(m.Name, '/'), 0)]
}
