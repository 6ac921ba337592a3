package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
)

// rivals returns a table in which column i takes i+1 times as long as the baseline.
func rivals(columns, rows int) Results {
	survey := &bench.Survey{}
	table := grid.Table{Grid: &grid.Grid{Package: "m/p", Name: "BenchmarkX", ColumnKey: "impl", Baseline: "c0", RowKeys: []string{"n"}}, Unit: unit.Time, BestMean: new(2.0)}
	for i := range columns {
		table.Columns, table.Means = append(table.Columns, fmt.Sprint("c", i)), append(table.Means, new(float64(i+1)))
	}
	for range rows {
		row := grid.Row{Best: &grid.Best{Column: "c1", Ratio: 2}}
		for i, column := range table.Columns {
			m := bench.Measurement{Benchmark: benchmark("BenchmarkX/impl=" + column), NsPerOp: float64(100 * (i + 1))}
			survey.Benchmarks = append(survey.Benchmarks, m)
			row.Cells = append(row.Cells, &grid.Cell{Benchmark: m.Benchmark, Value: m.NsPerOp, Rank: i + 1, Ratio: table.Means[i]})
		}
		table.Rows = append(table.Rows, row)
	}
	return Measured(survey, []grid.Table{table})
}

func TestManyRivalsBecomeRows(t *testing.T) {
	wantInOrder(t, written(t, asMarkdown, rivals(3, 2)), "| `c2` | fastest rival |\n", "| `c1` 2.00x |\n", "| geomean | 1.00x | 2.00x | 3.00x | 2.00x |\n")
	wantInOrder(t, written(t, asMarkdown, rivals(7, 2)), "| geomean |\n", "\n| `c6` | 700 ns 7.00x 7th | 700 ns 7.00x 7th | 7.00x |\n| fastest rival | `c1` 2.00x | `c1` 2.00x | 2.00x |\n")
}

func TestFullMarkdownIsNotCut(t *testing.T) {
	if text := written(t, asFullMarkdown, rivals(4, 1000)); len(text) <= doc.CommentLimit || strings.Contains(text, "Cut to fit") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-200:])
	}
}
