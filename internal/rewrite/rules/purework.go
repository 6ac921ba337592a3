package rules

// This file has what the rules that move or skip pure work share.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// assumingNoPanic puts a change in the second tier if work that it skips or moves may panic.
func (c *change) assumingNoPanic(work ...ast.Expr) *change {
	var doubtful []string
	for _, e := range work {
		if c.fn.MayPanic(e) {
			doubtful = appendNew(doubtful, abridged(c.fn.File.Text(e)))
		}
	}
	switch len(doubtful) {
	case 0:
		return c
	case 1:
		return c.assuming("%s always returns, and never panics", doubtful[0])
	}
	return c.assuming("each of %s always returns, and never panics", strings.Join(doubtful, " and "))
}

// endsFunction reports whether a list of statements always ends in a return or a panic.
func endsFunction(fn *facts.Func, list []ast.Stmt) bool {
	block := &ast.BlockStmt{List: list}
	return leaves(fn, block) && !facts.Has[*ast.BranchStmt](block)
}

// isErrorCheck matches "if err != nil", which is seldom true.
func isErrorCheck(fn *facts.Func, n ast.Node) bool {
	stmt, ok := n.(*ast.IfStmt)
	if !ok {
		return false
	}
	test, ok := ast.Unparen(stmt.Cond).(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && fn.IsNil(test.Y) && hasType(fn, test.X, "error")
}

// isOnFailure reports whether n runs only once something has gone wrong.
func isOnFailure(fn *facts.Func, n ast.Node) bool {
	for at := n; at != nil && at != fn.Body; at = fn.Parent(at) {
		if isErrorCheck(fn, fn.Parent(at)) && fn.Parent(at).(*ast.IfStmt).Body == at {
			return true
		}
	}
	return wordsFailure(fn, n)
}

// calledName returns the last word of what a call names: "Split", or "" if there is none.
func calledName(fn *facts.Func, call *ast.CallExpr) string { return subject(fn, call.Fun) }

// isFunctionCall leaves out conversions and builtins.
func isFunctionCall(fn *facts.Func, call *ast.CallExpr) bool {
	called := fn.Info.Types[call.Fun]
	return !called.IsType() && !called.IsBuiltin()
}

func namesVariable(fn *facts.Func, e ast.Expr) bool {
	return facts.Any(e, func(id *ast.Ident) bool { return fn.Var(id) != nil })
}

// isShareableResult reports whether nobody can tell if the result of call is shared with other calls.
func isShareableResult(fn *facts.Func, call *ast.CallExpr) bool {
	t := fn.Info.TypeOf(call)
	return isPlainValue(t) || !isUsedUpByRanging(t, map[types.Type]bool{}) && newReadCheck(fn).value(call)
}

// isUsedUpByRanging reports whether a value may hold a channel, or an iterator that runs only once.
func isUsedUpByRanging(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	if _, isParameter := types.Unalias(t).(*types.TypeParam); isParameter {
		return true
	}
	switch t := t.Underlying().(type) {
	case *types.Signature, *types.Chan:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return isUsedUpByRanging(f.Type(), seen) })
	case *types.Map:
		// Nothing checks what is done with a key.
		return !isPlainValue(t.Key()) || isUsedUpByRanging(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		return isUsedUpByRanging(t.Elem(), seen)
	}
	return false
}

// followedPointers returns the operands whose fields a test is sure to read, if it can
// panic in no other way. The test then panics whenever one of them is nil.
func followedPointers(fn *facts.Func, test ast.Expr) (pointers []ast.Expr) {
	if logic, ok := ast.Unparen(test).(*ast.BinaryExpr); ok && facts.IsLogical(logic.Op) {
		return followedPointers(fn, logic.X)
	}
	if !fn.Pure(test) || fn.Effects(test)&facts.Panic != 0 {
		return nil
	}
	for sel := range facts.All[*ast.SelectorExpr](test) {
		if isOwnField(fn, sel) && fn.RunsWithStatement(sel) {
			pointers = append(pointers, sel.X)
		}
	}
	return pointers
}

// isOwnField matches a field of a local variable, or of what that points to, which is not promoted.
func isOwnField(fn *facts.Func, e *ast.SelectorExpr) bool {
	sel := fn.Info.Selections[e]
	return sel != nil && sel.Kind() == types.FieldVal && len(sel.Index()) == 1 && fn.Local(e.X) != nil
}

// panicsOnlyIfNil reports whether e can panic only because one of the pointers is nil. All such panics are alike.
func panicsOnlyIfNil(fn *facts.Func, e ast.Expr, pointers []ast.Expr) bool {
	var covered []ast.Node
	for field := range facts.All[*ast.SelectorExpr](e) {
		if isOwnField(fn, field) && slices.ContainsFunc(pointers, func(pointer ast.Expr) bool { return fn.Same(field.X, pointer) }) {
			covered = append(covered, field)
		}
	}
	return fn.EffectsExcept(e, covered...)&(facts.Panic|facts.NilPanic) == 0
}
