package render

import (
	"slices"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

// Neighbourhoods returns each function with its callers and callees.
func Neighbourhoods(reports []inspect.Report[prof.Neighbourhood], fit Fit) doc.Report {
	return functionsReport(reports, fit, profileView.neighbourhood)
}

// neighbourhood has callers and callees in one table, so that their figures line up.
// The header introduces the callers, and a row the callees.
func (v profileView) neighbourhood(n prof.Neighbourhood) []doc.Block {
	callers := v.callRows(n.Callers)
	table := doc.TableOf(slices.Concat(
		callers,
		[]costRow{{label: doc.Faint.Of("calls"), isSummary: true}},
		v.callRows(n.Callees),
		[]costRow{{total: selfOf(n.Costs), label: doc.Faint.Of("(its own code)"), isSummary: true}},
	), v.callColumns(n))
	for i := range table.Rows {
		table.Rows[i].Nested = i != len(callers)
	}
	return []doc.Block{v.functionHeading(n.Name, nil, n.Costs), table}
}

// callColumns gives shares of the function, and not of the profile, unless there is a base.
func (v profileView) callColumns(n prof.Neighbourhood) []doc.Column[costRow] {
	names := v.nameColumns("called by")
	if len(n.Callers) == 0 {
		names = v.nameColumns("called by nothing")
	}
	total := costOf(totalCost)
	if v.Base != nil {
		return slices.Concat(v.costColumns("total", total), names)
	}
	return slices.Concat([]doc.Column[costRow]{
		total.column("total", doc.Right, func(c cost) doc.Phrase { return figureOrDash(c.value, v.Format) }),
		total.column("of it", doc.Right, func(c cost) doc.Phrase { return doc.Faint.Of(share(c.value, n.Total)) }),
		barColumn(total, n.Total),
	}, names)
}

func (v profileView) callRows(calls []prof.Neighbour) (rows []costRow) {
	shown, rest := limited(calls, v.Limit)
	names := make([]string, len(shown))
	for i, call := range shown {
		names[i] = call.Name
	}
	for i, name := range v.functionNames(names) {
		total := &cost{shown[i].Total, shown[i].Base}
		rows = append(rows, costRow{total: total, label: doc.Code.Of(name), inlined: shown[i].Inlined})
	}
	if len(rest) > 0 {
		rows = append(rows, costRow{label: more(len(rest), "function"), isSummary: true})
	}
	return rows
}
