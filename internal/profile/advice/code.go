package advice

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/whet/whet/internal/gocode/facts"
)

// A code is a function, with the means to quote it in an example.
type code struct{ *facts.Func }

// longestQuote is the most bytes that an example quotes of one expression.
const longestQuote = 80

// quote returns a node's source on one line. A long call loses its arguments.
func (c code) quote(n ast.Node) string {
	text := c.File.Text(n)
	if len(text) <= longestQuote && !strings.Contains(text, "\n") {
		return text
	}
	if call, ok := n.(*ast.CallExpr); ok {
		return c.quote(call.Fun) + "(…)"
	}
	if sel, ok := n.(*ast.SelectorExpr); ok {
		return c.quote(sel.X) + "." + sel.Sel.Name
	}
	return "…"
}

// inContext returns the simple statement around e, with text in e's place, or
// the text alone if that would be long.
func (c code) inContext(e ast.Expr, text string) string {
	switch stmt := facts.Enclosing[ast.Stmt](c.Package, e).(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt, *ast.ReturnStmt:
		before, after := c.File.Span(stmt.Pos(), e.Pos()), c.File.Span(e.End(), stmt.End())
		if rest := before + after; len(rest) <= longestQuote && !strings.Contains(rest, "\n") {
			return before + text + after
		}
	}
	return text
}

// substituted returns the source of e, with the text that replace gives for any part.
func (c code) substituted(e ast.Expr, replace func(ast.Expr) string) string {
	var out strings.Builder
	done := e.Pos()
	ast.Inspect(e, func(n ast.Node) bool {
		part, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		text := replace(part)
		if text != "" {
			out.WriteString(c.File.Span(done, part.Pos()) + text)
			done = part.End()
		}
		return text == ""
	})
	return out.String() + c.File.Span(done, e.End())
}

// header returns a loop up to its opening brace.
func (c code) header(loop ast.Stmt) string {
	return strings.Join(strings.Fields(c.File.Span(loop.Pos(), facts.LoopBody(loop).Lbrace+1)), " ")
}

func (c code) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.Types {
			return ""
		}
		return pkg.Name()
	})
}

// callee is the full name of the function that e calls, however it is imported,
// or "" for a function of this package.
func (c code) callee(e ast.Node) string {
	if call, ok := e.(*ast.CallExpr); ok {
		if callee, ok := typeutil.Callee(c.Info, call).(*types.Func); ok && callee.Pkg() != c.Types {
			return callee.Origin().FullName()
		}
	}
	return c.Callee(e)
}

func (c code) calls(e ast.Node, names ...string) bool { return slices.Contains(names, c.callee(e)) }

// receiver returns x in x.m(), or nil.
func receiver(call *ast.CallExpr) ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return sel.X
	}
	return nil
}

// variable returns the variable or field that e names, or nil.
func (c code) variable(e ast.Expr) *types.Var {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if v, ok := c.Info.ObjectOf(id).(*types.Var); ok && id.Name != "_" {
			return v.Origin()
		}
	}
	return nil
}

// declaredIn reports whether e uses a variable that scope declares.
func (c code) declaredIn(e ast.Expr, scope ast.Node) bool {
	return facts.Any(e, func(id *ast.Ident) bool {
		v := c.Local(id)
		return v != nil && scope.Pos() <= v.Pos() && v.Pos() < scope.End()
	})
}

// nameOf returns the name of the variable or field that e is, or else the fallback.
func (c code) nameOf(e ast.Expr, fallback string) string {
	if v := c.variable(e); v != nil {
		return v.Name()
	}
	return fallback
}

// needing adds to a caution that the example is too new for the module.
func (c code) needing(release, caution string) string {
	if c.File.Allows(release) {
		return caution
	}
	return caution + " The example needs Go " + strings.TrimPrefix(release, "go") +
		", which is newer than your go line."
}

// sizeOf returns 0 for a type whose size depends on type arguments.
func sizeOf(t types.Type) int64 {
	if t == nil || isGeneric(t) {
		return 0
	}
	return types.SizesFor("gc", "amd64").Sizeof(t)
}

func isGeneric(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Array:
		return isGeneric(under.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(under.Fields()), func(f *types.Var) bool {
			return isGeneric(f.Type())
		})
	}
	return is[*types.TypeParam](types.Unalias(t))
}

func isOperation(e ast.Node, ops ...token.Token) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && slices.Contains(ops, binary.Op)
}

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}

func capitalised(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

func uncapitalised(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToLower(first)) + name[size:]
}

func onlyIf(cond bool, text string) string {
	if cond {
		return text
	}
	return ""
}

func sketch(lines ...string) string { return strings.Join(lines, "\n") }
