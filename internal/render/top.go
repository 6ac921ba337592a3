package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/inspect"
	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/source"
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
	shown, rest := limited(rows, p.Limit)
	cells := [][]string{append(p.columns(p.cellsHeader("self"), p.cellsHeader("total"), ranking.ByTotal), "")}
	for _, row := range shown {
		cells = append(cells, append(p.costCells(row.Costs, ranking.ByTotal), p.rankBar(row, shown[0], ranking.ByTotal)))
	}
	labels := append([]string{faint(ranking.By)}, p.rowLabels(shown, ranking.By)...)
	if len(rest) > 0 {
		var sum prof.Costs // totals overlap, so they have no sum
		for _, row := range rest {
			sum.Self, sum.Base.Self = sum.Self+row.Self, sum.Base.Self+row.Base.Self
		}
		self := p.cells(sum.Self, sum.Base.Self)
		cells = append(cells, append(p.columns(self, make([]string, len(self)), ranking.ByTotal), ""))
		labels = append(labels, more(len(rest), ranking.By))
	}
	p.gap()
	p.labelled(strings.Repeat("r", len(cells[0])-1)+"l", cells, labels)
}

// labelled writes rows of figures, each with a name that is cut to fit.
func (p *profilePage) labelled(align string, cells [][]string, labels []string) {
	for i, figures := range layOut(align, cells) {
		figures = "  " + figures + "  "
		p.row(figures + p.keepEnd(labels[i], ansi.StringWidth(figures)))
	}
}

func (p *profilePage) costCells(c prof.Costs, preferTotal bool) []string {
	return p.columns(p.cells(c.Self, c.Base.Self), p.cells(c.Total, c.Base.Total), preferTotal)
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

func (p *profilePage) rowLabels(rows []prof.Row, by string) []string {
	labels := make([]string, len(rows))
	for i, row := range rows {
		labels[i] = oneLine(row.Name)
	}
	if by == prof.ByFunction || by == prof.ByLine {
		labels = p.functionNames(labels)
	}
	for i, row := range rows {
		if by == prof.ByLine && row.File != "" {
			labels[i] += "  " + place(fmt.Sprintf("%s:%d", oneLine(source.Base(row.File)), row.Line))
		}
		labels[i] += p.fate(row.Total, row.Base.Total)
	}
	return labels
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
