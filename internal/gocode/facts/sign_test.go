package facts_test

import (
	"go/ast"
	"go/types"
	"math"
	"testing"

	"github.com/whet/whet/internal/gocode/facts"
)

// In testdata/sign.go, the argument of yes is never negative, and that of no may be.
func TestNonNegativeShowsOnlyWhatHolds(t *testing.T) {
	p, file := index(t, "testdata/sign.go")
	for call := range facts.All[*ast.CallExpr](file) {
		name := types.ExprString(call.Fun)
		if name != "yes" && name != "no" {
			continue
		}
		if p.NonNegative(call.Args[0]) != (name == "yes") {
			t.Errorf("%s: wrong answer for %s", p.Fset.Position(call.Pos()), types.ExprString(call))
		}
	}
}

func TestNonNegativeAtUsesWhatIsKnownThere(t *testing.T) {
	table{
		yes: []string{`_ = «n»; if n < 0 { return }; «k++»`},
		no:  []string{`if n < 0 { return }; _ = «n»; n--; «k++»`},
	}.run(t, func(c code) bool { return c.NonNegativeAt(c.expr(0), c.node(1)) })
}

func TestPlainlyNonNegativeDoesNotFollowLoopBodies(t *testing.T) {
	table{
		yes: []string{`_ = «len(xs)»`, `for z := range xs { _ = «z» }`},
		no:  []string{`_ = «n»`, `z := 0; for range xs { _ = «z»; z = (z + 1) % 8 }`},
	}.run(t, func(c code) bool { return c.PlainlyNonNegative(c.expr(0)) })
}

func TestLengthRangeFollowsChecksUntilTheNextAssignment(t *testing.T) {
	answers(t, map[string][2]int64{
		`_ = «s»`:                                             {0, math.MaxInt64},
		`if len(s) == 2 { _ = «s» }`:                          {2, 2},
		`if len(s) < 3 { return }; _ = «s»`:                   {3, math.MaxInt64},
		`if len(s) == 2 { s += "."; _ = «s» }`:                {0, math.MaxInt64},
		`if len(s) == 2 { unknown(&s); _ = «s» }`:             {0, math.MaxInt64},
		`if len(s) == 2 { func() { s = "" }(); _ = «s» }`:     {0, math.MaxInt64},
		`if len(s) == 2 { for range xs { _ = «s»; s += s } }`: {0, math.MaxInt64},
		`if len(s) != 2 { goto end }; n++; end: _ = «s»`:      {0, math.MaxInt64},
	}, func(c code) [2]int64 {
		least, most := c.LengthRange(c.expr(0))
		return [2]int64{least, most}
	})
	answers(t, map[string]int64{
		`parts := strings.Split(s, ","); _ = «parts»`:     1,
		`parts := strings.Split(s, ""); _ = «parts»`:      0,
		`parts := strings.SplitN(s, ",", n); _ = «parts»`: 0,
	}, func(c code) int64 {
		least, _ := c.LengthRange(c.expr(0))
		return least
	})
}

func TestSureIndexesLeavesOutWhatMayNotBeChecked(t *testing.T) {
	table{
		yes: []string{`«_ = xs[n]»`, `«_ = s[n] > 0 && ok»`, `«_ = arr[n]»`},
		no: []string{
			`«_ = ok && xs[n] > 0»`, `«_ = m[s]»`, `«_ = func() int { return xs[n] }»`, `«_ = unsafe.Sizeof(xs[n])»`,
		},
	}.run(t, func(c code) bool {
		for range c.SureIndexes(c.node(0)) {
			return true
		}
		return false
	})
}
