package advice

// This file knows when a rule's edit is about the right cost, and still cannot cut it in
// the workload that was profiled. An edit's shape does not tell that.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/rewrite/rules"
)

// stackRoom is the number of bytes that stack-slice sets aside.
const stackRoom = 256

// misfits reports whether a symptom shows that a site would gain nothing on a line.
func (c code) misfits(site *rules.Site, line Line, s Symptom) bool {
	switch site.Rule.Name {
	case "stack-slice":
		if s.Work == Growing {
			return s.AllocSize > stackRoom // the mean of a slice's sizes is well under its last
		}
		return s.Outlives || s.AllocSize > 2*stackRoom // twice, since the size is only a mean
	case "field-growth", "slice-capacity", "assumed-capacity":
		return slices.ContainsFunc(startingAt[*ast.CallExpr](c, line), func(call *ast.CallExpr) bool {
			return c.addsOnlyFirstElements(call, s)
		})
	case "map-size":
		return s.Work == MapWriting // a map that does not grow costs the same with a size
	case "drop-conversion":
		return s.Work != Converting // the call only takes another name
	}
	return false
}

// addsOnlyFirstElements reports whether nearly all that an append allocates has room for
// one element. Such slices allocate once each, whatever their capacity. A queue does too,
// as it is emptied, but there more room lasts longer.
func (c code) addsOnlyFirstElements(call *ast.CallExpr, s Symptom) bool {
	// An allocation is rounded up by less than this, and a mean of it leaves few longer slices.
	const slack = 1.25
	slice, ok := c.Underlying(call).(*types.Slice)
	if !ok || !c.calls(call, "append") || s.Work != Growing || s.AllocSize == 0 {
		return false
	}
	v := c.variable(call.Args[0])
	return v != nil && !c.isResliced(v) && s.AllocSize < slack*float64(sizeOf(slice.Elem()))
}
