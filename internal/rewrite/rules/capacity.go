package rules

// This file decides whether a slice's capacity can change unnoticed.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

const becauseCapacity = "the code may depend on the slice's capacity"

// capacityUnseen reports whether the capacity of the slice in v makes no
// difference to the package. For code that is handed the slice, see [handover].
func capacityUnseen(fn *facts.Func, v *types.Var) bool {
	return newCapacityCheck(fn).variable(v, true)
}

// valueCapacityUnseen is capacityUnseen for the slice that e yields.
func valueCapacityUnseen(fn *facts.Func, e ast.Expr) bool { return newCapacityCheck(fn).value(e) }

// onlyLookedAt reports whether the slice in v is neither kept nor grown, so that
// even an append elsewhere can't depend on its capacity.
func onlyLookedAt(fn *facts.Func, v *types.Var) bool {
	return !slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		return fn.Access(id) != facts.Write && !looksAt(fn, id, v)
	})
}

// looksAt checks one use of the slice that came from v.
func looksAt(fn *facts.Func, e ast.Expr, v *types.Var) bool {
	if target := fn.Target(e); target != nil {
		// Only later variables are followed, so the search ends.
		next := fn.Local(target)
		if next == v {
			return true
		}
		return fn.Declared(target) != nil && onlyLookedAt(fn, next)
	}
	shared, ok := newCapacityCheck(fn).use(e)
	switch parent := fn.Parent(e).(type) {
	case *ast.ReturnStmt:
		return false
	case *ast.SliceExpr:
		return ok && looksAt(fn, parent, v)
	case *ast.CallExpr:
		trims := strings.HasPrefix(fn.Callee(parent), "bytes.Trim")
		if !shared || fn.IsBasic(parent, types.IsConstType) {
			return ok
		}
		return ok && trims && looksAt(fn, parent, v)
	}
	return ok && !shared
}

type capacityCheck struct {
	fn       *facts.Func
	seen     map[*types.Var]bool
	followed map[*types.Var]bool // results whose callers are checked
}

func newCapacityCheck(fn *facts.Func) *capacityCheck {
	return &capacityCheck{fn, map[*types.Var]bool{}, map[*types.Var]bool{}}
}

// value checks what becomes of a new slice.
func (c *capacityCheck) value(e ast.Expr) bool {
	if v := c.fn.Local(c.fn.Target(e)); v != nil {
		return c.variable(v, true)
	}
	_, ok := c.use(e)
	return ok
}

// result checks what the package's callers of a function do with its i-th result.
func (c *capacityCheck) result(function ast.Node, i int) bool {
	decl, ok := function.(*ast.FuncDecl)
	if !ok {
		return true
	}
	obj := c.fn.Info.Defs[decl.Name].(*types.Func)
	results := obj.Signature().Results()
	if c.followed[results.At(i)] {
		return true
	}
	c.followed[results.At(i)] = true
	return !slices.ContainsFunc(c.fn.Uses(obj), func(id *ast.Ident) bool {
		call := facts.Enclosing[*ast.CallExpr](c.fn.Package, id)
		if call == nil || !facts.Contains(call.Fun, id) || c.fn.Declaration(call) != decl {
			return false
		}
		if results.Len() == 1 {
			return !c.value(call)
		}
		assign, ok := c.fn.Parent(call).(*ast.AssignStmt)
		return ok && c.fn.Local(assign.Lhs[i]) != nil && !c.variable(c.fn.Local(assign.Lhs[i]), true)
	})
}

// namedResult is result for a variable that may be one.
func (c *capacityCheck) namedResult(v *types.Var) bool {
	decl, ok := c.fn.Owner(c.fn.Declarer(v)).(*ast.FuncDecl)
	if !ok || v.Kind() != types.ResultVar {
		return true
	}
	results := c.fn.Info.Defs[decl.Name].(*types.Func).Signature().Results()
	return c.result(decl, slices.Index(slices.Collect(results.Variables()), v))
}

// receiver returns the receiver of the package's method that sel calls, or nil.
func (c *capacityCheck) receiver(sel *ast.SelectorExpr) *types.Var {
	call, ok := c.fn.Parent(sel).(*ast.CallExpr)
	if ok && ast.Unparen(call.Fun) == sel && c.fn.Declaration(call) != nil {
		return c.fn.Info.Defs[c.fn.Declaration(call).Name].(*types.Func).Signature().Recv()
	}
	return nil
}

// variable checks the uses of v. Only its first owner may append, and only until
// it shares the elements: after that, whether append copies them would show.
func (c *capacityCheck) variable(v *types.Var, owner bool) bool {
	if c.seen[v] {
		return true
	}
	c.seen[v] = true
	inCaller := len(c.followed) > 0
	if !c.namedResult(v) {
		return false
	}
	var appends, shares []ast.Node
	returned := v.Kind() == types.ResultVar
	for _, id := range c.fn.Uses(v) {
		call, ok := c.fn.Parent(id).(*ast.CallExpr)
		if ok && appendedTo(c.fn, call) == id && c.fn.Var(c.fn.Target(call)) == v {
			appends = append(appends, call)
			continue
		}
		shared, ok := c.use(id)
		if !ok {
			return false
		}
		if shared {
			shares = append(shares, id)
		}
		returned = returned || isReturned(c.fn, id)
	}
	if len(appends) == 0 {
		return true
	}
	if passesOn := returned || len(shares) > 0; inCaller && passesOn {
		return false // the caller would pass on spare capacity that no handover takes off
	}
	return owner && !c.fn.Captured(v) && !slices.ContainsFunc(shares, func(share ast.Node) bool {
		return slices.ContainsFunc(appends, func(grow ast.Node) bool { return c.fn.MayRunBefore(share, grow, v) })
	})
}

// isReturned reports whether e is a result in a return statement, perhaps converted to another slice type.
func isReturned(fn *facts.Func, e ast.Expr) bool {
	if call, ok := fn.Parent(e).(*ast.CallExpr); ok {
		return fn.Converted(call) != nil && !fn.IsBasic(call, types.IsString) && isReturned(fn, call)
	}
	_, ok := fn.Parent(e).(*ast.ReturnStmt)
	return ok
}

// use checks one use of a slice, and reports whether it lets other code keep the elements.
func (c *capacityCheck) use(e ast.Expr) (shared, ok bool) {
	fn := c.fn
	if access := fn.Access(e); access != facts.Read {
		return false, access == facts.Write
	}
	switch parent := fn.Parent(e).(type) {
	case *ast.BinaryExpr:
		return false, true
	case *ast.ReturnStmt:
		i := slices.IndexFunc(parent.Results, func(r ast.Expr) bool { return facts.Contains(r, e) })
		return false, c.result(fn.Owner(parent), i)
	case *ast.SelectorExpr:
		receiver := c.receiver(parent)
		return true, receiver == nil || c.variable(receiver, false)
	case *ast.RangeStmt:
		v := fn.Var(e) // the loop holds on to the old elements while its body appends
		return v != nil && fn.Mentions(parent.Body, v), true
	case *ast.IndexExpr:
		return fn.Access(parent) == facts.Address, true
	case *ast.SliceExpr:
		_, ok := c.use(parent)
		mayReachRoom := parent.High != nil && !fn.WithinLength(parent)
		return true, ok && !mayReachRoom
	case *ast.CallExpr:
		return c.argument(e, parent)
	}
	if v := fn.Local(fn.Target(e)); v != nil {
		return true, c.variable(v, false)
	}
	return true, true
}

func (c *capacityCheck) argument(e ast.Expr, call *ast.CallExpr) (shared, ok bool) {
	switch c.fn.Callee(call) {
	case "cap", "SliceData":
		return false, false
	case "append":
		if ast.Unparen(call.Args[0]) == e {
			return false, false
		}
		return !call.Ellipsis.IsValid(), true // as an element, the slice itself is kept
	case "len", "copy", "slices.Contains", "slices.Index", "strings.Join":
		return false, true
	}
	if c.fn.Info.Types[call.Fun].IsType() {
		return c.use(call)
	}
	if param := c.fn.Parameter(e); param != nil {
		return true, c.variable(param, false)
	}
	return true, !mayAppendTo(c.fn, call, e)
}

// mayAppendTo reports whether a call of code out of view may give back arg grown, as
// slices.Insert and a hash's Sum do. The spare capacity of that depends on arg's.
func mayAppendTo(fn *facts.Func, call *ast.CallExpr, arg ast.Expr) bool {
	callee := fn.Callee(call)
	neverGrows := []string{
		"bytes.", "(*regexp.Regexp).Find",
		"slices.Clip", "slices.Clone", "slices.Compact", "slices.Concat", "slices.Delete",
	}
	if slices.ContainsFunc(neverGrows, func(prefix string) bool { return strings.HasPrefix(callee, prefix) }) {
		return callee == "bytes.NewBuffer"
	}
	isLikeArg := func(t types.Type) bool {
		return t != nil && types.Identical(t.Underlying(), fn.Info.TypeOf(arg).Underlying())
	}
	if results, several := fn.Info.TypeOf(call).(*types.Tuple); several {
		return slices.ContainsFunc(slices.Collect(results.Variables()), func(v *types.Var) bool {
			return isLikeArg(v.Type())
		})
	}
	return isLikeArg(fn.Info.TypeOf(call))
}
