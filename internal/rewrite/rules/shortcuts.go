package rules

// These rules put a function in front of a library call. It takes a short way
// for the usual input, and makes the old call for the rest:
//
//	buffered-read    io.ReadFull(bufioReader, buf)
//	index-any        strings.IndexAny(s, "Ee"), and ContainsAny
//	small-bigint     z.SetString(s, 10)

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/whet/whet/internal/gocode/facts"
)

var (
	bufferedRead = newRule("buffered-read", "take bytes that are already buffered without io.ReadFull", findBufferedReads)
	indexAny     = newRule("index-any", "search a short string byte by byte", findIndexAny)
	smallBigInt  = newRule("small-bigint", "parse a number that fits in an int64 with strconv", findBigParses)
)

const (
	// The function takes the place of io.ReadFull in the stack, too.
	readBuffered = `// $name is io.ReadFull, with a shortcut for bytes that r already holds.
func $name(r *$bufio.Reader, buf []byte) (int, error) {
	if len(buf) > 0 && r.Buffered() >= len(buf) {
		return r.Read(buf)
	}
	return $io.ReadAtLeast(r, buf, len(buf))
}`
	// The library builds a table for a longer string, and decodes a shorter one rune by rune.
	indexAnyASCII = `// $name is strings.IndexAny for ASCII chars, with a shortcut for a short s.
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
	// The two ways leave a zero with different insides, which reflect.DeepEqual would see.
	setDecimal = `// $name is z.SetString(s, 10), with a shortcut for numbers that fit in an int64.
func $name(z *$big.Int, s string) (*$big.Int, bool) {
	if len(s) <= 18 {
		if n, err := $strconv.ParseInt(s, 10, 64); err == nil && n != 0 {
			return z.SetInt64(n), true
		}
	}
	return z.SetString(s, 10)
}`
)

func findBufferedReads(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		switch {
		case fn.Call(call, "io.ReadFull") == nil || pointee(fn, call.Args[0]) != "bufio.Reader":
		case !fn.PortableType(call.Args[0]):
			b.refuse(call, becauseBuilds)
		case !unchangedBy(fn, call.Args[0], call.Args[1]):
			b.refuse(call, becauseOrder)
		default:
			b.add(call, func(c *change) { c.replace(call.Fun, c.helper(readBuffered, "readBuffered", "readFullBuffered")) })
		}
	}
	return b.findings("give %s a shortcut for buffered bytes", "io.ReadFull call")
}

func findIndexAny(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "strings.IndexAny", "strings.ContainsAny") == nil {
			continue
		}
		chars, _ := fn.String(call.Args[1])
		contains := fn.Callee(call) == "strings.ContainsAny"
		switch {
		case len(chars) < 2 || contains && isWholeStatement(fn, call):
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

func findBigParses(fn *facts.Func) []finding {
	b := batch{fn: fn}
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "(*math/big.Int).SetString") == nil || !fn.IsInt(call.Args[1], 10) || !fn.Portable(call.Args[1]) {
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
				c.replace(call, fmt.Sprintf("%s(%s%s, %s)", c.helper(setDecimal, "setDecimal", "setBigDecimal"), address, c.text(z), c.text(call.Args[0])))
			})
		}
	}
	return b.findings("give %s a shortcut for small numbers", "SetString call")
}
