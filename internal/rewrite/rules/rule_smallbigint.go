package rules

// small-bigint parses a short number with strconv, and leaves the rest to math/big:
//
//	z.SetString(s, 10)    setDecimal(z, s)

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

var smallBigInt = newRule("small-bigint", "parse a number that fits in an int64 with strconv", findBigParses,
	mayLose("on zero and on invalid text"))

// The two ways leave a zero with different insides, which reflect.DeepEqual would see.
const setDecimal = `// $name is z.SetString(s, 10), with a shortcut for numbers that fit in an int64.
func $name(z *$big.Int, s string) (*$big.Int, bool) {
	if len(s) <= 18 {
		if n, err := $strconv.ParseInt(s, 10, 64); err == nil && n != 0 {
			return z.SetInt64(n), true
		}
	}
	return z.SetString(s, 10)
}`

func findBigParses(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "(*math/big.Int).SetString") == nil || !fn.IsInt(call.Args[1], 10) {
			continue
		}
		z := ast.Unparen(call.Fun).(*ast.SelectorExpr).X
		address := choice(types.Unalias(fn.Info.TypeOf(z)).String() == "math/big.Int", "&", "")
		switch {
		case address == "" && pointee(fn, z) != "math/big.Int": // the method is promoted
		case isHelper(fn, setDecimal):
		case !fn.PortableType(z):
			b.refuse(call, becauseBuilds)
		case !unchangedBy(fn, z, call.Args[0]):
			b.refuse(call, becauseOrder)
		default:
			b.add(call, func(c *change) {
				helper := c.helper(setDecimal, "setDecimal", "setBigDecimal")
				c.replace(call, fmt.Sprintf("%s(%s%s, %s)", helper, address, c.text(z), c.text(call.Args[0])))
			})
		}
	}
	return b.findings("give %s a shortcut for small numbers", "SetString call")
}
