package rules

// char-table looks a test of one byte or rune up in a table:
//
//	'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
//	unicode.IsLetter(r) || unicode.IsDigit(r)        the old code stays for runes beyond ASCII
//	func isSign(r rune) bool { switch r { … } }      a whole function
//
// The table is a constant, so it is there however early the code runs.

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

var charTable = newRule("char-table", "look the character up in a table", findCharTests,
	winsAtAnySize())

const (
	// leastCost is three ranges. The compiler tests fewer about as fast as it reads a table.
	leastCost = 6
	rowLength = 32
)

// A charTest is an expression or a function's body that depends only on one character.
type charTest struct {
	facts.CharTable
	code ast.Node
	char ast.Expr
}

func findCharTests(fn *facts.Func) (found []finding) {
	if startsWithASCIIPath(fn) {
		return nil
	}
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		test, ok := asCharTest(fn, n)
		if !ok || !test.isWorthIt() {
			return !ok
		}
		detail := abridged(fn.File.Text(n))
		if e, ok := n.(ast.Expr); ok && (!fn.Settled(test.char) || racesEarlier(fn, e, fn.Effects(test.char))) {
			found = append(found, refuse(detail, n, becauseOrder))
		} else {
			found = append(found, offer(detail, []ast.Node{n}, test.rewrite(fn)))
		}
		return false
	})
	return found
}

// startsWithASCIIPath reports whether the rest of the function sees only other runes.
func startsWithASCIIPath(fn *facts.Func) bool {
	if len(fn.Body.List) == 0 {
		return false
	}
	first, ok := fn.Body.List[0].(*ast.IfStmt)
	return ok && leaves(fn, first.Body) && facts.Any(first.Cond, func(id *ast.Ident) bool { return id.Name == "RuneSelf" })
}

func asCharTest(fn *facts.Func, n ast.Node) (test charTest, ok bool) {
	if !isPredicate(fn, n) {
		return test, false
	}
	test.code, test.char = n, firstCharacter(fn, n)
	if test.char == nil || !isCheap(fn, test.char) {
		return test, false
	}
	if _, isBody := n.(*ast.BlockStmt); isBody && fn.Local(test.char) == nil {
		return test, false // it might be read where the old code did not get to it
	}
	// A variable in a branch that never runs would be left unused.
	if facts.Any(n, func(id *ast.Ident) bool { return fn.Local(id) != nil && !fn.Mentions(test.char, fn.Local(id)) }) {
		return test, false
	}
	test.CharTable, ok = fn.Tabulate(n, test.char)
	return test, ok
}

// isPredicate matches a condition, or a body of more than a return statement that gives a bool.
// A lone call of the package's own function is left to that function's site.
func isPredicate(fn *facts.Func, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BlockStmt:
		owner := fn.Owner(n)
		if facts.Body(owner) != n || len(n.List) == 0 {
			return false
		}
		_, onlyReturns := n.List[0].(*ast.ReturnStmt)
		results := signatureOf(fn, owner).Results()
		return !onlyReturns && results.Len() == 1 && types.Identical(results.At(0).Type(), types.Typ[types.Bool])
	case *ast.BinaryExpr:
		return hasType(fn, n, "bool")
	case *ast.CallExpr:
		return fn.Callee(n) != "" && hasType(fn, n, "bool") && !isWholeStatement(fn, n)
	}
	return false
}

// firstCharacter returns the first byte or rune that n reads from memory, or nil.
func firstCharacter(fn *facts.Func, n ast.Node) ast.Expr {
	for e := range facts.All[ast.Expr](n) {
		switch e.(type) {
		case *ast.Ident, *ast.IndexExpr, *ast.SelectorExpr, *ast.StarExpr:
			if fn.Info.Types[e].IsValue() && !fn.IsConstant(e) && fn.IsCharacter(e) {
				return e
			}
		}
	}
	return nil
}

// isWorthIt also leaves out a test with one answer, which may never read the character.
func (t charTest) isWorthIt() bool {
	return t.Cost >= leastCost && slices.Contains(t.Answers, true) && slices.Contains(t.Answers, false)
}

func (t charTest) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	name := c.choose(fn.FreeInPackage, []string{camel(shortName(fn), "table")})
	c.declare(t.declaration(name))
	char := c.text(t.char)
	lookup, op := fmt.Sprintf("%s[%s] != '.'", name, char), token.NEQ
	var isASCII, isOther string
	if len(t.Answers) == utf8.RuneSelf {
		isASCII = fmt.Sprintf("uint32(%s) < %s.RuneSelf", char, c.pkg("unicode/utf8"))
		isOther = fmt.Sprintf("uint32(%s) >= %s.RuneSelf", char, c.pkg("unicode/utf8"))
	}
	body, isBody := t.code.(*ast.BlockStmt)
	switch {
	case isASCII == "":
	case t.Total && t.Others:
		lookup, op = isOther+" || "+lookup, token.LOR
	case t.Total:
		lookup, op = isASCII+" && "+lookup, token.LAND
	case isBody:
		c.above(body.List[0], fmt.Sprintf("if %s {\nreturn %s\n}", isASCII, lookup))
		return c.titled("look ASCII characters up in %s", name)
	default:
		lookup, op = fmt.Sprintf("%s && %s ||\n%s && (%s)", isASCII, lookup, isOther, c.text(t.code)), token.LOR
	}
	if isBody {
		c.replace(body, "{\nreturn "+lookup+"\n}")
	} else {
		c.replaceWithOperation(t.code.(ast.Expr), op, lookup)
	}
	return c.titled("look %s up in %s", choice(t.Total, abridged(char), "ASCII characters"), name)
}

// declaration draws the table, with each member as itself where that needs no escape.
func (t charTest) declaration(name string) string {
	picture := make([]byte, len(t.Answers))
	for c, isMember := range t.Answers {
		switch {
		case !isMember:
			picture[c] = '.'
		case c < ' ' || c > '~' || strings.ContainsRune(`."\`, rune(c)):
			picture[c] = 'x'
		default:
			picture[c] = byte(c)
		}
	}
	var rows []string
	for row := range slices.Chunk(picture, rowLength) {
		rows = append(rows, `"`+string(row)+`"`)
	}
	const code = "// %s has a dot for each %s that fails the test, and otherwise the character or an x.\nconst %[1]s = \"\" +\n%[3]s"
	return fmt.Sprintf(code, name, choice(len(t.Answers) == utf8.RuneSelf, "ASCII character", "byte"), strings.Join(rows, " +\n"))
}
