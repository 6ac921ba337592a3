package advice

// A slice that is searched for an equal element, again and again:
//
//	for _, u := range s.users { if u.id == id { return u } }
//	for _, x := range xs { if slices.Contains(seen, x) { … } }
//
// The slice is a field or a package variable, or outlives a loop around the
// search. The search may be in a helper that is given the slice.

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// shortList is the length up to which a scan is as fast as a map.
const shortList = 8

// A search looks in a list for a key, among the elements or a field of each.
type search struct {
	list, key ast.Expr
	field     string     // with its dot
	at        ast.Node   // a loop, or a call
	test      ast.Expr   // of a loop
	helper    []ast.Node // the loop, if at calls one
}

func linearSearches(c code) (found []Opening) {
	for n := range ast.Preorder(c.Body) {
		s, ok := c.searchLoop(n)
		if call, isCall := n.(*ast.CallExpr); isCall {
			s, ok = c.searchCall(call)
		}
		if ok && c.isIndexable(s) && c.isRepeated(s) {
			o := c.opening(c.mapFor(s), append([]ast.Node{s.at}, s.helper...)...)
			o.ByCall = s.helper != nil
			found = append(found, o)
		}
	}
	return found
}

// searchLoop matches a loop that does nothing but stop at an equal element.
func (c code) searchLoop(n ast.Node) (s search, ok bool) {
	body := facts.LoopBody(n)
	if body == nil || len(body.List) != 1 {
		return s, false
	}
	test, ok := body.List[0].(*ast.IfStmt)
	if !ok || test.Else != nil || test.Init != nil || !endsSearch(test.Body) {
		return s, false
	}
	var element, index *types.Var
	if ranged, isRange := n.(*ast.RangeStmt); isRange {
		s.list, index, element = ranged.X, c.Var(ranged.Key), c.Var(ranged.Value)
	}
	if counter, limit := c.Counter(n.(ast.Stmt)); limit != nil {
		length := c.Call(limit, "len")
		if length == nil {
			return s, false
		}
		s.list, index = length.Args[0], counter
	}
	s.at, s.test = n, test.Cond
	s.key, s.field, ok = c.compared(test.Cond, func(e ast.Expr) bool {
		if item, ok := e.(*ast.IndexExpr); ok && s.list != nil {
			return index != nil && c.Var(item.Index) == index && c.Same(item.X, s.list)
		}
		return element != nil && c.Var(e) == element
	})
	return s, ok && !c.declaredIn(s.key, n)
}

func endsSearch(body *ast.BlockStmt) bool {
	if len(body.List) == 0 {
		return false
	}
	last := body.List[len(body.List)-1]
	branch, ok := last.(*ast.BranchStmt)
	if !ok {
		return is[*ast.ReturnStmt](last)
	}
	return branch.Tok == token.BREAK || branch.Label != nil
}

// compared matches "element.field == key", either way round.
func (c code) compared(test ast.Expr, isElement func(ast.Expr) bool) (key ast.Expr, field string, ok bool) {
	test = ast.Unparen(test)
	if !isOperation(test, token.EQL) {
		return nil, "", false
	}
	equal := test.(*ast.BinaryExpr)
	for _, sides := range [][2]ast.Expr{{equal.X, equal.Y}, {equal.Y, equal.X}} {
		e, field := ast.Unparen(sides[0]), ""
		for sel, ok := e.(*ast.SelectorExpr); ok; sel, ok = e.(*ast.SelectorExpr) {
			e, field = sel.X, "."+sel.Sel.Name+field
		}
		if isElement(e) {
			return sides[1], field, true
		}
	}
	return nil, "", false
}

func (c code) searchCall(call *ast.CallExpr) (s search, ok bool) {
	switch {
	case c.Spreads(call):
	case c.calls(call, "slices.Contains", "slices.Index"):
		return search{list: call.Args[0], key: call.Args[1], at: call}, true
	case c.calls(call, "slices.ContainsFunc", "slices.IndexFunc"):
		return c.searchFunc(call)
	case c.Declaration(call) != nil:
		return c.searchHelper(call, c.Declaration(call))
	}
	return s, false
}

func (c code) searchFunc(call *ast.CallExpr) (s search, ok bool) {
	test, ok := call.Args[1].(*ast.FuncLit)
	if !ok || len(test.Body.List) != 1 {
		return s, false
	}
	ret, ok := test.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return s, false
	}
	s.list, s.at = call.Args[0], call
	s.key, s.field, ok = c.compared(ret.Results[0], func(e ast.Expr) bool {
		return is[*ast.Ident](e) && c.declaredIn(e, test)
	})
	return s, ok && !c.declaredIn(s.key, test)
}

// searchHelper matches a call of a function that searches one parameter for another.
func (c code) searchHelper(call *ast.CallExpr, helper *ast.FuncDecl) (search, bool) {
	argument := func(param ast.Expr) ast.Expr {
		for _, arg := range call.Args {
			if v := c.Parameter(arg); v != nil && v == c.Var(param) {
				return arg
			}
		}
		return nil
	}
	for _, stmt := range helper.Body.List {
		if inner, ok := c.searchLoop(stmt); ok {
			s := search{
				list: argument(inner.list), key: argument(inner.key), field: inner.field, at: call,
				helper: []ast.Node{stmt},
			}
			return s, s.list != nil && s.key != nil
		}
	}
	return search{}, false
}

// isIndexable leaves out text, lists that are known to be short, and keys that never vary.
func (c code) isIndexable(s search) bool {
	slice, ok := c.Underlying(s.list).(*types.Slice)
	if !ok || valuesOf(slice.Elem()) > 0 || c.IsConstant(s.key) || c.IsNil(s.key) {
		return false
	}
	v := c.variable(s.list)
	if v == nil || !c.Fixed(v) || c.Declarer(v) == nil {
		return v != nil
	}
	value := c.Resolve(s.list)
	if spec, ok := c.Parent(c.Declarer(v)).(*ast.ValueSpec); ok && len(spec.Values) == 1 {
		value = spec.Values[0]
	}
	literal, ok := value.(*ast.CompositeLit)
	return !ok || len(literal.Elts) > shortList
}

func (c code) isRepeated(s search) bool {
	if outer := c.Loop(s.at); outer != nil {
		return !c.declaredIn(s.list, outer)
	}
	return c.Local(s.list) == nil
}

func (c code) mapFor(s search) Suggestion {
	list, key := c.quote(s.list), c.quote(s.key)
	index := c.nameOf(s.list, "list") + "Index"
	before := c.quote(s.at)
	if loop, ok := s.at.(ast.Stmt); ok {
		before = sketch(c.header(loop), "\tif "+c.quote(s.test)+" { … }", "}")
	}
	return Suggestion{
		Kind: LinearSearch, Title: "find " + key + " in a map, not by scanning " + list,
		Before: before,
		After: sketch(
			index+" := map["+c.typeName(c.Info.TypeOf(s.key))+"]int{} // once, beside "+list,
			"for i, x := range "+list+" {",
			"\t"+index+"[x"+s.field+"] = i",
			"}",
			"…",
			"i, found := "+index+"["+key+"]"),
		Caution: "The map must follow every change to " + list +
			", and of equal keys it has the last where the scan finds the first. Up to about 8 elements, " +
			"the scan is as fast.",
	}
}
