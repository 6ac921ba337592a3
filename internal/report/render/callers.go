package render

import (
	"io"
	"slices"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

// Neighbourhoods writes each function with its callers and callees.
func Neighbourhoods(w io.Writer, reports []inspect.Report[prof.Neighbourhood], fit Fit) error {
	return writeFunctions(w, reports, fit, (*profilePage).neighbourhood)
}

// writeFunctions writes as many of each report's functions as the limit allows.
func writeFunctions[T any](w io.Writer, reports []inspect.Report[T], fit Fit, write func(*profilePage, T)) error {
	return writeProfiles(w, reports, fit, func(p *profilePage, functions []T) {
		shown, rest := limited(functions, p.Limit)
		for _, function := range shown {
			p.gap()
			write(p, function)
		}
		if len(rest) > 0 {
			p.gap()
			p.row(more(len(rest), "function"))
		}
	})
}

// heading names a function and its costs. The aside is styled already.
func (p *profilePage) heading(name, aside string, c prof.Costs) {
	if name = oneLine(name); p.Width > 0 && len(name) > p.Width/2 {
		name = symbol.Short(name)
	}
	p.prose("", bold(name)+"  "+aside)
	costs := faint("total") + " " + p.describe(c.Total, c.Base.Total)
	if hasSelf(c) {
		costs = faint("self") + " " + p.describe(c.Self, c.Base.Self) + "  " + costs
	}
	p.prose("  ", costs)
}

// describe has room for a function's change against itself, which tables lack.
func (p *profilePage) describe(value, base float64) string {
	if p.Base == nil {
		return p.Describe(value, base)
	}
	return p.beforeAndAfter(base, value, prof.OfOwnBase)
}

func hasSelf(c prof.Costs) bool { return c.Self != 0 || c.Base.Self != 0 }

func (p *profilePage) neighbourhood(n prof.Neighbourhood) {
	align, title, cells := "r", p.cellsHeader("total"), p.cells
	if p.Base == nil {
		align, title = "rrl", header("total", "of it", "")
		cells = func(total, _ float64) []string {
			return []string{p.figure(total), faint(share(total, n.Total)), bar(total / n.Total)}
		}
	}
	callers := "called by"
	if len(n.Callers) == 0 {
		callers += " nothing"
	}
	p.heading(n.Name, "", n.Costs)
	p.namedRows(align, slices.Concat(
		[]namedRow{{cells: title, remark: faint(callers)}},
		p.callRows(n.Callers, cells),
		[]namedRow{{cells: make([]string, len(title)), remark: faint("calls")}},
		p.callRows(n.Callees, cells),
		[]namedRow{{cells: cells(n.Self, n.Base.Self), indent: "  ", remark: faint("(its own code)")}},
	))
}

func (p *profilePage) callRows(calls []prof.Neighbour, cells func(total, base float64) []string) (rows []namedRow) {
	shown, rest := limited(calls, p.Limit)
	names := make([]string, len(shown))
	for i, call := range shown {
		names[i] = call.Name
	}
	for i, name := range p.functionNames(names) {
		row := namedRow{cells(shown[i].Total, shown[i].Base), "  ", name, p.fate(shown[i].Total, shown[i].Base)}
		if shown[i].Inlined {
			row.remark += faint(" (inlined)")
		}
		rows = append(rows, row)
	}
	if len(rest) > 0 {
		rows = append(rows, namedRow{cells: make([]string, len(rows[0].cells)), indent: "  ", remark: more(len(rest), "function")})
	}
	return rows
}
