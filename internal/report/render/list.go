package render

import (
	"strings"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/report/doc"
)

// Listings returns each function's source beside its costs.
func Listings(reports []inspect.Report[inspect.Listing], fit Fit) doc.Report {
	return functionsReport(reports, fit, profileView.listing)
}

func (v profileView) listing(l inspect.Listing) []doc.Block {
	var note doc.Notes
	if l.Note != "" {
		note = notesOf(l.Note)
	}
	lines := make([]codeLine, len(l.Lines))
	for i, line := range l.Lines {
		position := doc.Faint.Sprintf("%d", line.Number)
		switch line.Change {
		case inspect.Added:
			position = doc.Plain.Of("+").Then(position)
		case inspect.Removed:
			position = doc.Plain.Of("-").Then(position)
		}
		lines[i] = codeLine{position, doc.Code.Of(strings.ReplaceAll(line.Text, "\t", "    ")), line.Costs, line.Why}
	}
	return []doc.Block{
		doc.Stack(v.functionHeading(l.Name, doc.Place.Of(l.Path), l.Costs), doc.Indent(2, note)),
		v.codeTable(lines, l.Costs, "line"),
	}
}
