package render

import (
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/verify/check"
)

// waiverSection lists every waiver, as a reviewer must read each.
func waiverSection(waivers []check.Waiver) doc.Section {
	var blocks []doc.Block
	for _, w := range waivers {
		details := doc.Labelled{{Label: "reason", Text: doc.Plain.Of(w.Reason)}}
		for _, covered := range w.Covers {
			details = append(details, doc.Entry{Label: "covers", Text: doc.Plain.Of(covered)})
		}
		if len(w.Covers) == 0 {
			details = append(details, doc.Entry{Label: "covers", Text: doc.Faint.Of("nothing that whet found")})
		}
		opening := at(w.Place).Apart(doc.FaintCode.Of(w.Function))
		blocks = append(blocks, doc.Box{Tone: doc.Doubt, Blocks: []doc.Block{doc.Indent(2, doc.Paragraph(opening)), doc.Indent(4, details)}})
	}
	return doc.Section{Heading: "Waived", Blocks: []doc.Block{doc.Stack(blocks...)}}
}
