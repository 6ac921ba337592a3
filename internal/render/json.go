package render

import "github.com/whet/whet/internal/bench"

// Merged returns the one JSON object for some reports that share a base. Where
// there are several, each entry names its head.
func Merged(reports []*bench.Report) any {
	if len(reports) == 1 {
		return reports[0]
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
		Notes       []note       `json:"notes,omitempty"`
	}{Comparisons: []comparison{}}
	for _, r := range reports {
		merged.Unpaired = merged.Unpaired || r.Unpaired
		for _, c := range r.Comparisons {
			merged.Comparisons = append(merged.Comparisons, comparison{c, head{r.Head}})
		}
		for _, n := range r.Notes {
			merged.Notes = append(merged.Notes, note{n, head{r.Head}})
		}
	}
	return merged
}
