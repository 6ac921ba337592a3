package rules

// range-index reads big elements where they are, instead of copying each:
//
//	for _, x := range items {     or "i, x"; a slice or an array
//		… x.field …
//	}

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var rangeIndex = newRule("range-index", "range by index, without copying each element", findCopyingRanges,
	winsAtAnySize())

// minCopiedSize is the size in bytes from which the compiler is sure to copy an
// element through memory.
const minCopiedSize = 48

// maxFieldCopies is how many fields still read well as variables of their own.
const maxFieldCopies = 3

// A copyingRange copies each element into a variable.
type copyingRange struct {
	loop    *ast.RangeStmt
	element *types.Var
}

func findCopyingRanges(fn *facts.Func) (found []finding) {
	for loop := range facts.All[*ast.RangeStmt](fn.Body) {
		r := copyingRange{loop, fn.Declared(loop.Value)}
		if r.element == nil || !isIndexable(fn, loop.X) || roughSize(r.element.Type()) < minCopiedSize {
			continue
		}
		detail := fn.File.Text(loop.X)
		if why := r.whyNot(fn); why != "" {
			found = append(found, refuse(detail, loop.Value, why))
		} else {
			costly := append([]ast.Node{loop.Value}, nodesOf(fn.Uses(r.element))...)
			found = append(found, offer(detail, costly, r.rewrite(fn)))
		}
	}
	return found
}

// isIndexable matches a slice, or an array whose elements can be reached again at no cost.
func isIndexable(fn *facts.Func, e ast.Expr) bool {
	if t, ok := fn.Underlying(e).(*types.Array); ok {
		// A range without a value does not evaluate an array, so a panic would move.
		return isCheap(fn, e) && fn.Info.Types[e].Addressable() && fn.Effects(e)&facts.Panic == 0 && t.Len() > 0
	}
	return isSlice(fn, e)
}

func (r copyingRange) whyNot(fn *facts.Func) string {
	index := fn.Declared(r.loop.Key)
	switch {
	case fn.HasGoto():
		return becauseGoto
	case !fn.OnlyRead(r.element):
		return "the copy is changed, or may outlive its turn"
	case index != nil && !fn.Fixed(index):
		return "the loop changes its index"
	case !isSlice(fn, r.loop.X) && !r.canNameAgain(fn):
		return "the loop may change the array, or hides its name"
	case r.mayBeOverwritten(fn) && r.fewFields(fn) == nil:
		return "the element may be written before its copy is read"
	case redeclaredIn(fn, r.loop.Body, r.element.Name()):
		return "the loop reuses a name"
	}
	return ""
}

// canNameAgain reports whether what the loop ranges over means the same in each turn.
func (r copyingRange) canNameAgain(fn *facts.Func) bool {
	index := fn.Declared(r.loop.Key)
	return isCheap(fn, r.loop.X) && fn.Region(r.loop.Body).Keeps(r.loop.X) &&
		!facts.Any(r.loop.X, func(id *ast.Ident) bool { return index != nil && id.Name == index.Name() })
}

func (r copyingRange) mayBeOverwritten(fn *facts.Func) bool {
	return !r.ownsElements(fn) && slices.ContainsFunc(fn.Uses(r.element), func(use *ast.Ident) bool {
		return !fn.LeavesAlone(r.element.Type(), fn.UpToRead(use, r.loop.Body.List[0])...)
	})
}

// ownsElements reports whether the loop ranges over a slice that was made in its function, that
// no call can reach, and that the loop only reads.
func (r copyingRange) ownsElements(fn *facts.Func) bool {
	v := fn.Local(r.loop.X)
	return isSlice(fn, r.loop.X) && fn.Unshared(v, r.loop) && every(fn.Uses(v), func(use *ast.Ident) bool {
		at, isIndexed := fn.Parent(use).(*ast.IndexExpr)
		isRead := isIndexed && fn.Access(at) == facts.Read || fn.Callee(fn.Parent(use)) == "len"
		return isRead || !facts.Contains(r.loop.Body, use)
	})
}

// fewFields returns the fields that the loop reads, if it needs no more of the
// element than those and they are the smaller part of it.
func (r copyingRange) fewFields(fn *facts.Func) (fields []types.Object) {
	for _, use := range fn.Uses(r.element) {
		sel, _ := fn.Parent(use).(*ast.SelectorExpr)
		picked := fn.Info.Selections[sel]
		if picked == nil || picked.Kind() != types.FieldVal || picked.Indirect() {
			return nil
		}
		fields = appendNew(fields, picked.Obj())
	}
	size := 0.0
	for _, field := range fields {
		size += roughSize(field.Type())
	}
	if len(fields) > maxFieldCopies || 2*size > roughSize(r.element.Type()) {
		return nil
	}
	return fields
}

func (r copyingRange) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	index := fn.File.Text(r.loop.Key)
	if facts.IsBlank(r.loop.Key) {
		index = c.local("i", "j", "index")
	}
	c.replaceSpan(r.loop.Key.Pos(), r.loop.Value.End(), index)
	if place := r.nameSource(c) + "[" + index + "]"; r.mayBeOverwritten(fn) {
		r.copyFields(c, place)
	} else {
		r.pointAt(c, place)
	}
	return c.titled("range over %s by index", abridged(fn.File.Text(r.loop.X)))
}

// nameSource returns code for what the loop ranges over. It holds a slice in a
// new variable, as the range does, if its expression won't do.
func (r copyingRange) nameSource(c *change) string {
	whole := wholeOfPrefix(c.fn, r.loop.X)
	if _, sliced := whole.(*ast.SliceExpr); !sliced && r.canNameAgain(c.fn) {
		return c.primary(whole)
	}
	name := c.local(camel(subject(c.fn, r.loop.X)), "items", "elements")
	c.before(r.loop, name+" := "+c.text(r.loop.X))
	c.replace(r.loop.X, name)
	return name
}

func (r copyingRange) pointAt(c *change, place string) {
	c.above(r.loop.Body.List[0], r.element.Name()+" := &"+place)
	c.throughPointer(r.element)
}

// copyFields reads the fields when the range would have, so that later writes don't show.
func (r copyingRange) copyFields(c *change, place string) {
	var names, values []string
	for _, field := range r.fewFields(c.fn) {
		name := c.local(camel(field.Name()), camel(r.element.Name(), field.Name()))
		names, values = append(names, name), append(values, place+"."+field.Name())
		for _, use := range c.fn.Uses(r.element) {
			if sel := c.fn.Parent(use).(*ast.SelectorExpr); sel.Sel.Name == field.Name() {
				c.replace(sel, name)
			}
		}
	}
	c.above(r.loop.Body.List[0], strings.Join(names, ", ")+" := "+strings.Join(values, ", "))
}

// wholeOfPrefix returns the slice s for "s[:n]", whose indices are the same, and
// any other expression as it is.
func wholeOfPrefix(fn *facts.Func, e ast.Expr) ast.Expr {
	prefix, ok := e.(*ast.SliceExpr)
	if ok && prefix.Low == nil && prefix.High != nil && isSlice(fn, prefix.X) && fn.WithinLength(prefix) {
		return prefix.X
	}
	return e
}
