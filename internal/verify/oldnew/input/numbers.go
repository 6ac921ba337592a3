package input

import (
	"go/constant"
	"math"
)

// A Scale bounds numbers, since a function may loop over one or allocate by it.
type Scale int

// The scales.
const (
	Modest Scale = iota // under 4096 either way, or from the code
	Extreme
	Tiny // from 0 to 20, for what recurses
)

// A function can loop up to modest, or allocate that much, and still be quick.
const modest = 1 << 12

// wrap cuts an integer to its type, and extends its sign.
func (s *shape) wrap(bits uint64) uint64 {
	spare := 64 - s.bits
	if s.signed {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// round returns the bits of a float, at the precision of its type.
func (s *shape) round(f float64) uint64 {
	if s.bits == 32 {
		f = float64(float32(f))
	}
	return math.Float64bits(f)
}

func bitsOf(c constant.Value) uint64 {
	if n, exact := constant.Uint64Val(constant.ToInt(c)); exact {
		return n
	}
	n, _ := constant.Int64Val(constant.ToInt(c))
	return uint64(n)
}

// number returns one that the code mentions, or 0.
func (g *Generator) number() constant.Value {
	for _, d := range []*Dictionary{g.funcDict, g.packageDict} {
		if len(d.numbers) > 0 && !g.oneIn(4) {
			return pickEarly(g, d.numbers)
		}
	}
	return constant.MakeInt64(0)
}

// takesNamed decides whether a value is one of the constants that are declared with its type.
func (g *Generator) takesNamed(s *shape) bool {
	if len(s.named) == 0 {
		return false
	}
	return s.isClosed() || !g.oneIn(4)
}

func (g *Generator) integer(s *shape) uint64 {
	if g.takesNamed(s) {
		return s.wrap(bitsOf(pick(g, s.named)))
	}
	if g.fewValues {
		return g.rand.Uint64N(4)
	}
	if s.bits == 32 && s.signed && g.oneIn(2) { // it may be a rune
		return uint64(g.char())
	}
	if g.Scale == Tiny && !g.oneIn(50) {
		return g.rand.Uint64N(21)
	}
	var n uint64
	switch g.rand.IntN(10) {
	case 0, 1, 2: // an index or a length
		n = g.rand.Uint64N(uint64(2*g.MaxLen + 1))
	case 3:
		n = -g.rand.Uint64N(uint64(2*g.MaxLen + 1))
	case 4: // up to a little past a byte
		n = g.rand.Uint64N(300)
	case 5, 6: // at or beside one of the code's constants, which are worth their cost at any scale
		return s.wrap(bitsOf(g.number()) + pick(g, []uint64{0, 0, 0, 1, math.MaxUint64}))
	case 7: // at or beside a power of two
		n = 1<<g.rand.IntN(s.bits) + g.rand.Uint64N(3) - 1
	case 8: // a limit of the type
		n = pick(g, []uint64{1 << (s.bits - 1), 1<<(s.bits-1) - 1, math.MaxUint64})
	default: // of any magnitude
		n = uint64(int64(g.rand.Uint64()) >> g.rand.IntN(64))
	}
	n = s.wrap(n)
	switch {
	case g.Scale == Extreme:
		return n
	case s.signed:
		return uint64(int64(n) % modest)
	}
	return n % modest
}

func (g *Generator) float(s *shape) uint64 {
	switch g.rand.IntN(8) {
	case 0, 1:
		return s.round(float64(g.rand.IntN(21) - 10))
	case 2:
		f, _ := constant.Float64Val(g.number())
		return s.round(f)
	case 3:
		return s.round(float64(g.rand.IntN(2001)-1000) / pick(g, []float64{2, 10, 100, 1000}))
	case 4:
		if g.Scale == Extreme {
			return s.round(pick(g, []float64{
				math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64,
				1e21, 1e-7, // where encoding/json begins to write an exponent
				1 << 53, // past which not every integer is exact
			}))
		}
	case 5:
		return s.round(g.rand.NormFloat64() * math.Pow10(g.rand.IntN(16)-8))
	}
	return s.round(g.rand.Float64()*2 - 1)
}
