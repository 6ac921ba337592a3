package rules

// This file bounds how often the body of a loop runs.

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/rules/facts"
)

// Limits on constant bounds, since a loop may stop long before its bound.
const (
	maxConstantSize = 1 << 16
	maxLengthFactor = 1 << 8
)

// A loopSize is an upper bound on the runs of a loop's body.
type loopSize struct {
	code     string
	names    []ast.Expr // what code mentions
	varying  ast.Expr   // the part that isn't constant, or nil
	factor   int64      // the part that is
	inMemory bool       // made of a length and small constants, so never negative or absurd
}

// sizeOf bounds the runs of inner's body in one run of outer, which is inner or lies around it.
func sizeOf(fn *facts.Func, inner, outer ast.Stmt) (loopSize, bool) {
	size, ok := ownSize(fn, inner, outer)
	for loop := inner; ok && loop != outer; {
		loop = fn.Loop(loop)
		var next loopSize
		if next, ok = ownSize(fn, loop, outer); ok {
			size, ok = next.times(size)
		}
	}
	return size, ok && size.visibleAt(fn, outer)
}

func ownSize(fn *facts.Func, loop, outer ast.Stmt) (loopSize, bool) {
	var source ast.Expr
	size := loopSize{factor: 1, inMemory: true}
	if _, limit := fn.Counter(loop); limit != nil {
		source, size.code = limit, fn.File.Text(limit)
		if n, ok := fn.Int(limit); ok {
			return constantSize(fn, n, size.code, limit, outer)
		}
		size.inMemory = fn.Call(limit, "len") != nil
	} else if over, ok := loop.(*ast.RangeStmt); ok {
		source, size.code = over.X, "len("+fn.File.Text(over.X)+")"
		switch t := fn.Underlying(over.X).(type) {
		case *types.Array:
			return constantSize(fn, t.Len(), size.code, over.X, outer)
		case *types.Slice, *types.Map:
		default:
			return size, false
		}
	}
	size.varying, size.names = source, []ast.Expr{source}
	return size, source != nil && isCheap(fn, source) && (loop == outer || fn.Harmless(source))
}

// constantSize spells n as the source does, where that works as an int.
func constantSize(fn *facts.Func, n int64, code string, source ast.Expr, outer ast.Stmt) (loopSize, bool) {
	size := loopSize{code: strconv.FormatInt(n, 10), factor: n, inMemory: true}
	_, isSum := source.(*ast.BinaryExpr)
	isInt := !fn.IsConstant(source) || types.Default(fn.Info.TypeOf(source)) == types.Typ[types.Int]
	if isInt && !isSum && isCheap(fn, source) && fn.Visible(source, outer.Pos()) {
		size.code, size.names = code, []ast.Expr{source}
	}
	return size, n > 0 && n <= maxConstantSize
}

// isCheap reports whether e may as well be evaluated twice.
func isCheap(fn *facts.Func, e ast.Expr) bool {
	calls := facts.Any(e, func(call *ast.CallExpr) bool { return fn.Callee(call) != "len" && !fn.Info.Types[call.Fun].IsType() })
	return !calls && !facts.Has[*ast.CompositeLit](e) && fn.Pure(e)
}

// times allows one length in the product: two could ask for far more than is in memory.
func (s loopSize) times(inner loopSize) (loopSize, bool) {
	product := loopSize{s.code + "*" + inner.code, slices.Concat(s.names, inner.names), s.varying, s.factor * inner.factor, true}
	if s.varying == nil {
		product.varying = inner.varying
	}
	small := product.factor <= maxLengthFactor || product.varying == nil && product.factor <= maxConstantSize
	return product, small && s.inMemory && inner.inMemory && (s.varying == nil || inner.varying == nil)
}

func (s loopSize) visibleAt(fn *facts.Func, n ast.Node) bool {
	for _, e := range s.names {
		if !fn.Visible(e, n.Pos()) {
			return false
		}
	}
	return true
}

// keptBy reports whether the bound is the same all through loop.
func (s loopSize) keptBy(fn *facts.Func, loop ast.Stmt) bool {
	return s.varying == nil || fn.Region(loop).Keeps(s.varying)
}
