package rules

// This file decides whether anyone can see the bytes past a slice's length. An
// append that outgrows the slice leaves them alone, but appending the same text
// in parts fills them first, and may leave another capacity.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// ownsRoom reports whether only dst can reach its spare capacity, and nothing depends on how much there is.
func ownsRoom(fn *facts.Func, dst ast.Expr) bool {
	v := fn.Local(dst)
	if v == nil {
		return isNewSlice(fn, dst) && staysHome(fn, fn.Parent(dst).(ast.Expr))
	}
	if fn.Captured(v) || !startsNew(fn, v) || exitsOf(fn, v) != nil {
		return false
	}
	return !slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		return !keepsRoom(fn, id, v) && !followsGrowth(fn, id, dst)
	})
}

// staysHome reports whether the capacity of the new slice that e yields is unseen, with no handover.
func staysHome(fn *facts.Func, e ast.Expr) bool {
	if v := fn.Local(fn.Target(e)); v != nil {
		return capacityUnseen(fn, v) && exitsOf(fn, v) == nil && v.Kind() != types.ResultVar
	}
	return !letsOut(fn, e)
}

func startsNew(fn *facts.Func, v *types.Var) bool {
	def, ok := fn.Definition(v)
	if def.Value == nil {
		return ok && def.Type != nil && fn.Parent(def.Name).(*ast.ValueSpec).Values == nil
	}
	return isNewSlice(fn, def.Value) || cutsOwnArray(fn, def)
}

func isNewSlice(fn *facts.Func, e ast.Expr) bool {
	if inner := fn.Converted(e); inner != nil {
		return fn.IsNil(inner) || fn.IsBasic(inner, types.IsString)
	}
	if base := appendedTo(fn, e); base != nil {
		return isNewSlice(fn, base)
	}
	return fn.IsNil(e) || fn.Allocates(e)
}

// cutsOwnArray matches "b := array[:0]" just after the declaration of an array that has no other use.
func cutsOwnArray(fn *facts.Func, def facts.Definition) bool {
	cut, ok := ast.Unparen(def.Value).(*ast.SliceExpr)
	if !ok || fn.Local(cut.X) == nil {
		return false
	}
	_, isArray := fn.Underlying(cut.X).(*types.Array)
	array, declared := fn.Definition(fn.Local(cut.X))
	return isArray && declared && len(fn.Uses(fn.Local(cut.X))) == 1 && fn.Next(array.Stmt) == def.Stmt
}

// appendedTo returns the first argument if e calls append or one of its like, or nil.
func appendedTo(fn *facts.Func, e ast.Expr) ast.Expr {
	name := fn.Callee(ast.Unparen(e))
	family, _, isLike := strings.Cut(name, ".Append")
	isLike = isLike && slices.Contains([]string{"fmt", "strconv", "unicode/utf8"}, family)
	if name == "append" || isLike {
		return ast.Unparen(e).(*ast.CallExpr).Args[0]
	}
	return nil
}

// keepsRoom reports whether a mention of v leaves no other slice of its array behind.
func keepsRoom(fn *facts.Func, id *ast.Ident, v *types.Var) bool {
	switch parent := fn.Parent(id).(type) {
	case *ast.AssignStmt:
		return slices.ContainsFunc(parent.Rhs, func(value ast.Expr) bool {
			cut, isCut := value.(*ast.SliceExpr)
			cutsItself := isCut && fn.Var(cut.X) == v
			hasOwnArray := isNewSlice(fn, value) || fn.Var(appendedTo(fn, value)) == v || cutsItself
			return fn.Target(value) == id && hasOwnArray
		})
	case *ast.SliceExpr:
		shortens := fn.IsInt(parent.High, 0) || fn.WithinLength(parent)
		return fn.Var(fn.Target(parent)) == v && shortens
	case *ast.IndexExpr:
		return fn.Access(parent) != facts.Address
	case *ast.CallExpr:
		if appendedTo(fn, parent) == id {
			ret, returned := fn.Parent(parent).(*ast.ReturnStmt)
			isOnlyResult := returned && len(ret.Results) == 1
			return fn.Var(fn.Target(parent)) == v || isOnlyResult
		}
		w, writes := writeOf(fn, parent)
		isWritten := writes && w.method == "Write"
		becomesString := fn.Converted(parent) != nil && fn.IsBasic(parent, types.IsString)
		onlyReads := isWritten || becomesString || fn.Call(parent, "len", "copy") != nil
		return onlyReads && !fn.IsPostponed(parent)
	}
	return false
}

// followsGrowth reports whether a mention of the variable dst comes after its last
// change, and doesn't look at its capacity.
func followsGrowth(fn *facts.Func, id *ast.Ident, dst ast.Expr) bool {
	v := fn.Local(dst)
	_, unseen := newCapacityCheck(fn).use(id)
	writesLater := func(other *ast.Ident) bool {
		return fn.Access(other) == facts.Write && fn.MayRunBefore(id, fn.Parent(other), v)
	}
	return unseen && !fn.MayRunBefore(id, fn.Parent(dst), v) && !slices.ContainsFunc(fn.Uses(v), writesLater)
}
