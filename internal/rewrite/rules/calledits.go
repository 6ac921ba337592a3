package rules

// This file makes one site of the small edits in a block, so that they are measured together.

import (
	"go/ast"

	"github.com/whet/whet/internal/gocode/facts"
)

// A callEdit is a rewrite of a call, or the reason for none.
type callEdit struct {
	call    *ast.CallExpr
	apply   func(*change)
	why     string
	also    []ast.Node // other code that gets cheaper
	mayLose bool       // on some input, for a rule whose [Scaling] has exceptions
}

// A callMatcher returns the zero callEdit for a call that is not of its shape.
type callMatcher func(*facts.Func, *ast.CallExpr) callEdit

// findCallEdits makes a site of the edits in each block. The title is a format
// for what is edited.
func findCallEdits(fn *facts.Func, title string, matchers ...callMatcher) (found []finding) {
	var all []callEdit
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		for _, match := range matchers {
			// A call inside another that is edited waits for the next round.
			if len(all) > 0 && facts.Contains(all[len(all)-1].call, call) {
				break
			}
			e := match(fn, call)
			e.call = call
			if e.why != "" {
				found = append(found, refuse(fn.File.Text(call), call, e.why))
			} else if e.apply != nil {
				all = append(all, e)
			}
		}
	}
	for _, edits := range byBlock(fn, all, func(e callEdit) ast.Node { return e.call }) {
		c := newChange(fn)
		var costly []ast.Node
		for _, e := range edits {
			e.apply(c.winsIf(!e.mayLose))
			costly = append(append(costly, e.call), e.also...)
		}
		detail := fn.File.Text(edits[0].call)
		what := choice(len(edits) == 1, abridged(detail), count(len(edits), "call"))
		found = append(found, offer(detail, costly, c.titled(title, what)))
	}
	return found
}

// byBlock groups things by the block that their statements are directly in.
func byBlock[T any](fn *facts.Func, things []T, node func(T) ast.Node) (groups [][]T) {
	index := map[ast.Node]int{}
	for _, thing := range things {
		block := fn.Parent(fn.Statement(node(thing)))
		if _, ok := index[block]; !ok {
			index[block], groups = len(groups), append(groups, nil)
		}
		groups[index[block]] = append(groups[index[block]], thing)
	}
	return groups
}
