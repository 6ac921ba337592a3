package rules

// This file has the part of char-table that writes the table and its lookup.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/gocode/facts"
)

// How many entries go on a line.
const (
	pictureRow = 32
	numberRow  = 16
)

func (t charTest) isTest() bool { return t.gives.Kind() == types.Bool }

func (t charTest) isOfRune() bool { return len(t.Answers) == utf8.RuneSelf }

func (t charTest) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	name := c.choose(fn.FreeInPackage, []string{camel(shortName(fn), "table")})
	c.declare(t.declaration(name) + t.sources(fn).reminder(c, name))
	char := c.text(t.char)
	lookup, op := t.lookup(name+"["+char+"]"), token.NEQ
	c.titled("look %s up in %s", abridged(char), name)
	if t.isOfRune() {
		isASCII := fmt.Sprintf("uint32(%s) < %s.RuneSelf", char, c.pkg("unicode/utf8"))
		isOther := fmt.Sprintf("uint32(%s) >= %s.RuneSelf", char, c.pkg("unicode/utf8"))
		if !t.Total || !t.isTest() {
			c.titled("look ASCII characters up in %s", name)
		}
		switch first := t.firstStatement(fn); {
		case t.Total && t.isTest() && t.Others != 0:
			lookup, op = isOther+" || "+lookup, token.LOR
		case t.Total && t.isTest():
			lookup, op = isASCII+" && "+lookup, token.LAND
		case first != nil:
			c.above(first, fmt.Sprintf("if %s {\nreturn %s\n}", isASCII, lookup))
			return c
		default:
			lookup, op = fmt.Sprintf("%s && %s ||\n%s && (%s)", isASCII, lookup, isOther, c.text(t.code)), token.LOR
		}
	}
	if not, ok := fn.Parent(t.code).(*ast.UnaryExpr); ok && op == token.NEQ {
		c.replaceWithOperation(not, token.EQL, name+"["+char+"] == '.'")
	} else if condition, ok := t.code.(ast.Expr); ok {
		c.replaceWithOperation(condition, op, lookup)
	} else {
		c.replace(t.code, "{\nreturn "+lookup+"\n}")
	}
	return c
}

// firstStatement returns that of a function that only gives the code's answer, or nil.
func (t charTest) firstStatement(fn *facts.Func) ast.Stmt {
	if body, ok := t.code.(*ast.BlockStmt); ok {
		return body.List[0]
	}
	if ret, ok := fn.Parent(t.code).(*ast.ReturnStmt); ok && len(ret.Results) == 1 && facts.Body(fn.Owner(ret)).List[0] == ret {
		return ret
	}
	return nil
}

// lookup returns the answer that an entry of the table stands for.
func (t charTest) lookup(entry string) string {
	if t.isTest() {
		return entry + " != '.'"
	}
	if slices.Min(t.Answers) < 0 {
		return t.gives.Name() + "(int8(" + entry + "))"
	}
	return choice(t.gives.Kind() == types.Byte, entry, t.gives.Name()+"("+entry+")")
}

func (t charTest) declaration(name string) string {
	each := choice(t.isOfRune(), "ASCII character", "byte")
	comment, perRow := "has the result for each "+each+".", numberRow
	if t.isTest() {
		comment, perRow = "has a dot for each "+each+" that fails the test,\n// and otherwise the character or an x.", pictureRow
	}
	var entries, rows []string
	for c := range t.Answers {
		entries = append(entries, t.entry(rune(c)))
	}
	for row := range slices.Chunk(entries, perRow) {
		rows = append(rows, `"`+strings.Join(row, "")+`"`)
	}
	return fmt.Sprintf("// %s %s\nconst %[1]s = \"\" +\n%[3]s", name, comment, strings.Join(rows, " +\n"))
}

// entry draws a member of a set as itself, where that needs no escape.
func (t charTest) entry(c rune) string {
	switch answer := t.Answers[c]; {
	case !t.isTest():
		return fmt.Sprintf(`\x%02x`, byte(answer))
	case answer == 0:
		return "."
	case c < ' ' || c > '~' || strings.ContainsRune(`."\`, c):
		return "x"
	}
	return string(c)
}
