package rules

// This file has the parts of reuse-call that leave a call in its loop, and
// remember the result from one iteration to the next.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// memoise remembers the last operand and result of a string function, where the
// operand looks invariant but can't be shown to be.
func (r *reuse) memoise(loop ast.Stmt) {
	fn := r.fn
	for _, call := range r.calls {
		if !r.open(call) || !isListedCall(fn, call) || !fn.IsBasic(call, types.IsString) {
			continue
		}
		arg := call.Args[0]
		if !looksInvariant(fn, arg, loop) || fn.OnWayOut(call, loop) || !fn.Leads(arg) {
			continue
		}
		if fn.Callee(call) == "strings.TrimSpace" {
			continue // comparing the operand would cost more than trimming it
		}
		v := fn.Declared(fn.Target(call))
		def, _ := fn.Definition(v)
		takesOver := def.Alone && def.Type == nil && fn.Fixed(v) && !fn.Captured(v) && !fn.Mentioned(v.Name(), v)
		var name string
		if takesOver {
			name = v.Name()
		} else {
			name = r.nameFor(call)
		}
		last := r.local(camel("last", subject(fn, arg)), "lastInput")
		r.above(loop, fmt.Sprintf("var %s, %s string", last, name))
		r.winsIf(false) // each new operand is copied
		refresh := r.refresh(call, loop, last, name)
		if takesOver {
			r.replace(def.Stmt, refresh)
		} else {
			r.before(call, refresh)
			r.replace(call, name)
		}
		r.note(call)
	}
}

// refresh returns code that makes result that of call, given last, its last operand.
// That is a copy, or a view of a buffer that is used again would still equal itself.
func (r *reuse) refresh(call *ast.CallExpr, loop ast.Stmt, last, result string) string {
	arg := r.text(call.Args[0])
	const ifChanged = "if %[1]s != %[2]s {\n%[2]s = %[3]s\n%[4]s = %[5]s(%[2]s)\n"
	code := fmt.Sprintf(ifChanged, arg, last, r.cloned(arg), result, r.text(call.Fun))
	if !mayBeKept(r.fn, call) {
		return code + "}"
	}
	// The call returns an operand that needs no change, so the copy must not be kept in its place.
	unchanged := r.local("unchanged", camel(result, "unchanged"))
	r.above(loop, unchanged+" := false")
	return code + fmt.Sprintf("%[1]s = %[2]s == %[3]s\n}\nif %[1]s {\n%[2]s = %[4]s\n}", unchanged, result, last, arg)
}

// looksInvariant matches a variable, a field or a getter that the loop doesn't seem to set.
func looksInvariant(fn *facts.Func, e ast.Expr, loop ast.Stmt) bool {
	computes := facts.Any(e, func(call *ast.CallExpr) bool { return fn.Declaration(call) == nil || len(call.Args) > 0 })
	return !computes && fn.Pure(e) && !fn.IsConstant(e) && !facts.Any(e, func(id *ast.Ident) bool {
		v := fn.Local(id)
		if v != nil && v.Pos() > loop.Pos() {
			return fn.Resolve(id) == id || !looksInvariant(fn, fn.Resolve(id), loop)
		}
		return v != nil && (len(writesIn(fn, v, loop)) > 0 || isAdvancedBy(fn, v, loop))
	})
}

// isAdvancedBy reports whether the condition of loop calls a method of v, as in "for scanner.Scan()".
func isAdvancedBy(fn *facts.Func, v *types.Var, loop ast.Stmt) bool {
	counted, ok := loop.(*ast.ForStmt)
	return ok && counted.Cond != nil && facts.Any(counted.Cond, func(id *ast.Ident) bool {
		return fn.Var(id) == v && methodOn(fn, id) != nil
	})
}

// computeOnFirstUse keeps the results of invariant math calls that can't be made
// ahead of the loop, where reading an operand could panic or race.
func (r *reuse) computeOnFirstUse(loop ast.Stmt) {
	fn, inv := r.fn, newInvariants(r.fn, loop, loop, true)
	var home ast.Stmt
	var firsts []*ast.CallExpr
	var moved []ast.Node
	var names, values []string
	for _, call := range r.calls {
		isMath := isListedCall(fn, call) && fn.IsBasic(call, types.IsFloat)
		if !r.open(call) || !isMath || fn.OnWayOut(call, loop) || !inv.holds(call) {
			continue
		}
		if home != nil && !facts.Contains(fn.Parent(home), call) {
			continue
		}
		i := slices.IndexFunc(firsts, func(first *ast.CallExpr) bool { return fn.Same(first, call) })
		if i < 0 {
			if home == nil && r.canLift(call, nil) {
				home = fn.Statement(call)
			}
			if home == nil || !r.canJoin(call, home, moved) {
				continue
			}
			i, firsts, moved = len(firsts), append(firsts, call), append(moved, call)
			names, values = append(names, r.nameFor(call)), append(values, r.text(call))
		}
		r.note(call)
		r.replace(call, names[i])
	}
	if len(names) == 0 {
		return
	}
	known, list := r.local("computed", camel("have", names[0])), strings.Join(names, ", ")
	r.above(loop, fmt.Sprintf("var %s float64\n%s := false", list, known))
	r.before(home, fmt.Sprintf("if !%[1]s {\n%s = %s\n%[1]s = true\n}", known, list, strings.Join(values, ", ")))
}

// keepFirstResults does the same for other functions, each with a flag of its own,
// since they may panic or read memory and so must stay in their order.
func (r *reuse) keepFirstResults(loop ast.Stmt) {
	fn := r.fn
	var inv *invariants
	for _, call := range r.calls {
		if !r.open(call) || isListedCall(fn, call) || fn.OnWayOut(call, loop) || isLastTurn(fn, call) || !isWorthAFlag(fn, call) {
			continue
		}
		if inv == nil {
			inv = newInvariants(fn, loop, loop, true)
		}
		if !inv.holds(call) || !fn.Leads(call) || !fn.PortableType(call) {
			continue
		}
		typ, ok := spellType(fn, fn.Info.TypeOf(call), loop.Pos())
		if !ok {
			continue
		}
		name := r.nameFor(call)
		known := r.local(camel("have", name))
		r.above(loop, fmt.Sprintf("var %s %s\n%s := false", name, typ, known))
		r.before(call, fmt.Sprintf("if !%[1]s {\n%[2]s, %[1]s = %[3]s, true\n}", known, name, r.text(call)))
		r.replace(call, name)
		r.note(call)
	}
}

// isWorthAFlag leaves out the library's searches and counts, which are quick on short text.
func isWorthAFlag(fn *facts.Func, call *ast.CallExpr) bool {
	isScalar := fn.IsBasic(call, types.IsNumeric|types.IsBoolean)
	isSearch := slices.ContainsFunc(searchTwins(), func(t twin) bool { return fn.Call(call, t.forBytes, t.forString) != nil })
	return !isScalar || !isSearch || strings.Contains(fn.Callee(call), "regexp")
}

// canJoin reports whether an invariant call can be made just before home, after the calls in moved.
func (r *reuse) canJoin(call *ast.CallExpr, home ast.Stmt, moved []ast.Node) bool {
	fn := r.fn
	sameOperand := slices.ContainsFunc(moved, func(n ast.Node) bool {
		return slices.EqualFunc(n.(*ast.CallExpr).Args, call.Args, fn.Same)
	})
	if !fn.Visible(call, home.Pos()) || !fn.Region(fn.Before(call, home)...).Keeps(call) {
		return false
	}
	leadsHome := fn.Statement(call) == home && fn.Leads(call, moved...)
	return sameOperand || fn.Speculable(call, home) || leadsHome
}

// isFirstUse reports whether call is under "if !v" or "if v == nil" in loop, in a branch that sets v.
func isFirstUse(fn *facts.Func, call *ast.CallExpr, loop ast.Stmt) bool {
	for stmt := range facts.All[*ast.IfStmt](loop) {
		var v *types.Var
		if not, ok := stmt.Cond.(*ast.UnaryExpr); ok {
			v = fn.Local(not.X)
		} else if test, ok := stmt.Cond.(*ast.BinaryExpr); ok && test.Op == token.EQL && fn.IsNil(test.Y) {
			v = fn.Local(test.X)
		}
		if v != nil && v.Pos() < loop.Pos() && facts.Contains(stmt.Body, call) && len(writesIn(fn, v, stmt.Body)) > 0 {
			return true
		}
	}
	return false
}
