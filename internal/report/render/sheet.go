package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/report/grid"
)

// A sheet is the tables of one grid, time first.
type sheet []grid.Table

func (s sheet) blocks() []block {
	if !s[0].SideBySide() {
		return s.growthAlone()
	}
	var blocks []block
	shown := slices.DeleteFunc(slices.Clone(s), allZero)
	if len(s[0].RowKeys) == 0 {
		blocks = []block{{Subheading: codeTone.of(s[0].Name).and(plainTone, "by "+keyName(s[0].ColumnKey))}, {Table: shown.asOneTable()}}
		blocks = append(blocks, chartBlocks(s[0])...)
	} else {
		for _, t := range shown {
			heading := codeTone.of(t.Name).and(plainTone, metricTitle(t.Unit)+", by "+keyName(t.ColumnKey))
			blocks = slices.Concat(blocks, []block{{Subheading: heading}, {Table: gridTable(t)}}, chartBlocks(t))
		}
	}
	var zeros []string
	for _, t := range s {
		if allZero(t) {
			zeros = append(zeros, t.Unit)
		}
	}
	if len(zeros) > 0 {
		blocks = append(blocks, block{Paragraph: codeTone.of(s[0].Name).and(faintTone, "has 0 "+strings.Join(zeros, " and 0 ")+" throughout.")})
	}
	return blocks
}

// growthAlone adds to the plain table, which has the figures already.
func (s sheet) growthAlone() []block {
	growth := newTable("ll", "", "")
	for _, t := range s {
		for _, g := range t.Growth {
			growth.add(faintTone.of(metricName(t.Unit)+" with "+sweepName(g.Key, g.Where)), fitText(g.Key, g.Fits[0]))
		}
	}
	if len(growth.Rows) == 0 {
		return nil
	}
	return append([]block{{Subheading: codeTone.of(s[0].Name).and(plainTone, "growth")}, {Table: growth}}, chartBlocks(s[0])...)
}

// asOneTable gives each unit a row, for a grid that has only one row itself.
func (s sheet) asOneTable() *table {
	out := columnsOf(s[0].Grid)
	for _, t := range s {
		out.add(append([]phrase{faintTone.of(metricName(t.Unit))}, cellTexts(t, t.Rows[0])...)...)
	}
	addBest(out, s[0])
	return narrowed(out, s[0].Grid)
}

// narrowed gives each rival a row, where they are many and outnumber the rows.
func narrowed(t *table, g *grid.Grid) *table {
	const mostAcross = 6
	if len(g.Columns) > max(mostAcross, len(t.Rows)) {
		return t.turned()
	}
	return t
}

// addBest adds a column to a table that starts with the rows of times.
func addBest(out *table, times grid.Table) {
	if times.BestMean == nil || len(times.Columns)-len(times.Unranked) < 3 {
		return
	}
	out.Align, out.Header = out.Align+"r", append(out.Header, plainTone.of("fastest rival"))
	for i, row := range out.Rows {
		var cell phrase
		switch {
		case i < len(times.Rows) && times.Rows[i].Best != nil:
			cell = codeTone.of(times.Rows[i].Best.Column).and(plainTone, ratioText(&times.Rows[i].Best.Ratio))
		case i >= len(times.Rows) && row[0].plain() == meanLabel:
			cell = plainTone.of(ratioText(times.BestMean))
		}
		out.Rows[i] = append(row, cell)
	}
}

const meanLabel = "geomean"

func columnsOf(g *grid.Grid) *table {
	t := newTable("l"+strings.Repeat("r", len(g.Columns)), "")
	t.Labels = 1
	for _, column := range g.Columns {
		name := codeTone.of(column)
		if column == g.Baseline {
			name = name.and(faintTone, "(baseline)")
		} else if slices.Contains(g.Unranked, column) {
			name = name.and(faintTone, "(unranked)")
		}
		t.Header = append(t.Header, name)
	}
	return t
}

func gridTable(t grid.Table) *table {
	out := columnsOf(t.Grid)
	for _, row := range t.Rows {
		out.add(append([]phrase{codeTone.of(t.Label(row))}, cellTexts(t, row)...)...)
	}
	means, known := []phrase{faintTone.of(meanLabel)}, 0
	for _, mean := range t.Means {
		if means = append(means, phrase{{}, {plainTone, ratioText(mean)}, {}}); mean != nil {
			known++
		}
	}
	if len(t.Rows) > 1 && (known > 1 || t.BestMean != nil) {
		out.add(means...)
	}
	for _, g := range t.Growth {
		cells := []phrase{faintTone.of("growth with " + sweepName(g.Key, g.Where))}
		for _, fit := range g.Fits {
			cells = append(cells, fitText(g.Key, fit))
		}
		out.add(cells...)
	}
	addBest(out, t)
	return narrowed(out, t.Grid)
}

// cellTexts marks the best of a row, unless all tie.
func cellTexts(t grid.Table, row grid.Row) []phrase {
	parted := slices.ContainsFunc(row.Cells, func(c *grid.Cell) bool { return c != nil && c.Rank > 1 })
	texts := make([]phrase, len(row.Cells))
	for i, c := range row.Cells {
		if c == nil {
			texts[i] = phrase{{faintTone, "–"}, {}, {}}
			continue
		}
		texts[i] = phrase{{plainTone, valueText(c.Value, t.Unit)}, {faintTone, ratioText(c.Ratio)}, {faintTone, ordinal(c.Rank)}}
		if parted && c.Rank == 1 {
			texts[i][0].Tone, texts[i][2].Tone = goodTone, goodTone
		}
	}
	return texts
}

// valueText leaves out a unit that the table's title gives.
func valueText(value float64, name string) string {
	switch name {
	case unit.Time, unit.Bytes:
		return unit.Format(value, name)
	case grid.Rate:
		suffixes := []string{"", "k", "M", "G"}
		for ; value >= 999.5 && len(suffixes) > 1; value /= 1000 {
			suffixes = suffixes[1:]
		}
		return unit.Count(value) + suffixes[0]
	}
	return unit.Count(value)
}

func ratioText(ratio *float64) string {
	switch {
	case ratio == nil:
		return ""
	case *ratio >= 9.995 || *ratio == 0:
		return unit.Count(*ratio) + "x"
	case *ratio > 0 && *ratio < 0.0001:
		return "<0.0001x"
	case *ratio > 0 && *ratio < 0.0995:
		return fmt.Sprintf("%#.2gx", *ratio)
	}
	return fmt.Sprintf("%.2fx", *ratio)
}

// ordinal is "2nd", since on GitHub "#2" would link to an issue.
func ordinal(rank int) string {
	if rank == 0 {
		return ""
	}
	suffix := map[int]string{1: "st", 2: "nd", 3: "rd"}[rank%10]
	if suffix == "" || rank%100/10 == 1 {
		suffix = "th"
	}
	return fmt.Sprint(rank, suffix)
}

func fitText(key string, fit *grid.Fit) phrase {
	if fit == nil {
		return nil
	}
	exponent := strings.Replace(fmt.Sprintf("%.1f", fit.Exponent), "-0.0", "0.0", 1)
	return plainTone.of(fit.Words).and(faintTone, key+"^"+exponent)
}

func sweepName(key, where string) string {
	if where == "" {
		return key
	}
	return key + " at " + where
}

func keyName(key string) string {
	if strings.Trim(key, "0123456789") == "" {
		return "part " + key
	}
	return key
}

func metricTitle(name string) string {
	titles := map[string]string{unit.Time: "time", grid.Rate: "operations a second", unit.Bytes: "bytes", unit.Allocs: "allocations"}
	return cmp.Or(titles[name], name)
}

func cellsOf(t grid.Table) (cells []*grid.Cell) {
	for _, row := range t.Rows {
		cells = append(cells, row.Cells...)
	}
	return slices.DeleteFunc(cells, func(c *grid.Cell) bool { return c == nil })
}

func allZero(t grid.Table) bool {
	return !slices.ContainsFunc(cellsOf(t), func(c *grid.Cell) bool { return c.Value != 0 })
}
