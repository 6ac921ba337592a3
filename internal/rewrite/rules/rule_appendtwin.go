package rules

// append-twin moves the building of a string into a function that appends, and leaves a
// wrapper that inlines. A caller that only borrows a short result then has it on its stack:
//
//	func (k key) String() string { return string(k.appendString(make([]byte, 0, 128))) }

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var appendTwin = newRule("append-twin", "let a caller that only borrows the string keep it on its stack", findStringMakers, appendScaling())

// maxForwarded is how many arguments a wrapper can pass on and still inline.
const maxForwarded = 6

// maxCopiedConstant is in bytes. Each caller gets its own copy of a constant result, and this much fits on its stack.
const maxCopiedConstant = 32

const reserveTemplate = `// $name returns an empty slice with room for n bytes, which is the empty b if that has it.
func $name(b []byte, n int) []byte {
	if n < 0 {
		panic("strings.Builder.Grow: negative count")
	}
	if n <= cap(b) {
		return b
	}
	return make([]byte, n)[:0]
}`

// A stringMaker is a function that returns the text of a local buffer, or a constant.
type stringMaker struct {
	header
	text      localText
	constants []ast.Expr
}

func findStringMakers(fn *facts.Func) []finding {
	m, ok := stringMakerOf(fn)
	if !ok || !slices.ContainsFunc(fn.Uses(fn.Info.Defs[m.decl.Name]), m.isBorrowedAt) {
		return nil
	}
	if facts.Has[*ast.DeferStmt](fn.Body) || recovers(fn, fn.Body) {
		return []finding{refuse("", m.text.writes[0].call, "the function defers a call, or recovers")}
	}
	return []finding{offer("", m.text.costly(), m.rewrite())}
}

func stringMakerOf(fn *facts.Func) (m stringMaker, ok bool) {
	if m.header, ok = headerOf(fn); !ok || len(m.params) > maxForwarded || fn.HasGoto() {
		return m, false
	}
	results := fn.SignatureOf(m.decl).Results()
	if results.Len() != 1 || results.At(0).Name() != "" || results.At(0).Type() != types.Typ[types.String] {
		return m, false
	}
	var built []*ast.CallExpr
	for ret := range facts.All[*ast.ReturnStmt](fn.Body) {
		if fn.Owner(ret) != m.decl {
			continue
		}
		if call := fn.Call(ret.Results[0], "(*strings.Builder).String", "(*bytes.Buffer).String"); call != nil {
			built = append(built, call)
		} else if m.constants = append(m.constants, ret.Results[0]); !isShortConstant(fn, ret.Results[0]) {
			return m, false
		}
	}
	if built == nil {
		return m, false
	}
	v := fn.Local(ast.Unparen(built[0].Fun).(*ast.SelectorExpr).X)
	if m.text, ok = localTextOf(fn, v); !ok {
		return m, false
	}
	canBeParameter := fn.Parent(m.text.def.Stmt) == ast.Node(fn.Body) && !fn.Mentioned(v.Name(), v)
	return m, canBeParameter && slices.Equal(built, m.text.strings)
}

func isShortConstant(fn *facts.Func, e ast.Expr) bool {
	text, ok := fn.String(e)
	return ok && len(text) <= maxCopiedConstant
}

// isBorrowedAt reports whether a mention of the function is a call whose result is soon done with.
func (m stringMaker) isBorrowedAt(use *ast.Ident) bool {
	call := facts.Enclosing[*ast.CallExpr](m.fn.Package, use)
	isCalled := call != nil && call.Fun.End() == use.End() && m.fn.Owner(call) != nil
	return isCalled && !m.fn.Fails(m.fn.Statement(call)) && !m.fn.Fate(call).Outlives()
}

func (m stringMaker) rewrite() *change {
	fn, t := m.fn, m.text
	c, buffer := newChange(fn), t.v.Name()
	name := c.choose(m.isFree, []string{camel("append", m.decl.Name.Name)})
	for _, call := range t.strings {
		c.replace(call, buffer)
	}
	for _, constant := range m.constants {
		c.replace(constant, choice(isEmptyLiteral(fn, constant), "nil", fmt.Sprintf("append(%s[:0], %s...)", buffer, c.text(constant))))
	}
	t.toAppends(c)
	if t.grow != nil {
		helper := c.helper(reserveTemplate, "reserve", "reserveBytes")
		c.replace(t.grow, fmt.Sprintf("%s = %s(%[1]s, %[3]s)", buffer, helper, c.text(t.grow.Args[0])))
	}
	declarations, arguments := m.parameters()
	arguments = slices.Insert(arguments, 0, fmt.Sprintf("make([]byte, 0, %d)", stackText))
	declarations = slices.Insert(declarations, 0, buffer+" []byte")
	forward := strings.TrimPrefix(m.forwarding(name, arguments), "return ")
	twin := strings.TrimSuffix(m.declaration(name, declarations), fn.File.Text(m.decl.Type.Results)) + "[]byte"
	c.insert(fn.Body.Lbrace+1, fmt.Sprintf("\nreturn string(%s)\n}\n\n"+
		"// %s does the work of %s in the empty %s, so that %[3]s inlines and a short result need not escape.\n%[5]s {",
		forward, name, m.decl.Name.Name, buffer, twin))
	c.remove(t.def.Stmt)
	c.winsIf(t.winsAtAnySize()).assumingFramesUnseen(fn, fn.Body)
	return c.titled("build the result of %s in its caller's buffer", m.decl.Name.Name)
}
