package facts

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// PortableType reports whether e has the same type in every build.
func (p *Package) PortableType(e ast.Expr) bool {
	return !(&typeTrace{p, map[types.Object]bool{}}).varies(e)
}

// A typeTrace follows an expression back to the declarations that give it its type.
type typeTrace struct {
	*Package
	seen map[types.Object]bool
}

func (t *typeTrace) varies(n ast.Node) bool {
	switch n := n.(type) {
	case nil, *ast.StructType, *ast.InterfaceType: // a member is traced where it is selected
		return false
	case *ast.Ident:
		return t.objectVaries(cmp.Or(t.Info.Uses[n], t.Info.Defs[n]))
	case *ast.CallExpr:
		if t.Callee(n) == "len" || t.Callee(n) == "cap" {
			return false
		}
		if t.varies(n.Fun) {
			return true
		}
		return t.typedByArguments(n) && slices.ContainsFunc(n.Args, func(arg ast.Expr) bool { return t.varies(arg) })
	case *ast.IndexExpr:
		typeArgumentVaries := t.Info.Types[n.Index].IsType() && t.varies(n.Index)
		return typeArgumentVaries || t.varies(n.X)
	case *ast.SliceExpr:
		return t.varies(n.X)
	case *ast.ArrayType:
		return t.varies(n.Elt)
	case *ast.CompositeLit:
		return t.varies(n.Type)
	case *ast.FuncLit:
		return t.varies(n.Type)
	case *ast.FuncType:
		return n.Results != nil && t.varies(n.Results)
	}
	return slices.ContainsFunc(children(n), t.varies)
}

// typedByArguments reports whether call is of a builtin or a generic function.
func (t *typeTrace) typedByArguments(call *ast.CallExpr) bool {
	return t.Info.Types[call.Fun].IsBuiltin() || Any(call.Fun, func(id *ast.Ident) bool {
		callee, ok := t.Info.Uses[id].(*types.Func)
		return ok && callee.Signature().TypeParams() != nil
	})
}

func (t *typeTrace) objectVaries(obj types.Object) bool {
	if obj == nil || obj.Pkg() == nil || t.seen[obj] || is[*types.PkgName](obj) {
		return false
	}
	t.seen[obj] = true
	if obj.Pkg() != t.Types {
		return t.importVaries(obj)
	}
	fromC := strings.HasPrefix(obj.Name(), "_Ctype_")
	redeclared := obj.Parent() == t.Types.Scope() && t.neighbours().declared[obj.Name()]
	if fromC || redeclared {
		return true
	}
	return t.declarationVaries(obj)
}

func (t *typeTrace) declarationVaries(obj types.Object) bool {
	switch decl := t.parents[t.declarerOfOrigin(obj)].(type) {
	case *ast.FuncDecl:
		return t.neighbours().redeclares(decl) || t.varies(decl.Type)
	case *ast.TypeSpec:
		return t.varies(decl.Type)
	case *ast.Field:
		owner := Enclosing[*ast.TypeSpec](t.Package, decl)
		ownerVaries := owner != nil && t.varies(owner.Name)
		return ownerVaries || t.varies(decl.Type)
	case *ast.RangeStmt:
		return t.varies(decl.X)
	case *ast.AssignStmt:
		return t.valueVaries(slices.Index(decl.Lhs, ast.Expr(t.defs[obj])), decl.Rhs)
	case *ast.ValueSpec:
		if decl.Type != nil {
			return t.varies(decl.Type)
		}
		if decl.Values != nil {
			return t.valueVaries(slices.Index(decl.Names, t.defs[obj]), decl.Values)
		}
	}
	return t.nameVaries(obj.Type())
}

// declarerOfOrigin also finds the fields and methods of an instance of a generic type.
func (t *typeTrace) declarerOfOrigin(obj types.Object) *ast.Ident {
	switch member := obj.(type) {
	case *types.Var:
		obj = member.Origin()
	case *types.Func:
		obj = member.Origin()
	}
	return t.defs[obj]
}

// valueVaries traces the i'th of values, or the one call that gives them all.
func (t *typeTrace) valueVaries(i int, values []ast.Expr) bool {
	return t.varies(values[min(i, len(values)-1)])
}

// nameVaries traces a type that there is no syntax for.
func (t *typeTrace) nameVaries(typ types.Type) bool {
	switch typ := typ.(type) {
	case *types.Alias:
		return t.objectVaries(typ.Obj()) || t.nameVaries(typ.Rhs())
	case *types.Named:
		return t.objectVaries(typ.Obj())
	case *types.Signature:
		results := slices.Collect(typ.Results().Variables())
		return slices.ContainsFunc(results, func(v *types.Var) bool { return t.nameVaries(v.Type()) })
	case interface{ Elem() types.Type }:
		return t.nameVaries(typ.Elem())
	}
	return false
}

// importVaries trusts the standard library, whose API is the same everywhere but in syscall.
func (t *typeTrace) importVaries(obj types.Object) bool {
	tree, _, _ := strings.Cut(obj.Pkg().Path(), "/")
	own, _, _ := strings.Cut(t.Types.Path(), "/")
	if tree != own && !strings.Contains(tree, ".") {
		return tree == "syscall"
	}
	return isForSomeBuilds(t.Fset.PositionFor(obj.Pos(), false).Filename) || t.nameVaries(obj.Type())
}

// isForSomeBuilds reports whether a file's name or a build line keeps it out of some builds.
func isForSomeBuilds(path string) bool {
	// A context with no system matches only a name that has none. The build lines are read below.
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	if everywhere, _ := nowhere.MatchFile(filepath.Split(path)); !everywhere {
		return true
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(line *ast.Comment) bool {
			return strings.HasPrefix(line.Text, "//go:build") || strings.HasPrefix(line.Text, "// +build")
		})
	})
}
