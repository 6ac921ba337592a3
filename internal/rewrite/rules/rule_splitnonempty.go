package rules

// split-nonempty splits a string and drops the empty parts in one step:
//
//	var kept []string
//	for _, part := range strings.Split(s, sep) {    or a variable that holds it
//		if part != "" { kept = append(kept, part) }     or len(part) > 0, or the form with continue
//	}                                               or the same by index
//
//	dropEmpty(strings.Split(s, sep))    where dropEmpty is such a loop over its parameter
//
// A loop that only ranges over the result needs no slice at all:
//
//	for _, part := range segments(s)    where segments is either of the above
//	for _, part := range strings.Split(s, sep) { if part == "" { continue }; … }    before go 1.24

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var splitNonEmpty = newRule("split-nonempty", "drop the empty parts while splitting", findSplitFilters,
	mayLose("on long parts").except("where it does not scan byte by byte"))

// A splitFilter is code whose value is the non-empty parts of a split.
type splitFilter struct {
	split    *ast.CallExpr
	neverNil bool
	costly   []ast.Node
	replace  func(c *change, parts string)
	rewrite  func(c *change, template string) // if the filter is a whole function, and the new code fits there
}

func findSplitFilters(fn *facts.Func) (found []finding) {
	for n := range ast.Preorder(fn.Body) {
		if loop, ok := n.(*ast.RangeStmt); ok {
			found = append(found, findPartsLoop(fn, loop)...)
		}
		f, ok := asSplitFilter(fn, n)
		if !ok {
			continue
		}
		detail := fn.File.Text(f.split.Args[0])
		switch {
		case slices.ContainsFunc(f.costly, func(n ast.Node) bool { return dependsOnCapacity(fn, n) }):
			found = append(found, refuse(detail, f.split, becauseCapacity))
		case fn.Callee(f.split) == "strings.SplitSeq":
			const why = "it would make room for the empty parts too; that is safe only if they are few"
			found = append(found, refuse(detail, f.split, why))
		case slices.ContainsFunc(f.costly, func(n ast.Node) bool { return leavesGrown(fn, n) }):
			found = append(found, refuse(detail, f.split, becauseHandedOver))
		default:
			found = append(found, offer(detail, f.costly, f.changes(fn)...))
		}
	}
	return found
}

func asSplitFilter(fn *facts.Func, n ast.Node) (splitFilter, bool) {
	switch n := n.(type) {
	case *ast.RangeStmt, *ast.ForStmt:
		return inlineFilter(fn, n.(ast.Stmt))
	case *ast.CallExpr:
		return calledFilter(fn, n)
	}
	return splitFilter{}, false
}

// dependsOnCapacity reports whether the slice that n yields or appends to is put
// to a use that its capacity could affect.
func dependsOnCapacity(fn *facts.Func, n ast.Node) bool {
	if assign, ok := n.(*ast.AssignStmt); ok {
		return !capacityUnseen(fn, fn.Var(assign.Lhs[0]))
	}
	call, ok := n.(*ast.CallExpr)
	return ok && fn.Declaration(call) != nil && !valueCapacityUnseen(fn, call)
}

// leavesGrown reports whether the slice that n yields or appends to is appended to
// again, and then leaves the function.
func leavesGrown(fn *facts.Func, n ast.Node) bool {
	var v *types.Var
	switch n := n.(type) {
	case *ast.AssignStmt:
		v = fn.Local(n.Lhs[0])
	case *ast.CallExpr:
		v = fn.Local(fn.Target(n))
	}
	return v != nil && exitsOf(fn, v) != nil && slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		call, ok := fn.Parent(id).(*ast.CallExpr)
		return ok && appendedTo(fn, call) == id && id.Pos() > n.End()
	})
}

func (f splitFilter) changes(fn *facts.Func) (changes []*change) {
	build := func(template, how string) {
		c := newChange(fn).winsIf(template == compactTemplate(f.neverNil))
		if f.rewrite != nil {
			f.rewrite(c, template)
			changes = append(changes, c.titled("%s", how))
			return
		}
		name := c.helper(template, "splitNonEmpty", "nonEmptyParts", "splitSkippingEmpty")
		f.replace(c, fmt.Sprintf("%s(%s, %s)", name, c.text(f.split.Args[0]), c.text(f.split.Args[1])))
		changes = append(changes, c.titled("%s, in %s", how, name))
	}
	if separator, _ := fn.String(f.split.Args[1]); len(separator) == 1 && fn.Portable(f.split.Args[1]) {
		build(scanTemplate(f.neverNil), "collect the non-empty parts in one scan")
	}
	build(compactTemplate(f.neverNil), "drop the empty parts in place")
	return changes
}

// inlineFilter matches a filtering loop over a split.
func inlineFilter(fn *facts.Func, loop ast.Stmt) (splitFilter, bool) {
	filter, ok := asEmptyFilter(fn, loop)
	if !ok || !fn.Listed(loop) {
		return splitFilter{}, false
	}
	split := filter.split(fn)
	if split == nil {
		return splitFilter{}, false
	}
	// The split stays where it is, and the result is declared there.
	if !filter.result.canMoveTo(fn, fn.Statement(split)) {
		return splitFilter{}, false
	}
	return filter.inPlaceOf(fn, split), true
}

// inPlaceOf plans the edits that put new code where the filter's split is.
func (filter emptyFilter) inPlaceOf(fn *facts.Func, split *ast.CallExpr) splitFilter {
	loop, home, result := filter.loop, fn.Statement(split), filter.result
	f := splitFilter{split: split, neverNil: !result.isNil, costly: []ast.Node{split, filter.append}}
	ret, _ := fn.Next(loop).(*ast.ReturnStmt)
	put := func(c *change, code string, going ...ast.Stmt) {
		for _, stmt := range going {
			if stmt != nil && stmt != home {
				c.cutInto(stmt, home)
			}
		}
		c.replace(home, code)
	}
	f.replace = func(c *change, parts string) {
		isCompact := home == loop || filter.follows(fn, home)
		if ret != nil && filter.onlyReturnedBy(fn, ret) && isCompact {
			put(c, "return "+parts, result.stmt, loop, ret)
		} else {
			put(c, result.v.Name()+choice(result.stmt == nil, " = ", " := ")+parts, result.stmt, loop)
		}
	}
	body := splitterBody{split.Args[0], split.Args[1], result.v}
	if decl, ok := fn.Decl.(*ast.FuncDecl); ok && body.fits(fn, home) {
		if whole, ok := wholeFilter(fn, decl); ok && whole.loop == loop && decl.Type.Results.NumFields() == 1 {
			f.rewrite = func(c *change, template string) { put(c, body.code(c, template), result.stmt, loop, ret) }
		}
	}
	return f
}

// calledFilter matches a call of a filtering function on a split.
func calledFilter(fn *facts.Func, call *ast.CallExpr) (splitFilter, bool) {
	decl := fn.Declaration(call)
	if decl == nil || decl.Recv != nil || len(call.Args) != 1 || isWholeStatement(fn, call) {
		return splitFilter{}, false
	}
	arg, holder := call.Args[0], ast.Stmt(nil)
	if v := fn.Local(arg); v != nil && len(fn.Uses(v)) == 1 {
		def, _ := fn.Definition(v)
		isJustBefore := def.Alone && def.Value != nil && fn.Next(def.Stmt) == fn.Statement(call) && !fn.HasGoto()
		if isJustBefore && fn.Harmless(def.Value) && fn.Leads(arg) && fn.Visible(def.Value, call.Pos()) {
			arg, holder = def.Value, def.Stmt
		}
	}
	split, param := fn.Call(arg, "strings.Split"), fn.Parameter(call.Args[0])
	if split == nil || param == nil || !isStrings(fn.Info.TypeOf(call)) {
		return splitFilter{}, false
	}
	filter, ok := wholeFilter(fn, decl)
	if !ok || fn.Var(filter.source) != param {
		return splitFilter{}, false
	}
	replace := func(c *change, parts string) {
		if holder != nil {
			c.cutInto(holder, fn.Statement(call))
		}
		c.replace(call, parts)
		c.removeIfLastCall(decl)
	}
	costly := []ast.Node{split, call}
	return splitFilter{split: split, neverNil: !filter.result.isNil, costly: costly, replace: replace}, true
}

// removeIfLastCall removes a function of this file whose only call is going.
func (c *change) removeIfLastCall(decl *ast.FuncDecl) {
	obj := c.fn.Info.Defs[decl.Name]
	if c.fn.Internal(obj) && len(c.fn.Uses(obj)) == 1 && facts.Contains(c.fn.File.Syntax, decl) && decl != c.fn.Decl {
		c.removeDeclaration(decl)
	}
}
