package rules

// first-rune reads a string's first rune without making a slice of them all:
//
//	[]rune(s)[0]    firstRune(s)
//
// The slice may be held in a variable that has no other use.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var firstRune = newRule("first-rune", "decode only the first rune", findFirstRunes,
	winsAtAnySize())

const decodeFirstRune = `// $name is []rune(s)[0] without the slice.
func $name(s string) rune {
	if s[0] < $utf8.RuneSelf {
		return rune(s[0])
	}
	r, _ := $utf8.DecodeRuneInString(s)
	return r
}`

func findFirstRunes(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for runes := range runeConversions(fn) {
		uses, declaration := standIns(fn, runes)
		picks := slices.DeleteFunc(slices.Clone(uses), func(use ast.Expr) bool { return testsEmptiness(fn, use) })
		switch {
		case len(picks) == 0 || slices.ContainsFunc(picks, func(use ast.Expr) bool { return !picksFirst(fn, use) }):
		case slices.ContainsFunc(picks, func(use ast.Expr) bool { return !mayPanicSooner(fn, elementRead(fn, use)) }):
			b.refuse(runes, becauseOrder)
		default:
			b.add(runes, func(c *change) { decodeFirst(c, runes.Args[0], uses, declaration) })
		}
	}
	return b.findings("decode the first rune in place of %s", "conversion")
}

func picksFirst(fn *facts.Func, runes ast.Expr) bool {
	pick := elementRead(fn, runes)
	return pick != nil && fn.IsInt(pick.Index, 0) && fn.Portable(pick.Index)
}

// testsEmptiness reports whether runes is measured only to tell none from some.
func testsEmptiness(fn *facts.Func, runes ast.Expr) bool {
	if length := lengthTaken(fn, runes); length != nil {
		test, ok := limitTestOf(fn, length)
		return ok && test.sameFrom(1)
	}
	return false
}

// mayPanicSooner reports whether an index can become a call, which runs ahead of
// the later calls of its statement and of the earlier indexes and loads.
func mayPanicSooner(fn *facts.Func, pick *ast.IndexExpr) bool {
	return fn.Settled(pick) && !racesEarlier(fn, pick, facts.Panic)
}

func decodeFirst(c *change, text ast.Expr, uses []ast.Expr, declaration ast.Stmt) {
	if declaration != nil {
		c.cutInto(declaration, c.fn.Statement(uses[0]))
	}
	operand := c.text(text)
	if !types.Identical(types.Default(c.fn.Info.TypeOf(text)), types.Typ[types.String]) {
		operand = "string(" + operand + ")"
	}
	for _, use := range uses {
		if pick := elementRead(c.fn, use); pick != nil {
			c.replace(pick, fmt.Sprintf("%s(%s)", c.helper(decodeFirstRune, "firstRune", "firstRuneOf"), operand))
		} else {
			c.replace(use, c.text(text))
		}
	}
}
