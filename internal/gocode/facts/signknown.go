package facts

// This file has what the range analysis knows at one point of a function, and
// what a condition or an assignment adds to that.

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"math/big"
	"slices"
)

// A term is an integer variable, or the length of a string or slice variable,
// that only its function's own assignments change.
type term struct {
	v      *types.Var
	length bool
}

// known is never changed in place. Its zero value knows nothing.
type known struct {
	bounds      map[term]interval
	notAbove    map[[2]term]bool
	unreachable bool
}

func (r ranges) term(e ast.Expr) (term, bool) {
	if length := r.p.Call(e, "len"); length != nil {
		return r.lengthTerm(length.Args[0])
	}
	return term{v: r.p.Local(e)}, r.p.IsBasic(e, types.IsInteger) && r.tracks(e)
}

func (r ranges) lengthTerm(e ast.Expr) (term, bool) {
	hasLength := is[*types.Slice](r.p.Underlying(e)) || r.p.IsBasic(e, types.IsString)
	return term{v: r.p.Local(e), length: true}, hasLength && r.tracks(e)
}

func (r ranges) tracks(e ast.Expr) bool {
	v := r.p.Local(e)
	// Private lets a call borrow the address, and so write in the middle of an expression.
	return r.p.Private(v, e) && !slices.ContainsFunc(r.p.uses[v], func(id *ast.Ident) bool {
		unary, ok := r.p.Parent(id).(*ast.UnaryExpr)
		return ok && unary.Op == token.AND
	})
}

func (r ranges) pair(x, y ast.Expr) ([2]term, bool) {
	a, okA := r.term(x)
	b, okB := r.term(y)
	return [2]term{a, b}, okA && okB
}

// ordered reports whether x <= y is known from a comparison of the two.
func (r ranges) ordered(x, y ast.Expr, k known) bool {
	pair, ok := r.pair(x, y)
	return ok && k.notAbove[pair]
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	grown := map[K]V{}
	maps.Copy(grown, m)
	grown[key] = value
	return grown
}

// bound notes that e lies in an interval.
func (r ranges) bound(e ast.Expr, to interval, k known) known {
	if to.low.Cmp(to.high) > 0 {
		return known{unreachable: true}
	}
	if t, ok := r.term(e); ok {
		k.bounds = with(k.bounds, t, to)
	}
	return k
}

func (k known) forget(changed func(*types.Var) bool) known {
	k.bounds, k.notAbove = maps.Clone(k.bounds), maps.Clone(k.notAbove)
	maps.DeleteFunc(k.bounds, func(t term, _ interval) bool { return changed(t.v) })
	maps.DeleteFunc(k.notAbove, func(pair [2]term, _ bool) bool { return changed(pair[0].v) || changed(pair[1].v) })
	return k
}

// set assigns to place, which may be something other than an integer variable.
func (r ranges) set(place ast.Expr, value interval, k known) known {
	v := r.p.Local(place)
	if v == nil {
		return k
	}
	return r.bound(place, r.fit(place, value), k.forget(func(other *types.Var) bool { return other == v }))
}

// setLength notes that a split at a separator gives at least one part.
func (r ranges) setLength(place, value ast.Expr, k known) known {
	split := r.p.Call(value, "strings.Split", "strings.SplitN")
	if split == nil {
		return k
	}
	nonZero := len(split.Args) == 2 || r.eval(split.Args[2], known{}).low.Sign() > 0
	if t, ok := r.lengthTerm(place); ok && r.p.NeverEmpty(split.Args[1]) && nonZero {
		k.bounds = with(k.bounds, t, r.length(place).atLeast(big.NewInt(1)))
	}
	return k
}

// join returns what holds whichever of two ways was taken.
func (k known) join(other known) known {
	if k.unreachable {
		return other
	} else if other.unreachable {
		return k
	}
	both := known{bounds: map[term]interval{}, notAbove: maps.Clone(k.notAbove)}
	for t, a := range k.bounds {
		if b, ok := other.bounds[t]; ok {
			both.bounds[t] = hull(a.low, a.high, b.low, b.high)
		}
	}
	maps.DeleteFunc(both.notAbove, func(pair [2]term, _ bool) bool { return !other.notAbove[pair] })
	return both
}

// widen joins k and what the next turn of a loop knows. It moves a bound that
// gives way far enough that a few turns settle it.
func (r ranges) widen(k, next known) (wider known, settled bool) {
	if k.unreachable {
		return k, true
	}
	wider = k.join(next)
	settled = len(wider.bounds) == len(k.bounds) && len(wider.notAbove) == len(k.notAbove)
	for t, now := range wider.bounds {
		if before := k.bounds[t]; !before.covers(now) {
			wider.bounds[t], settled = r.stretch(t, before, now), false
		}
	}
	return wider, settled
}

func (r ranges) stretch(t term, before, now interval) interval {
	mention := r.p.uses[t.v][0] // the loop has one
	limits := r.whole(mention)
	if t.length {
		limits = r.length(mention)
	}
	// A stop on the way up leaves room for the step in "i = (i + 1) % 8".
	if stop := limits.atMost(powerOfTwo(20)); now.high.Cmp(before.high) > 0 && now.high.Cmp(stop.high) <= 0 {
		now.high = stop.high
	} else if now.high.Cmp(before.high) > 0 {
		now.high = limits.high
	}
	switch {
	case now.low.Cmp(before.low) == 0:
	case now.low.Cmp(big.NewInt(-1)) < 0:
		now.low = limits.low
	case now.low.Sign() > 0:
		now.low = new(big.Int)
	}
	return now
}

// assume returns what is known once cond has come out as given.
func (r ranges) assume(cond ast.Expr, holds bool, k known) known {
	switch cond := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		if cond.Op == token.NOT {
			return r.assume(cond.X, !holds, k)
		}
	case *ast.BinaryExpr:
		if cond.Op != token.LAND && cond.Op != token.LOR {
			return r.compare(cond, holds, r.survive(cond, k))
		}
		goesOn := cond.Op == token.LAND
		second := r.assume(cond.Y, holds, r.assume(cond.X, goesOn, k))
		if holds == goesOn {
			return second
		}
		return second.join(r.assume(cond.X, holds, k))
	}
	return r.survive(cond, k)
}

func (r ranges) compare(cond *ast.BinaryExpr, holds bool, k known) known {
	x, y, op := cond.X, cond.Y, cond.Op
	if !r.p.IsBasic(x, types.IsInteger) || !r.p.IsBasic(y, types.IsInteger) {
		return k
	}
	switch {
	case op == token.EQL && holds, op == token.NEQ && !holds:
		return r.order(x, y, 0, r.order(y, x, 0, k))
	case op == token.EQL, op == token.NEQ:
		return r.differ(x, y, r.differ(y, x, k))
	case op == token.LSS && holds, op == token.GEQ && !holds:
		return r.order(x, y, 1, k)
	case op == token.LEQ && holds, op == token.GTR && !holds:
		return r.order(x, y, 0, k)
	case op == token.GTR, op == token.LEQ:
		return r.order(y, x, 1, k)
	}
	return r.order(y, x, 0, k)
}

// order notes that x+gap <= y.
func (r ranges) order(x, y ast.Expr, gap int64, k known) known {
	a, b := r.eval(x, k), r.eval(y, k)
	if pair, ok := r.pair(x, y); ok {
		k.notAbove = with(k.notAbove, pair, true)
	}
	return r.bound(y, b.atLeast(plus(a.low, gap)), r.bound(x, a.atMost(plus(b.high, -gap)), k))
}

// differ notes that x != y, which tells something if y is the least that x can be.
func (r ranges) differ(x, y ast.Expr, k known) known {
	if a := r.eval(x, k); hull(a.low).covers(r.eval(y, k)) {
		return r.bound(x, a.atLeast(plus(a.low, 1)), k)
	}
	return k
}

// survive returns what is known once n has been evaluated without a panic.
func (r ranges) survive(n ast.Node, k known) known {
	for index := range r.p.SureIndexes(n) {
		valid := r.eval(index.Index, k).atLeast(new(big.Int)).atMost(plus(r.length(index.X).high, -1))
		k = r.bound(index.Index, valid, k)
	}
	return k
}

// SureIndexes yields the elements of slices, arrays and strings that a simple
// statement or an expression is sure to pick, unless it panics first.
func (p *Package) SureIndexes(root ast.Node) iter.Seq[*ast.IndexExpr] {
	return func(yield func(*ast.IndexExpr) bool) {
		for index := range All[*ast.IndexExpr](root) {
			t := p.Underlying(index.X)
			isSequence := is[*types.Slice](t) || is[*types.Array](t) || is[*types.Basic](t)
			checked := isSequence && p.Info.Types[index].IsValue()
			if checked && p.evaluatedWith(index, root) && !yield(index) {
				return
			}
		}
	}
}

func (p *Package) evaluatedWith(n, root ast.Node) bool {
	for n != root {
		parent := p.parents[n]
		measures := slices.Contains([]string{"Sizeof", "Alignof", "Offsetof"}, p.Callee(parent))
		if p.isStatic(parent) || measures || !startsWith(parent, n) {
			return false
		}
		n = parent
	}
	return true
}
