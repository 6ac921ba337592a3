package rules

// This file lets a rule see a value through the variable that holds it.

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// keeperOf returns the variable that is declared with value, by a statement that
// declares no other and names no type, and that is never assigned again. It may be nil.
func keeperOf(fn *facts.Func, value ast.Expr) (*types.Var, facts.Definition) {
	v := fn.Declared(fn.Target(value))
	def, ok := fn.Definition(v)
	assign, short := def.Stmt.(*ast.AssignStmt)
	isOnlyName := short && len(assign.Lhs) == 1
	declaresNoOther := def.Alone || isOnlyName
	if v == nil || !ok || def.Type != nil || !fn.Fixed(v) || !declaresNoOther {
		return nil, def
	}
	return v, def
}

// standIns returns the places where a call with one string operand is used. These
// are the uses of its variable if the operand is the same at each, and then
// the declaration that can go is returned too. Otherwise it is the call itself.
func standIns(fn *facts.Func, call *ast.CallExpr) (uses []ast.Expr, declaration ast.Stmt) {
	v, def := keeperOf(fn, call)
	operand := fn.Local(call.Args[0])
	differs := func(use *ast.Ident) bool { return !fn.Private(operand, use) || !fn.Visible(call.Args[0], use.Pos()) }
	isFixedString := fn.Fixed(operand) && fn.IsBasic(call.Args[0], types.IsString)
	if v == nil || !def.Alone || !isFixedString || slices.ContainsFunc(fn.Uses(v), differs) {
		return []ast.Expr{call}, nil
	}
	return mentions(fn, v), def.Stmt
}

func mentions(fn *facts.Func, v *types.Var) (uses []ast.Expr) {
	for _, use := range fn.Uses(v) {
		uses = append(uses, use)
	}
	return uses
}

// lengthTaken returns the call of len that e is the operand of, or nil.
func lengthTaken(fn *facts.Func, e ast.Expr) *ast.CallExpr {
	if call, ok := fn.Parent(e).(*ast.CallExpr); ok {
		return fn.Call(call, "len")
	}
	return nil
}

// elementRead returns the expression that reads an element of e, or nil.
func elementRead(fn *facts.Func, e ast.Expr) *ast.IndexExpr {
	if index, ok := fn.Parent(e).(*ast.IndexExpr); ok && ast.Unparen(index.X) == e && fn.Access(index) == facts.Read {
		return index
	}
	return nil
}

// heldFor returns source, or its value if it is a variable that is declared in
// the block of loop and has no other use outside the statements that are going.
func heldFor(fn *facts.Func, source ast.Expr, loop ast.Stmt, going ...ast.Stmt) ast.Expr {
	stays := func(use *ast.Ident) bool {
		return use != source && !slices.ContainsFunc(going, func(stmt ast.Stmt) bool {
			return stmt != nil && facts.Contains(stmt, use)
		})
	}
	if v := fn.Local(source); v != nil && !slices.ContainsFunc(fn.Uses(v), stays) && !fn.HasGoto() {
		def, _ := fn.Definition(v)
		if def.Alone && def.Type == nil && def.Value != nil && fn.Parent(def.Stmt) == fn.Parent(fn.Statement(loop)) {
			return def.Value
		}
	}
	return source
}

// heldJustBefore looks through a variable that the statement before stmt declares
// for this one use. It returns that statement too, or nil.
func heldJustBefore(fn *facts.Func, e ast.Expr, stmt ast.Stmt) (ast.Expr, ast.Stmt) {
	if v := fn.Local(e); v != nil && stmt != nil && len(fn.Uses(v)) == 1 {
		if def, _ := fn.Definition(v); def.Alone && def.Type == nil && def.Value != nil && fn.Next(def.Stmt) == stmt {
			return def.Value, def.Stmt
		}
	}
	return e, nil
}
