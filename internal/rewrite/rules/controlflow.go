package rules

// This file has questions about the ways in which code may be left or entered again.

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

func panicsOnPurpose(fn *facts.Func, n ast.Node) bool {
	return facts.Reaches(fn.Package, n, func(call *ast.CallExpr) bool { return fn.Callee(call) == "panic" })
}

// mayLeave reports whether n may be left other than by its end, short of a panic that it does not ask for.
func mayLeave(fn *facts.Func, n ast.Node) bool {
	owner := fn.Owner(n)
	return panicsOnPurpose(fn, n) || facts.Any(n, func(stmt ast.Stmt) bool {
		switch stmt := stmt.(type) {
		case *ast.ReturnStmt:
			return fn.Owner(stmt) == owner
		case *ast.BranchStmt:
			loop := fn.Loop(stmt)
			leavesForOuterLoop := loop != nil && !facts.Contains(n, loop)
			return stmt.Label != nil || leavesForOuterLoop
		}
		return false
	})
}

// recurs reports whether n may call the function that it is in: by its name, as a
// value, or through an interface.
func recurs(fn *facts.Func, n ast.Node) bool {
	var variable *types.Var
	if literal, ok := fn.Owner(n).(*ast.FuncLit); ok {
		variable = fn.Var(fn.Target(literal))
	}
	decl, _ := fn.Decl.(*ast.FuncDecl)
	return facts.Reaches(fn.Package, n, func(id *ast.Ident) bool {
		named, isFunction := fn.Info.Uses[id].(*types.Func)
		if !isFunction || decl == nil || named.Name() != decl.Name.Name {
			return variable != nil && fn.Var(id) == variable
		}
		receiver := named.Signature().Recv()
		mayDispatchHere := receiver != nil && types.IsInterface(receiver.Type()) && decl.Recv != nil
		return named.Origin() == fn.Info.Defs[decl.Name] || mayDispatchHere
	})
}

// givesBack reports whether ret mentions v, or returns it as a named result.
func givesBack(fn *facts.Func, ret *ast.ReturnStmt, v *types.Var) bool {
	bare := ret.Results == nil && v.Kind() == types.ResultVar && fn.Owner(ret) == fn.Owner(fn.Declarer(v))
	return bare || fn.Mentions(ret, v)
}

// breaks reports whether a branch statement may end loop, or a loop inside it.
func breaks(fn *facts.Func, loop ast.Stmt) bool {
	return facts.Any(loop, func(branch *ast.BranchStmt) bool {
		if branch.Label != nil || branch.Tok != token.BREAK {
			return branch.Label != nil
		}
		for n := fn.Parent(branch); ; n = fn.Parent(n) {
			switch n.(type) {
			case *ast.CaseClause, *ast.CommClause:
				return false
			case *ast.ForStmt, *ast.RangeStmt:
				return true
			}
		}
	})
}

// jumpsOut reports whether loop has a break or continue for a statement around it.
func jumpsOut(fn *facts.Func, loop ast.Stmt) bool {
	return facts.Any(loop, func(b *ast.BranchStmt) bool {
		return b.Label != nil && fn.Info.Uses[b.Label].Pos() < fn.Statement(loop).Pos()
	})
}

func leaves(fn *facts.Func, block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch last := block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return last.Tok == token.BREAK || last.Tok == token.CONTINUE
	case *ast.ExprStmt:
		switch fn.Callee(last.X) {
		case "panic", "os.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln", "log.Panic", "log.Panicf", "log.Panicln":
			return true
		}
	}
	return false
}

// mayRecover reports whether a deferred call could return the named results after a panic.
func mayRecover(fn *facts.Func) bool {
	return facts.Any(fn.Body, func(d *ast.DeferStmt) bool { return !strings.HasPrefix(fn.Callee(d.Call), "(*sync.") })
}

// isPlainIf reports whether stmt has neither an init statement nor an else.
func isPlainIf(stmt *ast.IfStmt) bool { return stmt.Init == nil && stmt.Else == nil }
