package rules

// This file bounds how often the body of a loop runs.

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/facts"
)

// Limits on constant bounds, since a loop may stop long before its bound.
const (
	maxConstantSize = 1 << 16 // on a bound that is all constant
	maxLengthFactor = 1 << 8  // on the constant that multiplies a length
)

// A loopSize is an upper bound on the runs of a loop's body.
type loopSize struct {
	code     string
	names    []ast.Expr // what code mentions
	varying  ast.Expr   // the part that isn't constant, or nil
	factor   int64      // the part that is
	stride   int64      // if not 0, varying is divided by it and the size is only an estimate
	inMemory bool       // made of a length and small constants, so never negative or absurd
}

// sizeOf bounds the runs of inner's body in one run of outer, which is inner or lies around it.
func sizeOf(fn *facts.Func, inner, outer ast.Stmt) (loopSize, bool) {
	size, ok := ownSize(fn, inner, outer)
	for loop := inner; ok && loop != outer; {
		loop = fn.Loop(loop)
		next, known := ownSize(fn, loop, outer)
		if !known {
			return size, false
		}
		size, ok = next.times(size)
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
	} else if length, stride := strideOver(fn, loop); length != nil {
		source, size.stride, size.code = length, stride, fmt.Sprintf("%s/%d", fn.File.Text(length), stride)
	} else if length := stepsThrough(fn, loop); length != nil {
		source, size.stride, size.code = length, 1, fn.File.Text(length)
	} else if over, ok := loop.(*ast.RangeStmt); ok {
		source, size.code = over.X, "len("+fn.File.Text(over.X)+")"
		switch t := fn.Underlying(over.X).(type) {
		case *types.Array:
			return constantSize(fn, t.Len(), size.code, over.X, outer)
		case *types.Slice, *types.Map:
		default:
			size.stride = 1 // a string may have fewer runes than bytes
			if !fn.IsBasic(over.X, types.IsString) || fn.IsConstant(over.X) {
				return size, false
			}
		}
	}
	size.varying, size.names = source, []ast.Expr{source}
	if source == nil || !isCheap(fn, source) {
		return size, false
	}
	counted, _ := loop.(*ast.ForStmt)
	startsWithEffects := counted != nil && counted.Init != nil && !fn.Pure(counted.Init)
	readFirst := loop == outer && !startsWithEffects
	return size, readFirst || measurableAround(fn, source, outer)
}

// measurableAround reports whether a bound can be read before loop or anywhere in
// it. If the loop may take or release a lock, no other goroutine may reach the bound.
func measurableAround(fn *facts.Func, bound ast.Expr, loop ast.Stmt) bool {
	data := measured(fn, bound)
	_, isMap := fn.Underlying(data).(*types.Map)
	isSharedMap := isMap && !fn.Unshared(fn.Local(data), loop)
	if fn.Speculable(bound, loop) && !isSharedMap {
		return fn.Harmless(bound)
	}
	return fn.Harmless(bound) && fn.Effects(loop)&facts.Unknown == 0
}

// strideOver matches "for …; i < len(s); i += stride", also with "i+n" and "<=".
func strideOver(fn *facts.Func, loop ast.Stmt) (length ast.Expr, stride int64) {
	steps, ok := loop.(*ast.ForStmt)
	if !ok {
		return nil, 0
	}
	cond, _ := steps.Cond.(*ast.BinaryExpr)
	post, _ := steps.Post.(*ast.AssignStmt)
	if cond == nil || post == nil || post.Tok != token.ADD_ASSIGN || !isUpperBound(cond.Op) {
		return nil, 0
	}
	stride, _ = fn.Int(post.Rhs[0])
	testsLength := fn.Mentions(cond.X, fn.Var(post.Lhs[0])) && fn.Call(cond.Y, "len") != nil
	if stride < 2 || !testsLength || !fn.Harmless(cond.Y) {
		return nil, 0
	}
	return cond.Y, stride
}

func isUpperBound(op token.Token) bool { return op == token.LSS || op == token.LEQ }

// stepsThrough matches "for …; i < len(s); i++" and "for i := len(s) - 1; …; i--",
// wherever they start or stop.
func stepsThrough(fn *facts.Func, loop ast.Stmt) (length ast.Expr) {
	steps, ok := loop.(*ast.ForStmt)
	if !ok {
		return nil
	}
	init, _ := steps.Init.(*ast.AssignStmt)
	cond, _ := steps.Cond.(*ast.BinaryExpr)
	post, _ := steps.Post.(*ast.IncDecStmt)
	switch {
	case cond == nil || post == nil || !fn.Same(cond.X, post.X):
		return nil
	case post.Tok == token.INC && isUpperBound(cond.Op):
		length = cond.Y
	case post.Tok == token.DEC && init != nil && fn.Same(init.Lhs[0], post.X):
		length = init.Rhs[0]
	}
	if less, ok := length.(*ast.BinaryExpr); ok && less.Op == token.SUB && fn.IsConstant(less.Y) {
		length = less.X
	}
	if fn.Call(length, "len") == nil || !fn.Harmless(length) {
		return nil
	}
	return length
}

// constantSize spells n as the source does, where that works as an int.
func constantSize(fn *facts.Func, n int64, code string, source ast.Expr, outer ast.Stmt) (loopSize, bool) {
	size := loopSize{code: strconv.FormatInt(n, 10), factor: n, inMemory: true}
	_, isSum := source.(*ast.BinaryExpr)
	isInt := !fn.IsConstant(source) || types.Default(fn.Info.TypeOf(source)) == types.Typ[types.Int]
	if isInt && !isSum && isCheap(fn, source) && fn.Visible(source, outer.Pos()) {
		size.code, size.names = code, []ast.Expr{source}
	} else if fn.IsConstant(source) && !fn.Portable(source) {
		return size, false
	}
	return size, n > 0 && n <= maxConstantSize
}

// times allows one length in the product: two could ask for far more than is in memory.
func (s loopSize) times(inner loopSize) (loopSize, bool) {
	product := loopSize{
		code:     s.code + "*" + inner.code,
		names:    slices.Concat(s.names, inner.names),
		varying:  cmp.Or(s.varying, inner.varying),
		factor:   s.factor * inner.factor,
		stride:   max(s.stride, inner.stride),
		inMemory: true,
	}
	mostFactor := int64(maxLengthFactor)
	if product.varying == nil {
		mostFactor = maxConstantSize
	}
	hasTwoLengths := s.varying != nil && inner.varying != nil
	return product, product.factor <= mostFactor && s.inMemory && inner.inMemory && !hasTwoLengths
}

func (s loopSize) visibleAt(fn *facts.Func, n ast.Node) bool {
	for _, e := range s.names {
		if !fn.Visible(e, n.Pos()) {
			return false
		}
	}
	return true
}

// portable reports whether the constants in the bound are the same in every build.
func (s loopSize) portable(fn *facts.Func) bool {
	return every(s.names, fn.Portable)
}

// keptBy reports whether the bound is the same all through loop.
func (s loopSize) keptBy(fn *facts.Func, loop ast.Stmt) bool {
	return s.varying == nil || fn.Region(loop).Keeps(s.varying)
}
