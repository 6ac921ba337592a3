package rules

// This file has the part of constant-switch that matches and rewrites one search.

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

// A searchResult is what the code takes from a search.
type searchResult int

const (
	wantsPresence searchResult = iota
	wantsValue
	wantsBoth
)

// A setSearch is one place that looks for a key.
type setSearch struct {
	at    ast.Node // an index expression, a call or a loop
	key   ast.Expr
	wants searchResult
}

// searchAt matches the search of which table, a mention of the set, is a part.
func (s constantSet) searchAt(fn *facts.Func, table ast.Expr) (setSearch, bool) {
	if around := fn.Around(table); around == nil || !facts.Contains(around.Body, table) {
		return setSearch{}, false
	}
	isList := s.valueType == nil
	switch parent := fn.Parent(table).(type) {
	case *ast.IndexExpr:
		if !isList && ast.Unparen(parent.X) == table && fn.Access(parent) == facts.Read {
			return asLookup(fn, parent)
		}
	case *ast.CallExpr:
		if isList && callsContains(fn, parent) && ast.Unparen(parent.Args[0]) == table && !isWholeStatement(fn, parent) {
			return setSearch{at: parent, key: parent.Args[1]}, true
		}
	case *ast.RangeStmt:
		if key := soughtBy(fn, parent); isList && key != nil {
			return setSearch{at: parent, key: key}, true
		}
	}
	return setSearch{}, false
}

func asLookup(fn *facts.Func, lookup *ast.IndexExpr) (setSearch, bool) {
	search := setSearch{at: lookup, key: lookup.Index, wants: wantsValue}
	if _, hasTwoResults := fn.Info.TypeOf(lookup).(*types.Tuple); !hasTwoResults {
		return search, true
	}
	assign, ok := fn.Parent(lookup).(*ast.AssignStmt)
	if !ok {
		return search, false
	}
	search.wants = wantsBoth
	if facts.IsBlank(assign.Lhs[0]) {
		search.wants = wantsPresence
	}
	// A lookup's second result suits any Boolean type, and a function's does not.
	return search, facts.IsBlank(assign.Lhs[1]) || hasType(fn, assign.Lhs[1], "bool")
}

// callsContains matches a call of slices.Contains, or of a function of the package that does the same.
func callsContains(fn *facts.Func, call *ast.CallExpr) bool {
	if fn.Call(call, "slices.Contains") != nil {
		return true
	}
	decl := fn.Declaration(call)
	if decl == nil || decl.Recv != nil || len(call.Args) != 2 || len(decl.Body.List) != 2 || !hasType(fn, call, "bool") {
		return false
	}
	loop, ok := decl.Body.List[0].(*ast.RangeStmt)
	list, key := fn.Parameter(call.Args[0]), fn.Parameter(call.Args[1])
	if !ok || list == nil || key == nil || fn.Var(loop.X) != list || fn.Var(soughtBy(fn, loop)) != key {
		return false
	}
	returns := func(stmt ast.Stmt, name string) bool {
		ret, ok := stmt.(*ast.ReturnStmt)
		if !ok || len(ret.Results) != 1 {
			return false
		}
		id, _ := ret.Results[0].(*ast.Ident)
		return fn.Info.Uses[id] == types.Universe.Lookup(name)
	}
	return returns(onMatch(loop).Body.List[0], "true") && returns(decl.Body.List[1], "false")
}

// soughtBy returns x if loop is "for _, t := range list { if x == t { … } }" and ends at the
// first match, and otherwise nil.
func soughtBy(fn *facts.Func, loop *ast.RangeStmt) ast.Expr {
	element := fn.Declared(loop.Value)
	if element == nil || !facts.IsBlank(loop.Key) || len(fn.Uses(element)) != 1 || !fn.Listed(loop) {
		return nil
	}
	test := onMatch(loop)
	if test == nil || !isPlainIf(test) || !endsSearch(test.Body) {
		return nil
	}
	use := fn.Uses(element)[0]
	comparison, ok := ast.Unparen(test.Cond).(*ast.BinaryExpr)
	if !ok || comparison.Op != token.EQL || fn.Parent(use) != comparison {
		return nil
	}
	key := otherOperand(comparison, use)
	if !fn.Pure(key) || !types.Identical(fn.Info.TypeOf(key), element.Type()) {
		return nil
	}
	return key
}

// onMatch returns the if statement that is the whole body of loop, or nil.
func onMatch(loop *ast.RangeStmt) (test *ast.IfStmt) {
	if len(loop.Body.List) == 1 {
		test, _ = loop.Body.List[0].(*ast.IfStmt)
	}
	return test
}

// endsSearch reports whether body ends in a return or a plain break, and has no other jump.
func endsSearch(body *ast.BlockStmt) bool {
	if len(body.List) == 0 {
		return false
	}
	last := body.List[len(body.List)-1]
	_, returns := last.(*ast.ReturnStmt)
	jump, _ := last.(*ast.BranchStmt)
	breaksOut := jump != nil && jump.Tok == token.BREAK && jump.Label == nil
	return (returns || breaksOut) && !facts.Any(body, func(other *ast.BranchStmt) bool { return other != jump })
}

// keepsOrder reports whether the key is evaluated as before once it is an argument.
func (s setSearch) keepsOrder(fn *facts.Func) bool {
	lookup, ok := s.at.(*ast.IndexExpr)
	if !ok {
		return true
	}
	isSettled := fn.Settled(s.key) && (s.bytes(fn) == nil || fn.Settled(lookup))
	return isSettled && !racesEarlier(fn, lookup, fn.Effects(s.key))
}

// bytes returns b if the key is string(b), or nil.
func (s setSearch) bytes(fn *facts.Func) ast.Expr {
	if operand := fn.Converted(s.key); operand != nil && fn.HoldsBytes(operand) {
		return operand
	}
	return nil
}

// callInstead replaces the search by a call of the named function, which gives the results that are said.
func (s setSearch) callInstead(c *change, function string, gives searchResult) {
	key := s.key
	if operand := s.bytes(c.fn); operand != nil {
		key = operand
	}
	call := function + "(" + c.text(key) + ")"
	if loop, ok := s.at.(*ast.RangeStmt); ok {
		body := onMatch(loop).Body
		if last, ok := body.List[len(body.List)-1].(*ast.BranchStmt); ok {
			c.remove(last)
		}
		c.replace(loop, "if "+call+" "+c.text(body))
		return
	}
	_, hasTwoResults := c.fn.Info.TypeOf(s.at.(ast.Expr)).(*types.Tuple)
	if !hasTwoResults || gives == wantsBoth {
		c.replace(s.at, call)
		return
	}
	assign := c.fn.Parent(s.at).(*ast.AssignStmt)
	present := c.fn.Declared(assign.Lhs[1])
	test, _ := c.fn.Parent(assign).(*ast.IfStmt)
	if test != nil && test.Init == assign && len(c.fn.Uses(present)) == 1 {
		if _, isCondition := unnegated(test.Cond).(*ast.Ident); isCondition && c.fn.Mentions(test.Cond, present) {
			c.replaceSpan(assign.Pos(), test.Cond.End(), choice(unnegated(test.Cond) == test.Cond, "", "!")+call)
			return
		}
	}
	c.replace(assign, c.text(assign.Lhs[1])+" "+assign.Tok.String()+" "+call)
}

// unnegated returns x for "!x", and any other expression as it is.
func unnegated(e ast.Expr) ast.Expr {
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return not.X
	}
	return e
}
