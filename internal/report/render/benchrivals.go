package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
)

// A sheet is the tables of one grid, time first.
type sheet []grid.Table

func (s sheet) blocks() (blocks []doc.Block) {
	if !s[0].SideBySide() {
		return s.growthAlone()
	}
	shown := slices.DeleteFunc(slices.Clone(s), allZero)
	name, by := doc.Code.Of(s[0].Name), "by "+keyName(s[0].ColumnKey)
	if len(s[0].RowKeys) == 0 {
		blocks = append(blocks, doc.Subheading(name.And(doc.Plain, by)), shown.asOneTable())
		blocks = append(blocks, chartBlocks(s[0])...)
	} else {
		for _, t := range shown {
			blocks = append(blocks, doc.Subheading(name.And(doc.Plain, metricTitle(t.Unit)+", "+by)), gridTable(t))
			blocks = append(blocks, chartBlocks(t)...)
		}
	}
	var zeros []string
	for _, t := range subset.Where(s, allZero) {
		zeros = append(zeros, t.Unit)
	}
	if len(zeros) > 0 {
		remark := "has 0 " + strings.Join(zeros, " and 0 ") + " throughout."
		blocks = append(blocks, doc.Paragraph(name.And(doc.Faint, remark)))
	}
	return blocks
}

// growthAlone adds to the plain table, which has the figures already.
func (s sheet) growthAlone() []doc.Block {
	growth := doc.Table{Header: make([]doc.Header, 2)}
	for _, t := range s {
		for _, g := range t.Growth {
			growth.Add(doc.Faint.Of(metricName(t.Unit)+" with "+sweepName(g.Key, g.Where)), fitText(g.Key, g.Fits[0]))
		}
	}
	if len(growth.Rows) == 0 {
		return nil
	}
	heading := doc.Subheading(doc.Code.Of(s[0].Name).And(doc.Plain, "growth"))
	return append([]doc.Block{heading, growth}, chartBlocks(s[0])...)
}

// asOneTable gives each unit a row, for a grid that has only one row itself.
func (s sheet) asOneTable() doc.Table {
	out := emptyRivals(s[0].Grid)
	for _, t := range s {
		out.Add(append([]doc.Phrase{doc.Faint.Of(metricName(t.Unit))}, cellTexts(t, t.Rows[0])...)...)
	}
	addBest(&out, s[0])
	return narrowed(out, s[0].Grid)
}

// narrowed gives each rival a row, where they are many and outnumber the rows.
func narrowed(t doc.Table, g *grid.Grid) doc.Table {
	const mostAcross = 6 // about what fits in 120 columns
	if len(g.Columns) > max(mostAcross, len(t.Rows)) {
		return t.Turned()
	}
	return t
}

// addBest adds a column to a table that starts with the rows of times.
func addBest(out *doc.Table, times grid.Table) {
	const fewest = 3 // the baseline, and two rivals to choose between
	if times.BestMean == nil || len(times.Columns)-len(times.Unranked) < fewest {
		return
	}
	out.Header = append(out.Header, doc.Header{Name: doc.Plain.Of("fastest rival"), Layout: doc.Right})
	for i, row := range out.Rows {
		var cell doc.Phrase
		switch {
		case i < len(times.Rows) && times.Rows[i].Best != nil:
			best := times.Rows[i].Best
			cell = doc.Code.Of(best.Column).And(doc.Plain, ratioText(&best.Ratio))
		case i >= len(times.Rows) && row.Cells[0].String() == meanLabel:
			cell = doc.Plain.Of(ratioText(times.BestMean))
		}
		out.Rows[i].Cells = append(out.Rows[i].Cells, cell)
	}
}

const meanLabel = "geomean"

// emptyRivals returns a table with a column for the rows' labels, and one for each rival.
func emptyRivals(g *grid.Grid) doc.Table {
	t := doc.Table{Rivals: true, Header: make([]doc.Header, 1)}
	for _, column := range g.Columns {
		name := doc.Code.Of(column)
		if column == g.Baseline {
			name = name.And(doc.Faint, "(baseline)")
		} else if slices.Contains(g.Unranked, column) {
			name = name.And(doc.Faint, "(unranked)")
		}
		t.Header = append(t.Header, doc.Header{Name: name, Layout: doc.Right})
	}
	return t
}

func gridTable(t grid.Table) doc.Table {
	out := emptyRivals(t.Grid)
	for _, row := range t.Rows {
		out.Add(append([]doc.Phrase{doc.Code.Of(t.Label(row))}, cellTexts(t, row)...)...)
	}
	means, known := []doc.Phrase{doc.Faint.Of(meanLabel)}, 0
	for _, mean := range t.Means {
		means = append(means, doc.Standing(doc.Span{}, doc.Span{Text: ratioText(mean)}, doc.Span{}))
		if mean != nil {
			known++
		}
	}
	hasMeansToCompare := known > 1 || t.BestMean != nil
	if len(t.Rows) > 1 && hasMeansToCompare {
		out.Add(means...)
	}
	for _, g := range t.Growth {
		cells := []doc.Phrase{doc.Faint.Of("growth with " + sweepName(g.Key, g.Where))}
		for _, fit := range g.Fits {
			cells = append(cells, fitText(g.Key, fit))
		}
		out.Add(cells...)
	}
	addBest(&out, t)
	return narrowed(out, t.Grid)
}

// cellTexts marks the best of a row, unless all tie.
func cellTexts(t grid.Table, row grid.Row) []doc.Phrase {
	parted := slices.ContainsFunc(row.Cells, func(c *grid.Cell) bool { return c != nil && c.Rank > 1 })
	texts := make([]doc.Phrase, len(row.Cells))
	for i, c := range row.Cells {
		if c == nil {
			texts[i] = doc.Standing(doc.Span{Tone: doc.Faint, Text: "–"}, doc.Span{}, doc.Span{})
			continue
		}
		value, rank := doc.Span{Text: valueText(c.Value, t.Unit)}, doc.Span{Tone: doc.Faint, Text: ordinal(c.Rank)}
		if parted && c.Rank == 1 {
			value.Tone, rank.Tone = doc.Good, doc.Good
		}
		texts[i] = doc.Standing(value, doc.Span{Tone: doc.Faint, Text: ratioText(c.Ratio)}, rank)
	}
	return texts
}

// valueText leaves out a unit that the table's title gives.
func valueText(value float64, name string) string {
	switch name {
	case unit.Time, unit.Bytes, unit.CPU, unit.Peak:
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

// ratioText keeps two significant digits or more. Each bound is where rounding reaches the next form.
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

func fitText(key string, fit *grid.Fit) doc.Phrase {
	if fit == nil {
		return nil
	}
	exponent := strings.Replace(fmt.Sprintf("%.1f", fit.Exponent), "-0.0", "0.0", 1)
	return doc.Plain.Of(fit.Words).And(doc.Faint, key+"^"+exponent)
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
	titles := map[string]string{
		unit.Time: "time", grid.Rate: "operations a second", unit.Bytes: "bytes", unit.Allocs: "allocations",
	}
	return cmp.Or(titles[name], metricName(name))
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
