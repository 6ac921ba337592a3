package render

import (
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/grid"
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

// Object adds the tables to the survey.
func (m measured) Object() any {
	return struct {
		*bench.Survey
		Tables []grid.Table `json:"tables,omitempty"`
	}{m.Survey, slices.Concat(m.sheets...)}
}
