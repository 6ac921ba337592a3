package facts

// This file finds the range of an integer expression, given what is known of
// the variables in it. signflow.go finds out what is known.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strings"
)

// NonNegative reports whether the integer e is zero or more whenever it is
// evaluated, with overflow allowed for, and with int of 32 bits or 64.
func (p *Package) NonNegative(e ast.Expr) bool { return p.NonNegativeAt(e, e) }

// NonNegativeAt is NonNegative for a copy of e that is evaluated just before at,
// a statement or an expression of the same function.
func (p *Package) NonNegativeAt(e ast.Expr, at ast.Node) bool {
	return ranges{p: p, bits: 32}.nonNegative(e, at) && ranges{p: p, bits: 64}.nonNegative(e, at)
}

// PlainlyNonNegative reports whether e is so without reasoning about what loop
// bodies assign, which is about as far as the compiler sees.
func (p *Package) PlainlyNonNegative(e ast.Expr) bool {
	return ranges{p: p, bits: 64, shallow: true}.nonNegative(e, e)
}

// LengthRange returns bounds on the length of the string or slice e where it is evaluated.
func (p *Package) LengthRange(e ast.Expr) (least, most int64) {
	narrow, wide := ranges{p: p, bits: 32}.lengthAt(e), ranges{p: p, bits: 64}.lengthAt(e)
	return min(narrow.low.Int64(), wide.low.Int64()), max(narrow.high.Int64(), wide.high.Int64())
}

// ranges is the analysis for one size of int.
type ranges struct {
	p       *Package
	bits    uint
	shallow bool // forget what the body of a loop assigns
}

func (r ranges) nonNegative(e ast.Expr, at ast.Node) bool {
	if !r.p.IsBasic(e, types.IsInteger) {
		return false
	}
	// The first try saves a walk through the function.
	return r.eval(e, known{}).nonNegative() || r.eval(e, r.knownAt(at)).nonNegative()
}

func (r ranges) lengthAt(e ast.Expr) interval {
	if t, ok := r.lengthTerm(e); ok {
		if bounds, ok := r.knownAt(e).bounds[t]; ok {
			return bounds
		}
	}
	return r.length(e)
}

// An interval includes both its ends, which are never changed in place.
type interval struct{ low, high *big.Int }

func between(low, high int64) interval { return interval{big.NewInt(low), big.NewInt(high)} }

func hull(values ...*big.Int) interval {
	return interval{slices.MinFunc(values, (*big.Int).Cmp), slices.MaxFunc(values, (*big.Int).Cmp)}
}

func (a interval) nonNegative() bool { return a.low.Sign() >= 0 }

func (a interval) covers(b interval) bool { return a.low.Cmp(b.low) <= 0 && b.high.Cmp(a.high) <= 0 }

func (a interval) atLeast(n *big.Int) interval { return interval{hull(a.low, n).high, a.high} }

func (a interval) atMost(n *big.Int) interval { return interval{a.low, hull(a.high, n).low} }

// corners applies an operation that is monotonic in each operand.
func corners(a, b interval, op func(z, x, y *big.Int) *big.Int) interval {
	at := func(x, y *big.Int) *big.Int { return op(new(big.Int), x, y) }
	return hull(at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high))
}

func plus(x *big.Int, n int64) *big.Int { return new(big.Int).Add(x, big.NewInt(n)) }

func powerOfTwo(n uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), n) }

// whole returns every value of e's type.
func (r ranges) whole(e ast.Expr) interval {
	basic, ok := r.p.Underlying(e).(*types.Basic)
	if !ok || basic.Info()&types.IsInteger == 0 || basic.Info()&types.IsUntyped != 0 {
		return interval{new(big.Int).Neg(powerOfTwo(64)), powerOfTwo(64)}
	}
	bits := 8 * uint(r.leastSize(basic))
	if basic.Info()&types.IsUnsigned != 0 {
		return interval{new(big.Int), plus(powerOfTwo(bits), -1)}
	}
	return interval{new(big.Int).Neg(powerOfTwo(bits - 1)), plus(powerOfTwo(bits-1), -1)}
}

// fit returns exact if e's type can hold it. Otherwise the value may have wrapped round.
func (r ranges) fit(e ast.Expr, exact interval) interval {
	if whole := r.whole(e); !whole.covers(exact) {
		return whole
	}
	return exact
}

func (r ranges) eval(e ast.Expr, k known) interval {
	e = ast.Unparen(e)
	if !r.p.IsBasic(e, types.IsInteger) {
		return r.whole(e)
	}
	if value := r.p.Info.Types[e].Value; value != nil {
		if n, ok := new(big.Int).SetString(constant.ToInt(value).ExactString(), 10); ok && r.p.Portable(e) {
			return r.fit(e, hull(n))
		}
		if length := r.p.Call(e, "len", "cap"); length != nil {
			return r.length(length.Args[0])
		}
		return r.whole(e)
	}
	if t, ok := r.term(e); ok && k.bounds[t].low != nil {
		return k.bounds[t]
	}
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return r.operation(e.X, e.Op, e.Y, k)
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return r.fit(e, corners(between(0, 0), r.eval(e.X, k), (*big.Int).Sub))
		}
	case *ast.CallExpr:
		return r.fit(e, r.result(e, k))
	}
	return r.whole(e)
}

func (r ranges) operation(x ast.Expr, op token.Token, y ast.Expr, k known) interval {
	a, b := r.eval(x, k), r.eval(y, k)
	exact := r.whole(x)
	neverGrows := op == token.REM || op == token.AND || op == token.AND_NOT
	mergesBits := op == token.OR || op == token.XOR
	switch {
	case op == token.ADD:
		exact = corners(a, b, (*big.Int).Add)
	case op == token.SUB:
		exact = corners(a, b, (*big.Int).Sub)
		if r.ordered(y, x, k) {
			exact = exact.atLeast(new(big.Int))
		}
	case op == token.MUL:
		exact = corners(a, b, (*big.Int).Mul)
	case op == token.QUO && b.low.Sign() > 0:
		exact = corners(a, b, (*big.Int).Quo)
	case op == token.REM && a.nonNegative() && b.low.Sign() > 0:
		exact = hull(new(big.Int), a.atMost(plus(b.high, -1)).high)
	case op == token.AND && b.nonNegative():
		exact = hull(new(big.Int), b.high)
	case neverGrows && a.nonNegative():
		exact = hull(new(big.Int), a.high)
	case mergesBits && a.nonNegative() && b.nonNegative():
		exact = hull(new(big.Int), plus(powerOfTwo(uint(max(a.high.BitLen(), b.high.BitLen()))), -1))
	case op == token.SHL || op == token.SHR:
		exact = corners(a, b, shifter(op))
	}
	return r.fit(x, exact)
}

// shifter treats a negative count, which panics, as zero.
func shifter(op token.Token) func(z, x, count *big.Int) *big.Int {
	return func(z, x, count *big.Int) *big.Int {
		n := uint(between(0, 65).atMost(hull(count, new(big.Int)).high).high.Int64())
		if op == token.SHL {
			return z.Lsh(x, n)
		}
		return z.Rsh(x, n)
	}
}

func (r ranges) result(call *ast.CallExpr, k known) interval {
	whole := r.whole(call)
	if r.p.Info.Types[call.Fun].IsType() && r.p.IsBasic(call.Args[0], types.IsInteger) {
		return r.eval(call.Args[0], k)
	}
	switch name := r.p.Callee(call); name {
	case "len", "cap":
		return r.length(call.Args[0])
	case "min", "max":
		return r.extreme(call.Args, name == "max", k)
	case "copy", "strings.Count", "bytes.Count", "unicode/utf8.RuneCount", "unicode/utf8.RuneCountInString",
		"(*bytes.Buffer).Len", "(*bytes.Reader).Len", "(*strings.Builder).Len", "(*strings.Reader).Len":
		return whole.atLeast(new(big.Int))
	default:
		searches := []string{"strings.Index", "strings.LastIndex", "bytes.Index", "bytes.LastIndex", "slices.Index"}
		for _, search := range searches {
			if strings.HasPrefix(name, search) {
				return whole.atLeast(big.NewInt(-1))
			}
		}
	}
	return whole
}

func (r ranges) extreme(args []ast.Expr, greatest bool, k known) interval {
	result := r.eval(args[0], k)
	for _, arg := range args[1:] {
		next := r.eval(arg, k)
		lows, highs := hull(result.low, next.low), hull(result.high, next.high)
		if greatest {
			result = interval{lows.high, highs.high}
		} else {
			result = interval{lows.low, highs.low}
		}
	}
	return result
}

// length bounds len(e). The elements of a slice must fit in the address space.
func (r ranges) length(e ast.Expr) interval {
	lengths := interval{new(big.Int), plus(powerOfTwo(r.bits-1), -1)}
	if slice, ok := r.p.Underlying(e).(*types.Slice); ok {
		if size := r.leastSize(slice.Elem()); size > 0 {
			return lengths.atMost(new(big.Int).Quo(plus(powerOfTwo(r.bits), -1), big.NewInt(size)))
		}
	}
	return lengths
}

// leastSize returns a lower bound on the bytes in a value. It is exact for integers.
func (r ranges) leastSize(t types.Type) (size int64) {
	if isTypeParam(t) {
		return 0
	}
	word := int64(r.bits / 8)
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return (&types.StdSizes{WordSize: word, MaxAlign: 1}).Sizeof(t)
	case *types.Array:
		return min(t.Len(), 8) * r.leastSize(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			size += r.leastSize(field.Type())
		}
		return size
	}
	return word
}
