package render

import (
	"io"

	"github.com/whet/whet/internal/inspect"
	"github.com/whet/whet/internal/prof"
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
		name = prof.ShortName(name)
	}
	p.prose("", bold(name)+"  "+aside)
	p.prose("  ", faint("self")+" "+p.Describe(c.Self, c.Base.Self)+"  "+faint("total")+" "+p.Describe(c.Total, c.Base.Total))
}

func (p *profilePage) neighbourhood(n prof.Neighbourhood) {
	p.heading(n.Name, "", n.Costs)
	var cells [][]string
	var labels []string
	add := func(label string, total, base float64) {
		row := p.cells(total, base)
		if p.Base == nil {
			row = []string{p.figure(total), faint(share(total, n.Total)), bar(total / n.Total)}
		}
		cells, labels = append(cells, row), append(labels, label)
	}
	title := p.cellsHeader("total")
	align := "r"
	if p.Base == nil {
		title, align = header("total", "of it", ""), "rrl"
	}
	section := func(name string, calls []prof.Neighbour) {
		cells, labels = append(cells, title), append(labels, faint(name))
		title = make([]string, len(title))
		shown, rest := limited(calls, p.Limit)
		for i, label := range p.callLabels(shown) {
			add(label, shown[i].Total, shown[i].Base)
		}
		if len(rest) > 0 {
			cells, labels = append(cells, title), append(labels, "  "+more(len(rest), "function"))
		}
	}
	if len(n.Callers) == 0 {
		section("called by nothing", nil)
	} else {
		section("called by", n.Callers)
	}
	section("calls", n.Callees)
	add("  "+faint("(its own code)"), n.Self, n.Base.Self)
	p.gap()
	p.labelled(align, cells, labels)
}

func (p *profilePage) callLabels(calls []prof.Neighbour) []string {
	labels := make([]string, len(calls))
	for i, call := range calls {
		labels[i] = call.Name
	}
	for i, name := range p.functionNames(labels) {
		if labels[i] = "  " + name + p.fate(calls[i].Total, calls[i].Base); calls[i].Inlined {
			labels[i] += faint(" (inlined)")
		}
	}
	return labels
}
