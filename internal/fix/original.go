package fix

import (
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/workspace"
)

// OriginalLine returns where a place in [Result.Remaining] was before the patch.
func (r *Result) OriginalLine(place explain.Place, here workspace.Location) int {
	for _, c := range r.Changes {
		if here.FromRoot(c.File) == here.FromRoot(place.Path) {
			return lineMap(string(c.Old), string(c.New))(place.Line)
		}
	}
	return place.Line
}
