package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

// wideForBoth is the width from which a comparison has both self and total.
const wideForBoth = 130

// A Ranking says what the rows of a table are, and how they were sorted.
type Ranking struct {
	By      string // as in [prof.Query]
	ByTotal bool
}

// Top writes a table for each report.
func Top(w io.Writer, reports []inspect.Report[prof.Row], ranking Ranking, fit Fit) error {
	return writeProfiles(w, reports, fit, func(p *profilePage, rows []prof.Row) { p.top(rows, ranking) })
}

func (p *profilePage) top(rows []prof.Row, ranking Ranking) {
	columns := func(self, total []string, bar string) []string {
		return append(p.columns(self, total, ranking.ByTotal), bar)
	}
	shown, rest := limited(rows, p.Limit)
	table := []namedRow{{cells: columns(p.cellsHeader("self"), p.cellsHeader("total"), ""), remark: faint(ranking.By)}}
	for i, name := range p.rowNames(shown, ranking.By) {
		row := shown[i]
		cells := columns(p.cells(row.Self, row.Base.Self), p.cells(row.Total, row.Base.Total), p.rankBar(row, shown[0], ranking.ByTotal))
		table = append(table, namedRow{cells: cells, name: name, remark: p.fate(row.Total, row.Base.Total)})
	}
	if len(rest) > 0 {
		var self, base float64 // totals overlap, so they have no sum
		for _, row := range rest {
			self, base = self+row.Self, base+row.Base.Self
		}
		cells := p.cells(self, base)
		if ranking.By == prof.ByLabel { // nor have labels, as a sample can have several
			clear(cells)
		}
		table = append(table, namedRow{cells: columns(cells, make([]string, len(cells)), ""), remark: more(len(rest), ranking.By)})
	}
	p.namedRows(strings.Repeat("r", len(table[0].cells)-1)+"l", table)
}

// A namedRow is figures and what they are of. Only the name is cut to fit.
type namedRow struct {
	cells                []string
	indent, name, remark string
}

func (p *profilePage) namedRows(align string, rows []namedRow) {
	cells := make([][]string, len(rows))
	for i, row := range rows {
		cells[i] = row.cells
	}
	p.gap()
	for i, figures := range layOut(align, cells) {
		row := rows[i]
		figures = "  " + figures + "  " + row.indent
		p.row(figures + p.keepEnd(row.name, ansi.StringWidth(figures+row.remark)) + row.remark)
	}
}

// columns keeps only one cost where a comparison of both would not fit.
func (p *profilePage) columns(self, total []string, preferTotal bool) []string {
	switch {
	case p.Base == nil || p.Width == 0 || p.Width >= wideForBoth:
		return slices.Concat(self, total)
	case preferTotal:
		return total
	}
	return self
}

// rankBar shows the cost that ranks a row, against the first row's.
func (p *profilePage) rankBar(row, first prof.Row, byTotal bool) string {
	switch {
	case p.Base != nil:
		return ""
	case byTotal:
		return bar(row.Total / first.Total)
	}
	return bar(row.Self / first.Self)
}

func (p *profilePage) rowNames(rows []prof.Row, by string) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = oneLine(row.Name)
	}
	if by == prof.ByFunction || by == prof.ByLine {
		names = p.functionNames(names)
	}
	for i, row := range rows {
		if by == prof.ByLine && row.File != "" {
			names[i] += "  " + place(fmt.Sprintf("%s:%d", oneLine(source.Base(row.File)), row.Line))
		}
	}
	return names
}

// fate marks what only one side of a comparison has.
func (p *profilePage) fate(total, base float64) string {
	switch {
	case p.Base == nil:
	case base == 0 && total != 0:
		return faint(" (new)")
	case total == 0 && base != 0:
		return faint(" (gone)")
	}
	return ""
}
