package render

import (
	"slices"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

// A Ranking says what the rows of a table are, and how they were sorted.
type Ranking struct {
	By      string // as in [prof.Query]
	ByTotal bool
}

// Top returns a table for each profile.
func Top(reports []inspect.Report[prof.Row], ranking Ranking, fit Fit) doc.Report {
	return profilesReport(reports, fit, func(v profileView, rows []prof.Row) []doc.Block {
		return []doc.Block{v.topTable(rows, ranking)}
	})
}

func (v profileView) topTable(all []prof.Row, ranking Ranking) doc.Table {
	shown, rest := limited(all, v.Limit)
	var rows []costRow
	for i, name := range v.rowNames(shown, ranking.By) {
		rows = append(rows, costRow{self: selfOf(shown[i].Costs), total: totalOf(shown[i].Costs), label: name})
	}
	if len(rest) > 0 {
		rows = append(rows, restRow(rest, ranking.By))
	}
	return doc.TableOf(rows, v.topColumns(ranking, rows[0]))
}

// restRow sums only self. Totals overlap, and so do labels, as a sample can have several.
func restRow(rest []prof.Row, by string) costRow {
	row := costRow{label: more(len(rest), by), isSummary: true}
	if by == prof.ByLabel {
		return row
	}
	row.self = new(cost)
	for _, r := range rest {
		row.self.value += r.Self
		row.self.base += r.Base.Self
	}
	return row
}

// topColumns keeps only the cost that ranks the rows, where both would not fit.
// Bars show that cost against the first row's.
func (v profileView) topColumns(ranking Ranking, first costRow) []doc.Column[costRow] {
	name, rankedBy := "self", costOf(selfCost)
	if ranking.ByTotal {
		name, rankedBy = "total", totalCost
	}
	columns := v.costColumns(name, rankedBy)
	if v.hasRoomForBoth() {
		columns = slices.Concat(v.costColumns("self", selfCost), v.costColumns("total", totalCost))
	}
	if v.Base == nil {
		unlessSummary := func(r costRow) *cost {
			if r.isSummary {
				return nil
			}
			return rankedBy(r)
		}
		columns = append(columns, barColumn(unlessSummary, rankedBy(first).value))
	}
	return append(columns, v.nameColumns(ranking.By)...)
}

func (v profileView) rowNames(rows []prof.Row, by string) []doc.Phrase {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Name
	}
	if by == prof.ByFunction || by == prof.ByLine {
		names = v.functionNames(names)
	}
	labels := make([]doc.Phrase, len(rows))
	for i, row := range rows {
		labels[i] = doc.Code.Of(names[i])
		if by == prof.ByLine && row.File != "" {
			labels[i] = labels[i].Apart(doc.Place.Sprintf("%s:%d", source.Base(row.File), row.Line))
		}
	}
	return labels
}
