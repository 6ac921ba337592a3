package rules

// range-index reads big elements where they are, instead of copying each:
//
//	for _, x := range items {     or "i, x"; a slice or an array
//		… x.field …
//	}

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/rules/facts"
)

var rangeIndex = newRule("range-index", "range by index, without copying each element", findCopyingRanges)

// minCopiedSize is the size in bytes from which the compiler is sure to copy an
// element through memory.
const minCopiedSize = 48

func findCopyingRanges(fn *facts.Func) (found []finding) {
	for loop := range facts.All[*ast.RangeStmt](fn.Body) {
		element := fn.Declared(loop.Value)
		if element == nil || !isIndexable(fn, loop.X) || roughSize(element.Type(), 16) < minCopiedSize {
			continue
		}
		detail := fn.File.Text(loop.X)
		if why := whyNotByIndex(fn, loop, element); why != "" {
			found = append(found, refuse(detail, loop.Value, why))
		} else {
			found = append(found, offer(detail, append([]ast.Node{loop.Value}, nodesOf(fn.Uses(element))...), rangeByIndex(fn, loop, element)))
		}
	}
	return found
}

// isIndexable matches a slice or array whose elements can be reached again, at no cost.
func isIndexable(fn *facts.Func, e ast.Expr) bool {
	switch t := fn.Underlying(e).(type) {
	case *types.Slice:
		return isCheap(fn, e)
	case *types.Array:
		// A range without a value does not evaluate an array, so a panic would move.
		return isCheap(fn, e) && fn.Info.Types[e].Addressable() && fn.Effects(e)&facts.Panic == 0 && t.Len() > 0
	}
	return false
}

func whyNotByIndex(fn *facts.Func, loop *ast.RangeStmt, element *types.Var) string {
	index := fn.Declared(loop.Key)
	overwritten := func(use *ast.Ident) bool { return !fn.Until(use, loop.Body.List[0]).KeepsElements(element.Type()) }
	switch {
	case fn.HasGoto():
		return becauseGoto
	case !fn.Fixed(element) || fn.Captured(element):
		return "the copy is changed, or may outlive its turn"
	case index != nil && !fn.Fixed(index):
		return "the loop changes its index"
	case !fn.Region(loop.Body).Keeps(loop.X):
		return "the loop may change what it ranges over"
	case slices.ContainsFunc(fn.Uses(element), overwritten):
		return "the element may be written before its copy is read"
	case redeclaredIn(fn, loop.Body, element.Name()) || facts.Any(loop.X, func(id *ast.Ident) bool { return index != nil && id.Name == index.Name() }):
		return "the loop reuses a name"
	}
	return ""
}

func rangeByIndex(fn *facts.Func, loop *ast.RangeStmt, element *types.Var) *change {
	c := newChange(fn)
	index := fn.File.Text(loop.Key)
	if facts.IsBlank(loop.Key) {
		index = c.local("i", "j", "index")
	}
	c.replaceSpan(loop.Key.Pos(), loop.Value.End(), index)
	c.above(loop.Body.List[0], fmt.Sprintf("%s := &%s[%s]", element.Name(), c.primary(wholeOfPrefix(fn, loop.X)), index))
	for _, use := range fn.Uses(element) {
		// A selector and an index go through a pointer by themselves.
		_, selected := fn.Parent(use).(*ast.SelectorExpr)
		at, indexed := fn.Parent(use).(*ast.IndexExpr)
		if !selected && (!indexed || ast.Unparen(at.X) != use) {
			c.replace(use, "*"+use.Name)
		}
	}
	return c.titled("range over %s by index", abridged(fn.File.Text(loop.X)))
}

// wholeOfPrefix returns the slice s for "s[:n]", whose indices are the same, and
// any other expression as it is.
func wholeOfPrefix(fn *facts.Func, e ast.Expr) ast.Expr {
	if prefix, ok := e.(*ast.SliceExpr); ok && prefix.Low == nil && prefix.High != nil && isSlice(fn, prefix.X) && withinLength(fn, prefix) {
		return prefix.X
	}
	return e
}

// primary returns the text of e, in parentheses if an index or a selector after it needs them.
func (c *change) primary(e ast.Expr) string {
	switch e.(type) {
	case *ast.StarExpr, *ast.UnaryExpr, *ast.BinaryExpr:
		return "(" + c.text(e) + ")"
	}
	return c.text(e)
}
