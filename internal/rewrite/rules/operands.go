package rules

// This file has small questions about calls and their operands.

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

// textOf returns x if e is []byte(x), and otherwise e.
func textOf(fn *facts.Func, e ast.Expr) ast.Expr {
	if operand := fn.Converted(e); operand != nil && isSliceOf(fn.Info.TypeOf(e), types.Byte) {
		return operand
	}
	return e
}

// isWholeStatement reports whether call stands where no other expression could.
func isWholeStatement(fn *facts.Func, call *ast.CallExpr) bool {
	switch fn.Parent(call).(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// unchangedBy reports whether operand is the same before and after other is evaluated.
func unchangedBy(fn *facts.Func, operand, other ast.Expr) bool {
	address, ok := ast.Unparen(operand).(*ast.UnaryExpr)
	isVariablesAddress := ok && address.Op == token.AND && fn.Var(address.X) != nil
	return fn.Pure(other) || isVariablesAddress || fn.Region(other).Keeps(operand)
}

// regionBetween sums up what may run after stmt and before n, which is in a later statement of its list.
func regionBetween(fn *facts.Func, stmt ast.Stmt, n ast.Node) *facts.Region {
	return fn.Region(slices.DeleteFunc(fn.Before(n, stmt), func(earlier ast.Node) bool { return earlier == stmt })...)
}

// raceToPanic reports whether the order of the operands may decide which panic
// happens. A call keeps its place ahead of what follows it.
func raceToPanic(fn *facts.Func, operands ...ast.Expr) bool {
	for i, a := range operands {
		for _, b := range operands[:i] {
			mayDiffer := !fn.Ordered(b) && fn.Effects(a).Races(fn.Effects(b))
			if mayDiffer && fn.MayPanicAfter(a, b) && fn.MayPanicAfter(b, a) {
				return true
			}
		}
	}
	return false
}

// racesEarlier reports whether e may panic in another way than an operand to its
// left. That shows when e becomes a call or stops being one, as calls run first.
func racesEarlier(fn *facts.Func, e ast.Expr, mine facts.Effect) bool {
	return slices.ContainsFunc(fn.Before(e, fn.Statement(e)), func(n ast.Node) bool {
		operand, ok := n.(ast.Expr)
		if !ok {
			return false
		}
		switch parent := fn.Parent(operand).(type) {
		case *ast.IfStmt:
			return false
		case *ast.BinaryExpr:
			if facts.IsLogical(parent.Op) {
				return false
			}
		}
		return fn.Effects(operand).Races(mine)
	})
}

// pureAfter reports whether the operands that follow e in a call or a statement change nothing.
func pureAfter(fn *facts.Func, e ast.Expr, within ast.Node) bool {
	stmt := facts.Enclosing[ast.Stmt](fn.Package, e)
	return !facts.Any(within, func(later ast.Expr) bool {
		return later.Pos() >= e.End() && facts.Enclosing[ast.Stmt](fn.Package, later) == stmt && !fn.Pure(later)
	})
}

// isCheap reports whether e may as well be evaluated twice.
func isCheap(fn *facts.Func, e ast.Expr) bool {
	calls := facts.Any(e, func(call *ast.CallExpr) bool {
		return fn.Callee(call) != "len" && !fn.Info.Types[call.Fun].IsType()
	})
	return !calls && !facts.Has[*ast.CompositeLit](e) && fn.Pure(e)
}

// measured returns x for "len(x)", and any other expression as it is.
func measured(fn *facts.Func, e ast.Expr) ast.Expr {
	if length := fn.Call(e, "len"); length != nil {
		return length.Args[0]
	}
	return e
}

// runeConversions yields each "[]rune(s)".
func runeConversions(fn *facts.Func) iter.Seq[*ast.CallExpr] {
	return func(yield func(*ast.CallExpr) bool) {
		for call := range facts.All[*ast.CallExpr](fn.Body) {
			text := fn.Converted(call)
			ofRunes := text != nil && isSliceOf(fn.Info.TypeOf(call).Underlying(), types.Rune)
			if ofRunes && fn.IsBasic(text, types.IsString) && !yield(call) {
				return
			}
		}
	}
}

// methodOn returns the call of a method on e, or nil.
func methodOn(fn *facts.Func, e ast.Expr) *ast.CallExpr {
	if sel, ok := fn.Parent(e).(*ast.SelectorExpr); ok {
		if call, ok := fn.Parent(sel).(*ast.CallExpr); ok && ast.Unparen(call.Fun) == sel {
			return call
		}
	}
	return nil
}
