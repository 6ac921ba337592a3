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
	return c.merge(func(d digest) origin { return origin{File: d.Head} })
}

// An origin says which of several reports an entry is from.
type origin struct {
	File    string `json:"head_file,omitempty"`
	Setting string `json:"setting,omitempty"`
}

type mergedReports struct {
	Unpaired    bool               `json:"unpaired,omitempty"`
	Comparisons []mergedComparison `json:"comparisons"`
	Uncompared  []mergedNote       `json:"uncompared,omitempty"`
	Notes       []mergedNote       `json:"notes,omitempty"`
}

type mergedComparison struct {
	bench.Comparison
	origin
}

type mergedNote struct {
	bench.Note
	origin
}

func (c compared) merge(originOf func(digest) origin) mergedReports {
	merged := mergedReports{Comparisons: []mergedComparison{}}
	for _, d := range c {
		merged.Unpaired = merged.Unpaired || d.Unpaired
		for _, entry := range d.Comparisons {
			merged.Comparisons = append(merged.Comparisons, mergedComparison{entry, originOf(d)})
		}
		for _, entry := range d.Uncompared {
			merged.Uncompared = append(merged.Uncompared, mergedNote{entry, originOf(d)})
		}
		for _, entry := range d.Notes {
			merged.Notes = append(merged.Notes, mergedNote{entry, originOf(d)})
		}
	}
	return merged
}

// WriteCSV has every unit, where a table leaves out those that are the same.
func (c compared) WriteCSV(w io.Writer) error {
	if len(c) > 1 {
		return c.writeCSV(w, "head_file")
	}
	return c.writeCSV(w, "")
}

// writeCSV takes the name of the field that tells the reports apart, or "" for none.
func (c compared) writeCSV(w io.Writer, headField string) error {
	columns := verdictColumns(c[0].noun, baseAndHead())
	if headField != "" {
		head := doc.TextField(headField, func(r verdictRow) string { return r.head })
		// Scripts may read it by position, so it stays before any column that is added later.
		verdict := slices.IndexFunc(columns, func(c doc.Column[verdictRow]) bool { return c.Name == "verdict" })
		columns = slices.Insert(columns, verdict+1, doc.Column[verdictRow]{Fields: []doc.Field[verdictRow]{head}})
	}
	var rows []verdictRow
	for _, d := range c {
		for _, comparison := range d.Comparisons {
			rows = append(rows, verdictRow{Comparison: comparison, head: d.Head})
		}
	}
	return doc.CSV(w, rows, columns)
}
