package rules

// This file recognises loops that drop the empty strings from a sequence.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/rules/facts"
)

// An emptyFilter is a loop that appends its non-empty elements to an empty slice.
type emptyFilter struct {
	loop   *ast.RangeStmt
	append *ast.AssignStmt
	result emptyVariable
}

// split returns the split that the loop ranges over, or nil.
func (f emptyFilter) split(fn *facts.Func) *ast.CallExpr {
	return fn.Call(rangedOnce(fn, f.loop, f.result.stmt), "strings.Split", "strings.SplitSeq")
}

// wholeFilter matches a function that does nothing but filter, perhaps after a
// split, and return the result.
func wholeFilter(fn *facts.Func, decl *ast.FuncDecl) (filter emptyFilter, ok bool) {
	body := decl.Body.List
	if len(body) < 2 {
		return filter, false
	}
	loop, isLoop := body[len(body)-2].(*ast.RangeStmt)
	ret, isReturn := body[len(body)-1].(*ast.ReturnStmt)
	if !isLoop || !isReturn {
		return filter, false
	}
	if filter, ok = asEmptyFilter(fn, loop); !ok {
		return filter, false
	}
	stray := func(stmt ast.Stmt) bool {
		return stmt != filter.result.stmt && (filter.split(fn) == nil || !facts.Contains(stmt, filter.split(fn)))
	}
	returns := len(ret.Results) == 0 && filter.result.stmt == nil || len(ret.Results) == 1 && fn.Var(ret.Results[0]) == filter.result.v
	return filter, returns && !slices.ContainsFunc(body[:len(body)-2], stray)
}

func asEmptyFilter(fn *facts.Func, loop *ast.RangeStmt) (emptyFilter, bool) {
	element := loop.Key
	if _, isSeq := fn.Underlying(loop.X).(*types.Signature); !isSeq {
		if element = loop.Value; !facts.IsBlank(loop.Key) {
			return emptyFilter{}, false
		}
	}
	part := fn.Declared(element)
	if part == nil {
		return emptyFilter{}, false
	}
	assign, value := selfAppend(fn, keptUnlessEmpty(fn, loop.Body.List, part))
	if assign == nil || fn.Var(value) != part {
		return emptyFilter{}, false
	}
	result, ok := emptyBefore(fn, fn.Local(assign.Lhs[0]), loop)
	return emptyFilter{loop, assign, result}, ok && isStrings(result.v.Type()) && hasPlainRoom(fn, result, loop)
}

// hasPlainRoom reports whether the result's capacity, if it has one, is a literal
// or the length of what loop ranges over, so that nothing is lost with it.
func hasPlainRoom(fn *facts.Func, result emptyVariable, loop *ast.RangeStmt) bool {
	_, literal := result.room.(*ast.BasicLit)
	length := fn.Call(result.room, "len")
	return result.room == nil || literal || length != nil && fn.Var(loop.X) != nil && fn.Same(length.Args[0], loop.X)
}

// keptUnlessEmpty returns the one statement that body runs, if it does so just when part is not empty.
func keptUnlessEmpty(fn *facts.Func, body []ast.Stmt, part *types.Var) ast.Stmt {
	if len(body) == 0 {
		return nil
	}
	test, ok := body[0].(*ast.IfStmt)
	if !ok || test.Init != nil || test.Else != nil || len(test.Body.List) != 1 {
		return nil
	}
	empty, ok := testsEmptiness(fn, test.Cond, part)
	skip, _ := test.Body.List[0].(*ast.BranchStmt)
	switch {
	case ok && !empty && len(body) == 1:
		return test.Body.List[0]
	case ok && empty && len(body) == 2 && skip != nil && skip.Tok == token.CONTINUE && skip.Label == nil:
		return body[1]
	}
	return nil
}

// testsEmptiness reports whether cond says that part is empty, or says that it is not.
func testsEmptiness(fn *facts.Func, cond ast.Expr, part *types.Var) (empty, ok bool) {
	test, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok {
		return false, false
	}
	x, op, y := test.X, test.Op.String(), test.Y
	if fn.IsConstant(x) {
		x, op, y = y, strings.NewReplacer("<", ">", ">", "<").Replace(op), x
	}
	if length := fn.Call(x, "len"); length != nil && fn.Var(length.Args[0]) == part {
		if n, ok := fn.Int(y); ok {
			op += fmt.Sprint(n)
		}
	} else if s, ok := fn.String(y); ok && s == "" && fn.Var(x) == part {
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
	return next == f.loop || next == f.result.stmt && fn.Next(next) == f.loop
}
