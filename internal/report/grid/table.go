package grid

import (
	"maps"
	"math"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// Rate is the unit of the table that turns times into operations a second.
const Rate = "ops/s"

// A Table is a grid's figures in one unit.
type Table struct {
	*Grid
	Unit string `json:"unit"`
	Rows []Row  `json:"rows"`
	// Means are the geometric means of each column's ratios. One is nil unless the
	// column has a positive ratio in every row that has the baseline.
	Means []*float64 `json:"geomeans"`
	// BestMean is the geometric mean over the rows that have a Best.
	BestMean *float64 `json:"best_rival_geomean,omitempty"`
	Growth   []Growth `json:"growth,omitempty"`
}

// A Row holds rivals.
type Row struct {
	Keys  []string `json:"keys"`  // a value for each of the grid's RowKeys
	Cells []*Cell  `json:"cells"` // by column; nil where there is no such figure
	// Best is set in a table of times whose baseline the user named.
	Best *Best `json:"best_rival,omitempty"`
}

// A Cell is one benchmark's figure.
type Cell struct {
	bench.Benchmark
	Value float64 `json:"value"`
	// Rank is one more than the number of rivals that are shown to be better. It is
	// 0 without rivals, in an unranked column, and in a benchmark's own units.
	Rank int `json:"rank,omitempty"`
	// Ratio is to the row's baseline, and nil where that is missing or 0.
	Ratio   *float64      `json:"ratio"`
	Low     *float64      `json:"low,omitempty"`
	High    *float64      `json:"high,omitempty"`
	Verdict bench.Verdict `json:"verdict,omitempty"` // against the baseline
}

// A judge compares two rivals in one of the three standard units.
type judge func(head, base bench.Measurement, name string) bench.Comparison

// Tables returns each grid's tables: time, rate, bytes, allocations, and then the
// benchmarks' own units. The survey must have sampled the grids' [Rivals] in turn.
func Tables(grids []*Grid, survey *bench.Survey) []Table {
	return tables(grids, survey.Benchmarks, func(head, base bench.Measurement, name string) bench.Comparison {
		return head.Against(base, name, survey.Gate)
	})
}

func tables(grids []*Grid, measurements []bench.Measurement, against judge) []Table {
	f := filler{map[bench.Benchmark]bench.Measurement{}, against}
	for _, m := range measurements {
		f.measured[m.Benchmark] = m
	}
	var all []Table
	for _, g := range grids {
		times := f.table(g, unit.Time)
		if len(times.Rows) == 0 {
			continue
		}
		if g.chosen {
			times.findBest()
		}
		all = append(all, times, times.rates(), f.table(g, unit.Bytes), f.table(g, unit.Allocs))
		for _, name := range f.ownUnits(g) {
			all = append(all, f.table(g, name))
		}
	}
	return all
}

type filler struct {
	measured map[bench.Benchmark]bench.Measurement
	against  judge
}

func (f filler) ownUnits(g *Grid) []string {
	units := map[string]float64{}
	for _, row := range g.rows {
		for _, b := range row.benchmarks {
			maps.Copy(units, f.measured[b].Metrics)
		}
	}
	delete(units, Rate) // a grid has one table a unit
	return slices.Sorted(maps.Keys(units))
}

func (f filler) table(g *Grid, name string) Table {
	t := Table{Grid: g, Unit: name}
	for _, slots := range g.rows {
		row := Row{Keys: slots.values, Cells: make([]*Cell, len(g.Columns))}
		for i, b := range slots.benchmarks {
			if value, ok := f.value(b, name); ok {
				row.Cells[i] = &Cell{Benchmark: b, Value: value}
			}
		}
		present := slices.DeleteFunc(slices.Clone(row.Cells), func(c *Cell) bool { return c == nil })
		if len(present) == 0 {
			continue
		}
		if g.SideBySide() {
			f.relate(present, row.Cells[slices.Index(g.Columns, g.Baseline)], name)
		}
		if rivals := g.ranked(row); len(rivals) > 1 && unit.IsStandard(name) {
			f.rank(rivals, name)
		}
		t.Rows = append(t.Rows, row)
	}
	t.Means = t.means()
	if unit.IsStandard(name) {
		t.Growth = t.growth()
	}
	return t
}

func (f filler) value(b bench.Benchmark, name string) (float64, bool) {
	m, measured := f.measured[b]
	switch name {
	case unit.Time:
		return m.NsPerOp, measured
	case unit.Bytes:
		return m.BytesPerOp, measured
	case unit.Allocs:
		return m.AllocsPerOp, measured
	}
	value, ok := m.Metrics[name]
	return value, ok
}

func (f filler) relate(cells []*Cell, baseline *Cell, name string) {
	if baseline == nil {
		return
	}
	for _, cell := range cells {
		if cell != baseline && unit.IsStandard(name) {
			c := f.against(f.measured[cell.Benchmark], f.measured[baseline.Benchmark], name)
			cell.Ratio, cell.Low, cell.High, cell.Verdict = finite(c.Ratio), finite(c.Low), finite(c.High), c.Verdict
		} else if baseline.Value > 0 {
			cell.Ratio = finite(new(cell.Value / baseline.Value))
		}
	}
}

// rank judges each pair once, so that two rivals can't each outrank the other.
func (f filler) rank(cells []*Cell, name string) {
	for i, cell := range cells {
		cell.Rank = 1
		for _, earlier := range cells[:i] {
			switch f.against(f.measured[cell.Benchmark], f.measured[earlier.Benchmark], name).Verdict {
			case bench.Worse:
				cell.Rank++
			case bench.Better:
				earlier.Rank++
			}
		}
	}
}

// rates inverts a table of times, whose ranks and verdicts still hold.
func (t Table) rates() Table {
	rates := Table{Grid: t.Grid, Unit: Rate}
	for _, row := range t.Rows {
		cells := make([]*Cell, len(row.Cells))
		for i, c := range row.Cells {
			if c != nil && c.Value > 0 {
				cells[i] = &Cell{
					Benchmark: c.Benchmark, Value: 1e9 / c.Value, Rank: c.Rank, Verdict: c.Verdict,
					Ratio: inverse(c.Ratio), Low: inverse(c.High), High: inverse(c.Low),
				}
			}
		}
		rates.Rows = append(rates.Rows, Row{Keys: row.Keys, Cells: cells})
	}
	rates.Means = rates.means()
	return rates
}

func (t Table) means() []*float64 {
	means, baseline := make([]*float64, len(t.Columns)), slices.Index(t.Columns, t.Baseline)
	for column := range means {
		var sum, rows float64
		for _, row := range t.Rows {
			switch cell := row.Cells[column]; {
			case row.Cells[baseline] == nil:
				continue
			case cell == nil || cell.Ratio == nil:
				sum = math.NaN()
			default:
				sum += math.Log(*cell.Ratio)
			}
			rows++
		}
		if finite(new(sum/rows)) != nil {
			means[column] = new(math.Exp(sum / rows))
		}
	}
	return means
}

func inverse(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return finite(new(1 / *x))
}

// finite drops what JSON can't hold.
func finite(x *float64) *float64 {
	if x == nil || math.IsNaN(*x) || math.IsInf(*x, 0) {
		return nil
	}
	return x
}
