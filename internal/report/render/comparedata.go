package render

import (
	"io"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
)

// Object merges several reports into one, whose entries each name their head.
func (c compared) Object() any {
	if len(c) == 1 {
		report := *c[0].Report
		report.Comparisons = append([]bench.Comparison{}, report.Comparisons...) // never null
		return report
	}
	type head struct {
		File string `json:"head_file"`
	}
	type comparison struct {
		bench.Comparison
		head
	}
	type note struct {
		bench.Note
		head
	}
	merged := struct {
		Unpaired    bool         `json:"unpaired,omitempty"`
		Comparisons []comparison `json:"comparisons"`
		Uncompared  []note       `json:"uncompared,omitempty"`
		Notes       []note       `json:"notes,omitempty"`
	}{Comparisons: []comparison{}}
	for _, d := range c {
		merged.Unpaired = merged.Unpaired || d.Unpaired
		for _, entry := range d.Comparisons {
			merged.Comparisons = append(merged.Comparisons, comparison{entry, head{d.Head}})
		}
		for _, entry := range d.Uncompared {
			merged.Uncompared = append(merged.Uncompared, note{entry, head{d.Head}})
		}
		for _, entry := range d.Notes {
			merged.Notes = append(merged.Notes, note{entry, head{d.Head}})
		}
	}
	return merged
}

// WriteCSV has every unit, where a table leaves out those that are the same.
func (c compared) WriteCSV(w io.Writer) error {
	columns := verdictColumns(baseAndHead())
	if len(c) > 1 {
		headFile := doc.TextField("head_file", func(r verdictRow) string { return r.headFile })
		// Scripts may read it by position, so it stays before any column that is added later.
		verdict := slices.IndexFunc(columns, func(c doc.Column[verdictRow]) bool { return c.Name == "verdict" })
		columns = slices.Insert(columns, verdict+1, doc.Column[verdictRow]{Fields: []doc.Field[verdictRow]{headFile}})
	}
	var rows []verdictRow
	for _, d := range c {
		for _, comparison := range d.Comparisons {
			rows = append(rows, verdictRow{Comparison: comparison, headFile: d.Head})
		}
	}
	return doc.CSV(w, rows, columns)
}
