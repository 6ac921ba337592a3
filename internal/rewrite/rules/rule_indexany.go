package rules

// index-any searches a short string byte by byte, and leaves a longer one to the library:
//
//	strings.IndexAny(s, "Ee")       indexAnyASCII(s, "Ee")
//	strings.ContainsAny(s, "Ee")    indexAnyASCII(s, "Ee") >= 0

import (
	"go/ast"
	"go/token"

	"github.com/whet/whet/internal/gocode/facts"
)

var indexAny = newRule("index-any", "search a short string byte by byte", findIndexAny,
	mayLose("on text that has none of the characters"))

// The library builds a table for a longer string, and decodes a shorter one rune by rune.
const indexAnyASCII = `// $name is strings.IndexAny for ASCII chars, with a shortcut for a short s.
func $name(s, chars string) int {
	if len(s) > 8 {
		return $strings.IndexAny(s, chars)
	}
	for i := 0; i < len(s); i++ {
		for j := 0; j < len(chars); j++ {
			if s[i] == chars[j] {
				return i
			}
		}
	}
	return -1
}`

func findIndexAny(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "strings.IndexAny", "strings.ContainsAny") == nil {
			continue
		}
		chars, _ := fn.String(call.Args[1])
		contains := fn.Callee(call) == "strings.ContainsAny"
		switch {
		case len(chars) < 2: // the library has a shortcut of its own
		case contains && isWholeStatement(fn, call): // a comparison cannot be a statement
		case !isASCII(chars) || !fn.Portable(call.Args[1]):
			b.refuse(call, "the characters may not all be ASCII")
		default:
			b.add(call, func(c *change) { searchBytes(c, call, contains) })
		}
	}
	return b.findings("give %s a shortcut for short strings", "search call")
}

func searchBytes(c *change, call *ast.CallExpr, contains bool) {
	c.replace(call.Fun, c.helper(indexAnyASCII, "indexAnyASCII"))
	if not, ok := c.fn.Parent(call).(*ast.UnaryExpr); ok && not.Op == token.NOT {
		c.replaceWithOperation(not, token.LSS, c.text(call)+" < 0")
	} else if contains {
		c.replaceWithOperation(call, token.GEQ, c.text(call)+" >= 0")
	}
}
