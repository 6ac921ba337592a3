package rules

// This file recognises loops that drop the empty strings from a sequence.

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// An emptyFilter is a loop that appends its non-empty elements to an empty slice.
type emptyFilter struct {
	loop   ast.Stmt
	source ast.Expr // the sequence
	append *ast.AssignStmt
	result emptyVariable
}

// split returns the split that the loop ranges over, or nil.
func (f emptyFilter) split(fn *facts.Func) *ast.CallExpr {
	return fn.Call(heldFor(fn, f.source, f.loop, f.loop, f.result.stmt), "strings.Split", "strings.SplitSeq")
}

// wholeFilter matches a function that does nothing but filter, perhaps after a
// split, and return the result.
func wholeFilter(fn *facts.Func, decl *ast.FuncDecl) (filter emptyFilter, ok bool) {
	body := decl.Body.List
	if len(body) < 2 {
		return filter, false
	}
	ret, isReturn := body[len(body)-1].(*ast.ReturnStmt)
	if !isReturn {
		return filter, false
	}
	filter, ok = asEmptyFilter(fn, body[len(body)-2])
	if !ok {
		return filter, false
	}
	stray := func(stmt ast.Stmt) bool {
		holdsSplit := filter.split(fn) != nil && facts.Contains(stmt, filter.split(fn))
		return stmt != filter.result.stmt && !holdsSplit
	}
	returnsBare := len(ret.Results) == 0 && filter.result.stmt == nil
	returnsByName := len(ret.Results) == 1 && fn.Var(ret.Results[0]) == filter.result.v
	returns := returnsBare || returnsByName
	return filter, returns && !slices.ContainsFunc(body[:len(body)-2], stray)
}

func asEmptyFilter(fn *facts.Func, loop ast.Stmt) (emptyFilter, bool) {
	w, ok := asWalk(fn, loop)
	if !ok {
		return emptyFilter{}, false
	}
	kept, ok := w.unlessEmpty(fn)
	if !ok || len(kept) != 1 {
		return emptyFilter{}, false
	}
	assign, value := selfAppend(fn, kept[0])
	if assign == nil || !w.isElement(fn, value) {
		return emptyFilter{}, false
	}
	result, ok := emptyBefore(fn, fn.Local(assign.Lhs[0]), loop)
	ok = ok && isStrings(result.v.Type()) && hasPlainRoom(fn, result, w.source)
	return emptyFilter{loop, w.source, assign, result}, ok
}

// hasPlainRoom reports whether the result's capacity, if it has one, is a literal
// or the length of the source, so that nothing is lost with it.
func hasPlainRoom(fn *facts.Func, result emptyVariable, source ast.Expr) bool {
	_, literal := result.room.(*ast.BasicLit)
	length := fn.Call(result.room, "len")
	isSourcesLength := length != nil && fn.Var(source) != nil && fn.Same(length.Args[0], source)
	return result.room == nil || literal || isSourcesLength
}

// unlessEmpty returns the statements that the loop runs, if it does nothing for an empty element.
func (w walk) unlessEmpty(fn *facts.Func) (kept []ast.Stmt, ok bool) {
	test, ok := w.body[0].(*ast.IfStmt)
	if !ok || test.Else != nil || len(test.Body.List) == 0 {
		return nil, false
	}
	empty, ok := w.testsEmptiness(fn, test.Cond)
	if !empty {
		return test.Body.List, ok && len(w.body) == 1
	}
	skip, _ := test.Body.List[0].(*ast.BranchStmt)
	return w.body[1:], ok && skip != nil && skip.Tok == token.CONTINUE && skip.Label == nil
}

// testsEmptiness reports whether cond says that the element is empty, or says that it is not.
func (w walk) testsEmptiness(fn *facts.Func, cond ast.Expr) (empty, ok bool) {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok {
		return false, false
	}
	x, op, y := test.X, test.Op.String(), test.Y
	if fn.IsConstant(x) {
		x, op, y = y, strings.NewReplacer("<", ">", ">", "<").Replace(op), x
	}
	if length := fn.Call(x, "len"); length != nil && w.isElement(fn, length.Args[0]) {
		if n, ok := fn.Int(y); ok && fn.Portable(y) {
			op += fmt.Sprint(n)
		}
	} else if s, ok := fn.String(y); ok && s == "" && fn.Portable(y) && w.isElement(fn, x) {
		op += "0"
	}
	empty = slices.Contains([]string{"==0", "<=0", "<1"}, op)
	return empty, empty || slices.Contains([]string{"!=0", ">0", ">=1"}, op)
}

func (f emptyFilter) onlyReturnedBy(fn *facts.Func, ret *ast.ReturnStmt) bool {
	return f.result.stmt != nil && len(ret.Results) == 1 && fn.Var(ret.Results[0]) == f.result.v
}

// follows reports whether only the result's declaration comes between stmt and the loop.
func (f emptyFilter) follows(fn *facts.Func, stmt ast.Stmt) bool {
	next := fn.Next(stmt)
	if next != nil && next == f.result.stmt {
		next = fn.Next(next)
	}
	return next == f.loop
}
