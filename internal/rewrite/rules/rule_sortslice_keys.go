package rules

// This file rewrites a comparison that has several statements, as one by several keys does.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// byManyKeys gives a comparison that is negative exactly where less was true, which is all
// that the sorts of package slices ask of it.
func (s sorting) byManyKeys(fn *facts.Func) []finding {
	tests, elements := s.returnedTests(fn), s.indexedElements(fn)
	if tests == nil || elements == nil || !facts.Contains(s.call, s.less) {
		return nil
	}
	detail := fn.File.Text(s.slice)
	typ, canSpell := spellType(fn, sliceElement(fn, s.slice), s.stmt.Pos())
	why := cmp.Or(
		choice(fn.File.Allows("go1.21"), "", "it needs go 1.21 or later in go.mod"),
		choice(canSpell, "", "the type of the elements cannot be written here"),
		s.whyNotByValue(fn, tests, slices.Concat(elements...)))
	if why != "" {
		return []finding{refuse(detail, s.call, why)}
	}
	c := newChange(fn)
	names := s.nameElements(c, elements)
	for _, test := range tests {
		// The operands keep their order, in case both panic.
		c.replace(test, fmt.Sprintf("%s%s(%s, %s)", choice(test.Op == token.GTR, "-", ""), c.comparerOf(test.X), c.text(test.X), c.text(test.Y)))
	}
	sorter := c.pkg("slices") + choice(fn.Callee(s.call) == "sort.SliceStable", ".SortStableFunc", ".SortFunc")
	c.replace(s.less.Type, fmt.Sprintf("func(%s, %s %s) int", names[0], names[1], typ))
	c.replace(s.call.Fun, sorter)
	c.winsIf(isSmallElement(sliceElement(fn, s.slice)))
	return []finding{offer(detail, []ast.Node{s.call}, c.titled("sort %s with %s", abridged(detail), sorter))}
}

// nameElements returns the two new parameters. They take over from "a, b := s[i], s[j]", if that is all there is.
func (s sorting) nameElements(c *change, elements [][]ast.Expr) []string {
	first, ok := s.less.Body.List[0].(*ast.AssignStmt)
	isAll := ok && len(first.Lhs) == 2 && len(elements[0]) == 1 && slices.Equal(first.Rhs, slices.Concat(elements...))
	if isAll && c.fn.Declared(first.Lhs[0]) != nil && c.fn.Declared(first.Lhs[1]) != nil {
		c.remove(first)
		return []string{c.fn.File.Text(first.Lhs[0]), c.fn.File.Text(first.Lhs[1])}
	}
	names := []string{c.local("a", "x"), c.local("b", "y")}
	for i, name := range names {
		for _, element := range elements[i] {
			c.replace(element, name)
		}
	}
	return names
}

// returnedTests returns what the comparison returns, if each is "a < b" or "a > b".
func (s sorting) returnedTests(fn *facts.Func) (tests []*ast.BinaryExpr) {
	if len(s.less.Body.List) < 2 || facts.Has[*ast.FuncLit](s.less.Body) || s.less.Type.Results.List[0].Names != nil {
		return nil
	}
	for ret := range facts.All[*ast.ReturnStmt](s.less.Body) {
		test, ok := ret.Results[0].(*ast.BinaryExpr)
		if !ok || test.Op != token.LSS && test.Op != token.GTR || fn.IsConstant(test.X) || fn.IsConstant(test.Y) {
			return nil
		}
		tests = append(tests, test)
	}
	return tests
}

// indexedElements returns the "slice[i]" for each of the two indices, if they have no other use.
func (s sorting) indexedElements(fn *facts.Func) (elements [][]ast.Expr) {
	for index := range fn.Info.TypeOf(s.less).(*types.Signature).Params().Variables() {
		var own []ast.Expr
		for _, use := range fn.Uses(index) {
			at, ok := fn.Parent(use).(*ast.IndexExpr)
			if !ok || !fn.Same(at.X, s.slice) {
				return nil
			}
			own = append(own, at)
		}
		elements = append(elements, own)
	}
	return elements
}

func (s sorting) whyNotByValue(fn *facts.Func, tests []*ast.BinaryExpr, elements []ast.Expr) string {
	isOrdered := func(test *ast.BinaryExpr) bool {
		return facts.MadeOf(fn.Info.TypeOf(test.X), types.IsInteger|types.IsString)
	}
	isRead := func(e ast.Expr) bool { return fn.Access(e) == facts.Read }
	// An element is now read before the comparison starts, which shows only if that writes.
	writesOutside := facts.Any(s.less.Body, func(e ast.Expr) bool {
		v := fn.Storage(e)
		isOwn := v != nil && s.less.Pos() <= v.Pos() && v.Pos() < s.less.End()
		return fn.Info.Types[e].Assignable() && fn.Access(e) == facts.Write && !isOwn
	})
	switch {
	case !every(tests, isOrdered):
		return becauseFloats
	case !every(tests, func(test *ast.BinaryExpr) bool { return fn.PortableType(test.X) && fn.PortableType(test.Y) }):
		return becauseBuilds
	case !s.namesOneSlice(fn):
		return becauseOtherSlice
	case !fn.Pure(s.less.Body) || writesOutside || !every(elements, isRead):
		return becauseKeyEffect
	}
	return ""
}
