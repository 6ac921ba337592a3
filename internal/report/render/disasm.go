package render

import (
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

// Routines returns each function's machine code beside its costs and its source.
func Routines(reports []inspect.Report[inspect.Routine], fit Fit) doc.Report {
	return functionsReport(reports, fit, profileView.routine)
}

func (v profileView) routine(r inspect.Routine) []doc.Block {
	// Two binaries have no instruction in common, so each stands alone.
	side, costs := "", func(c prof.Costs) prof.Costs { return c }
	switch r.Only {
	case inspect.OnlyHead:
		side, v.Base = "after", nil
	case inspect.OnlyBase:
		side, v.Extent, v.Base = "before", v.Base.Extent, nil
		costs = func(c prof.Costs) prof.Costs { return prof.Costs{Cost: c.Base} }
	}
	var inlined []doc.Block
	for _, name := range r.Inlined {
		inlined = append(inlined, aside(symbol.Short(name)+" is inlined here"))
	}
	var lines []codeLine
	for _, passage := range r.Passages {
		place := doc.Place.Sprintf("%s:%d", source.Base(passage.Path), passage.Line)
		lines = append(lines, codeLine{text: place.Apart(doc.Code.Of(passage.Source))})
		for _, in := range passage.Instructions {
			text := doc.Code.Of("    " + in.Text)
			lines = append(lines, codeLine{position: doc.Faint.Of(in.Address), text: text, Costs: costs(in.Costs)})
		}
	}
	return []doc.Block{
		doc.Stack(v.functionHeading(r.Name, doc.Doubt.Of(side), costs(r.Costs)), doc.Indent(2, inlined...)),
		v.codeTable(lines, costs(r.Costs), "instruction"),
	}
}
