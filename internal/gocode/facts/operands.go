package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Ordered reports whether e is a call or a receive, which Go evaluates from left to right.
func (p *Package) Ordered(e ast.Expr) bool { return p.isOrdered(ast.Unparen(e)) }

// Eager reports whether the compiler may evaluate a part of e ahead of the plain
// loads to its left.
func (p *Package) Eager(e ast.Expr) bool {
	return Any(e, func(x ast.Expr) bool {
		converts := is[*ast.CallExpr](x) && !p.IsBasic(x, types.IsNumeric)
		goesFirst := p.isOrdered(x) || converts || is[*ast.SliceExpr](x) || is[*ast.TypeAssertExpr](x)
		return goesFirst && !p.IsConstant(x)
	})
}

// MayPanicAfter reports whether a pure e may panic once the given operands of
// its statement have been evaluated without a panic.
func (p *Package) MayPanicAfter(e ast.Expr, done ...ast.Expr) bool {
	stmt := p.Statement(e)
	return Any(e, func(x ast.Expr) bool {
		pointer := p.followed(x)
		return p.mayPanicAt(x, stmt) && !slices.ContainsFunc(done, func(earlier ast.Expr) bool {
			return pointer != nil && Any(earlier, func(y ast.Expr) bool {
				return p.followed(y) == pointer && p.alwaysRuns(y, p.Statement(earlier))
			})
		})
	})
}

// followed returns the fixed pointer variable whose own field e selects, or nil.
func (p *Package) followed(e ast.Expr) *types.Var {
	if sel, ok := e.(*ast.SelectorExpr); ok && p.field(sel) != "" && len(p.Info.Selections[sel].Index()) == 1 {
		if v := p.Local(sel.X); p.Fixed(v) && p.Private(v, e) {
			return v
		}
	}
	return nil
}

// TypedByContext reports whether e may get another type when it moves, as 1<<n does.
func (p *Package) TypedByContext(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return p.TypedByContext(e.X)
	case *ast.BinaryExpr:
		if e.Op == token.SHL || e.Op == token.SHR {
			shiftsConstant := p.IsConstant(e.X) && !p.IsConstant(e.Y)
			return shiftsConstant || p.TypedByContext(e.X)
		}
		return p.TypedByContext(e.X) || p.TypedByContext(e.Y)
	}
	return false
}

// HoldsBytes reports whether a value of e's type can be assigned to a []byte.
func (p *Package) HoldsBytes(e ast.Expr) bool {
	t := p.Info.TypeOf(e)
	return t != nil && types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

// Converted returns the operand of a conversion, or nil.
func (p *Package) Converted(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && p.Info.Types[call.Fun].IsType() {
		return call.Args[0]
	}
	return nil
}

// MayRunBefore reports whether a may run before b while the local variable v exists.
func (f *Func) MayRunBefore(a, b ast.Node, v *types.Var) bool {
	for n := a; n != nil && Body(n) == nil; n = f.parents[n] {
		loop := f.parents[n]
		if repeats(loop, n) && LoopBody(loop).Pos() > v.Pos() && Contains(loop, b) {
			return true
		}
	}
	return a.Pos() < b.End() || f.HasGoto() || f.Captured(v)
}
