package grid

import (
	"math"
	"slices"
)

// A Best is the fastest ranked column of a row, other than the baseline.
type Best struct {
	Column string  `json:"column"`
	Ratio  float64 `json:"ratio"` // of its time to the baseline's
}

// findBest fills in a table of times.
func (t *Table) findBest() {
	var sum, rows float64
	for i, row := range t.Rows {
		if best := t.bestOf(row); best != nil {
			t.Rows[i].Best = best
			sum, rows = sum+math.Log(best.Ratio), rows+1
		}
	}
	t.BestMean = finite(new(math.Exp(sum / rows)))
}

func (t *Table) bestOf(row Row) (best *Best) {
	for i, cell := range row.Cells {
		if cell == nil || cell.Ratio == nil || !t.isRival(t.Columns[i]) {
			continue
		}
		if best == nil || *cell.Ratio < best.Ratio {
			best = &Best{t.Columns[i], *cell.Ratio}
		}
	}
	return best
}

func (g *Grid) isRival(column string) bool {
	return column != g.Baseline && !slices.Contains(g.Unranked, column)
}

// ranked returns the cells of a row that get a rank.
func (g *Grid) ranked(row Row) (cells []*Cell) {
	for i, cell := range row.Cells {
		if cell != nil && !slices.Contains(g.Unranked, g.Columns[i]) {
			cells = append(cells, cell)
		}
	}
	return cells
}
