package harness

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// A file is the syntax of one, with what its names stand for.
type file struct {
	syntax *ast.File
	info   *types.Info
	*version
}

// own returns the user's package-level declaration that an identifier uses.
func (f *file) own(node ast.Node) (n name, ok bool) {
	id, _ := node.(*ast.Ident)
	obj := f.info.Uses[id]
	if obj == nil || obj.Pkg() == nil || obj.Pkg() == types.Unsafe {
		return n, false
	}
	n = name{obj.Pkg().Path(), obj.Name(), isTestSource(f.fileAt(obj.Pos()))}
	if fn, isFunction := obj.(*types.Func); isFunction && fn.Signature().Recv() != nil {
		receiver := namedType(fn.Signature().Recv().Type())
		if receiver != nil {
			n.id = receiver.Obj().Name() + "." + n.id
		}
		return n, receiver != nil
	}
	return n, obj.Parent() == obj.Pkg().Scope()
}

// namedType looks through a pointer, and returns nil for a type with no name.
func namedType(t types.Type) *types.Named {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// library returns the name in a library that an expression is, such as "runtime/debug.Stack", or "".
func (f *file) library(node ast.Node) string {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if imported := f.importOf(node.X); imported != "" && f.packages[imported] == nil {
			return imported + "." + node.Sel.Name
		}
	case *ast.Ident:
		if !node.IsExported() || f.info.ObjectOf(node) != nil {
			return ""
		}
		// Only what is known of a library can tell between two dot imports.
		var found string
		for _, spec := range f.syntax.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if spec.Name != nil && spec.Name.Name == "." && f.packages[imported] == nil && !isKnown(found) {
				found = imported + "." + node.Name
			}
		}
		return found
	}
	return ""
}

// importOf returns the path of the package that an expression names, or "".
func (f *file) importOf(e ast.Expr) string {
	id, _ := e.(*ast.Ident)
	if imported, ok := f.info.Uses[id].(*types.PkgName); ok {
		return imported.Imported().Path()
	}
	return ""
}

// root returns the name that an expression such as pkg.V.field[i] or pkg.F().field starts with.
func (f *file) root(e ast.Expr) ast.Expr {
	switch inner := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if f.importOf(inner.X) == "" {
			return f.root(inner.X)
		}
	case *ast.IndexExpr:
		return f.root(inner.X)
	case *ast.StarExpr:
		return f.root(inner.X)
	case *ast.CallExpr:
		return f.root(inner.Fun)
	}
	return ast.Unparen(e)
}

// lastName returns the identifier that a name or a selector ends in, and otherwise an empty one.
func lastName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return &ast.Ident{}
}

// assignedBy returns what a statement assigns, other than by declaring it.
func assignedBy(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			return node.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	}
	return nil
}

// constant returns nil for what is not one.
func (f *file) constant(node ast.Node) constant.Value {
	e, _ := node.(ast.Expr)
	if value := f.info.Types[e].Value; value != nil {
		return value
	}
	if literal, ok := node.(*ast.BasicLit); ok { // the checker passes over the keys of a library's type
		return constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
	}
	return nil
}

// stringOf returns the value of a constant string, or "".
func (f *file) stringOf(node ast.Node) string {
	if value := f.constant(node); value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

func (f *file) isBuiltin(e ast.Expr, builtin string) bool {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return f.info.Uses[id] == types.Universe.Lookup(builtin)
}

// isLocal reports whether a node names a variable of a function.
func (f *file) isLocal(node ast.Node) bool {
	id, _ := node.(*ast.Ident)
	variable, ok := f.info.ObjectOf(id).(*types.Var)
	return ok && !variable.IsField() && variable.Parent() != variable.Pkg().Scope()
}

// spell writes syntax out with each constant as its value. A node for which blurs holds is
// written as a gap, and blurs may be nil.
func (f *file) spell(root ast.Node, blurs func(ast.Node) bool) string {
	return f.spellWith(root, blurs, constant.Value.ExactString)
}

func (f *file) spellWith(root ast.Node, blurs func(ast.Node) bool, spellConstant func(constant.Value) string) string {
	var text strings.Builder
	ast.Inspect(root, func(node ast.Node) bool {
		_, isComment := node.(*ast.CommentGroup)
		selector, _ := node.(*ast.SelectorExpr)
		switch {
		case node == nil:
			text.WriteString(")")
		case isComment:
		case f.constant(node) != nil:
			text.WriteString(spellConstant(f.constant(node)) + " ")
		case blurs != nil && blurs(node):
			text.WriteString("_ ")
		case selector != nil && f.packages[f.importOf(selector.X)] != nil && blurs != nil:
			text.WriteString(f.spellWith(selector.Sel, blurs, spellConstant)) // as a test inside that package would write it
		default:
			text.WriteString(f.label(node) + "(")
			return true
		}
		return false
	})
	return text.String()
}

// label returns what a node says beside its children.
func (f *file) label(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		if imported := f.importOf(node); imported != "" {
			return imported
		}
		return node.Name
	case *ast.BinaryExpr:
		return node.Op.String()
	case *ast.UnaryExpr:
		return node.Op.String()
	case *ast.AssignStmt:
		return node.Tok.String()
	case *ast.IncDecStmt:
		return node.Tok.String()
	case *ast.BranchStmt:
		return node.Tok.String()
	case *ast.SliceExpr:
		return fmt.Sprint("slice ", node.Low != nil)
	}
	return fmt.Sprintf("%T", node)
}

// quote returns the start of a node's source, for a message.
func (f *file) quote(node ast.Node) string {
	const most = 60                             // enough to find it on its line
	text, _ := f.ReadFile(f.fileAt(node.Pos())) // it has been read before
	from, to := f.fset.PositionFor(node.Pos(), false).Offset, f.fset.PositionFor(node.End(), false).Offset
	source := []rune(strings.Join(strings.Fields(string(text[min(from, len(text)):min(to, len(text))])), " "))
	if len(source) > most {
		source = append(source[:most], '…')
	}
	return "`" + string(source) + "`"
}
