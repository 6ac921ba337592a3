package rules

// slice-capacity makes room in a slice for the loop that fills it:
//
//	var s []T                     or []T{}, make([]T, 0), or a named result
//	for … range items {           or "i := 0; i < n; i++", or "range n"
//		s = append(s, x)          perhaps under a condition, or in a nested loop
//	}
//
// It also sizes a field of a new struct, and a slice for a fixed run of appends.

import (
	"go/ast"

	"github.com/whet/whet/internal/gocode/facts"
)

var sliceCapacity = newRule("slice-capacity", "make the slice with its final capacity", findGrowingSlices,
	mayLose("where the loop leaves the room unused").except("where the capacity is exact"))

func findGrowingSlices(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[*ast.AssignStmt](fn.Body) {
		g, ok := asGrowingSlice(fn, stmt)
		if !ok {
			found = append(found, findFilledField(fn, stmt)...)
			continue
		}
		if why := g.whyNot(fn); why != "" {
			found = append(found, refuse(g.v.Name(), stmt, why))
		} else {
			found = append(found, offer(g.v.Name(), g.writes, g.rewrite(fn)))
		}
	}
	return append(found, findAppendRuns(fn)...)
}
