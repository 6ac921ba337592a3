package rules

// char-table looks a test of one byte or rune up in a table:
//
//	'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
//	unicode.IsLetter(r) || unicode.IsDigit(r)        the old code stays for runes beyond ASCII
//	func isSign(r rune) bool { switch r { … } }      a whole function
//	func hexValue(c byte) int { switch { … } }       likewise, if each result fits in a byte
//
// The table is a constant, so it is there however early the code runs.

import (
	"go/ast"
	"go/types"
	"math"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var charTable = newRule("char-table", "look the character up in a table", findCharTests,
	winsAtAnySize())

// leastCost is three ranges. The compiler tests fewer about as fast as it reads a table.
const leastCost = 6

// A charTest is an expression or a function's body that depends only on one character.
type charTest struct {
	facts.CharTable
	code  ast.Node
	char  ast.Expr
	gives *types.Basic // bool, or the integer type of a function's result
}

func findCharTests(fn *facts.Func) (found []finding) {
	if seesNoASCII(fn) {
		return nil
	}
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		if body, ok := n.(*ast.BlockStmt); ok && startsWithASCIIPath(fn, body) {
			return false
		}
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

// seesNoASCII reports whether the function is used only after a path for ASCII.
func seesNoASCII(fn *facts.Func) bool {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok {
		return false
	}
	uses := fn.Uses(fn.Info.Defs[decl.Name])
	return len(uses) > 0 && every(uses, func(use *ast.Ident) bool {
		block := facts.Enclosing[*ast.BlockStmt](fn.Package, use)
		return block != nil && startsWithASCIIPath(fn, block) && !facts.Contains(block.List[0], use)
	})
}

// startsWithASCIIPath reports whether the rest of a block sees only other runes.
func startsWithASCIIPath(fn *facts.Func, block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	first, ok := block.List[0].(*ast.IfStmt)
	return ok && leaves(fn, first.Body) && facts.Any(first.Cond, func(id *ast.Ident) bool { return id.Name == "RuneSelf" })
}

func asCharTest(fn *facts.Func, n ast.Node) (test charTest, ok bool) {
	if test.gives = answerType(fn, n); test.gives == nil {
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

// answerType returns the type of a condition, or of the one result of a function's body that is
// more than a return statement. It returns nil for other code, and for a lone call of the
// package's own function, which is left to that function's site.
func answerType(fn *facts.Func, n ast.Node) *types.Basic {
	switch n := n.(type) {
	case *ast.BlockStmt:
		owner := fn.Owner(n)
		if facts.Body(owner) != n || len(n.List) == 0 {
			return nil
		}
		_, onlyReturns := n.List[0].(*ast.ReturnStmt)
		results := fn.SignatureOf(owner).Results()
		if onlyReturns || results.Len() != 1 {
			return nil
		}
		if result, ok := results.At(0).Type().(*types.Basic); ok && result.Info()&(types.IsBoolean|types.IsInteger) != 0 {
			return result
		}
	case *ast.BinaryExpr:
		if hasType(fn, n, "bool") {
			return types.Typ[types.Bool]
		}
	case *ast.CallExpr:
		if fn.Callee(n) != "" && hasType(fn, n, "bool") && !isWholeStatement(fn, n) {
			return types.Typ[types.Bool]
		}
	}
	return nil
}

// firstCharacter returns the first byte or rune that n reads from memory, or nil.
func firstCharacter(fn *facts.Func, n ast.Node) ast.Expr {
	for e := range facts.All[ast.Expr](n) {
		switch e.(type) {
		case *ast.Ident, *ast.IndexExpr, *ast.SelectorExpr, *ast.StarExpr:
			// A named type is seldom text, and its table would not be readable.
			if fn.Info.Types[e].IsValue() && !fn.IsConstant(e) && (hasType(fn, e, "byte") || hasType(fn, e, "rune")) {
				return e
			}
		}
	}
	return nil
}

// isWorthIt also leaves out code with one answer, which may never read the character.
func (t charTest) isWorthIt() bool {
	least, most := slices.Min(t.Answers), slices.Max(t.Answers)
	fitsInByte := least >= 0 && most <= math.MaxUint8 || least >= math.MinInt8 && most <= math.MaxInt8
	return t.Cost >= leastCost && least != most && fitsInByte
}
