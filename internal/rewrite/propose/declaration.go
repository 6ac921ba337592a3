package propose

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// An outline is what the syntax of a Go file tells of how its declarations bear on others.
type outline struct {
	declarations []declaration
	imports      []edit.Import // those that code names
}

// A declaration is one at the top level, with its doc comment.
type declaration struct {
	start, end int // offsets
	isImport   bool
	title      string   // for a reader: "Parse", "Lexer.next"
	names      []string // that it declares
	// shape is what its users depend on: a function's signature, and all of anything else.
	shape    string
	mentions []string
	// state has the fields that it uses, and what it uses of the package without calling it.
	state []string
}

func outlineOf(text []byte) (o outline, _ error) {
	if text == nil {
		return o, nil
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ParseComments)
	if err != nil {
		return o, err
	}
	offset := fset.File(file.Pos()).Offset
	for _, spec := range file.Imports {
		if imp := importOf(spec); strings.Contains(string(text), imp.Name+".") && imp.Name != "_" && imp.Name != "." {
			o.imports = append(o.imports, imp)
		}
	}
	for _, node := range file.Decls {
		d := declaration{start: offset(node.Pos()), end: offset(node.End())}
		d.shape = string(text[d.start:d.end])
		d.mentions = wordsIn(d.shape)
		var doc *ast.CommentGroup
		switch node := node.(type) {
		case *ast.FuncDecl:
			doc, d.names, d.title = node.Doc, []string{node.Name.Name}, titleOf(node)
			d.shape, d.state = string(text[d.start:offset(node.Type.End())]), o.stateIn(node, file)
		case *ast.GenDecl:
			doc, d.names, d.isImport = node.Doc, namesIn(node), node.Tok == token.IMPORT
			d.title = strings.Join(d.names[:min(len(d.names), 1)], "")
		}
		if doc != nil {
			d.start = offset(doc.Pos())
		}
		o.declarations = append(o.declarations, d)
	}
	return o, nil
}

var (
	word         = lazy.Regexp(`[\pL_][\pL\pN_]*`)
	majorVersion = lazy.Regexp(`[/.]v\d+$`)
)

func wordsIn(text string) []string { return word().FindAllString(text, -1) }

// importOf guesses a package's name. A wrong guess only keeps hunks that could have gone.
func importOf(spec *ast.ImportSpec) edit.Import {
	imp := edit.Import{Path: strings.Trim(spec.Path.Value, "\"`"), Renamed: spec.Name != nil}
	imp.Name = strings.TrimPrefix(path.Base(majorVersion().ReplaceAllString(imp.Path, "")), "go-")
	if imp.Renamed {
		imp.Name = spec.Name.Name
	}
	return imp
}

func titleOf(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	return word().FindString(types.ExprString(fn.Recv.List[0].Type)) + "." + fn.Name.Name
}

func namesIn(decl *ast.GenDecl) (names []string) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// stateIn errs towards listing a name, as it has no types to go by.
func (o outline) stateIn(fn *ast.FuncDecl, file *ast.File) (state []string) {
	if fn.Body == nil {
		return nil
	}
	isPackage := func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return ok && slices.ContainsFunc(o.imports, func(imp edit.Import) bool { return imp.Name == id.Name })
	}
	stateless := map[ast.Node]bool{}
	for node := range ast.Preorder(fn.Body) {
		switch node := node.(type) {
		case *ast.CallExpr:
			stateless[node.Fun] = true
		case *ast.SelectorExpr:
			stateless[node.Sel] = stateless[node] || isPackage(node.X)
		case *ast.Ident:
			isLocal := node.Obj != nil && file.Scope.Lookup(node.Name) != node.Obj //nolint:staticcheck // syntax is enough here
			isBuiltIn := types.Universe.Lookup(node.Name) != nil || node.Name == "_"
			if !stateless[node] && !isLocal && !isBuiltIn && !isPackage(node) {
				state = append(state, node.Name)
			}
		}
	}
	return state
}

// within returns the declarations that overlap some bytes, or that hold an empty range.
func (o outline) within(start, end int) (found []declaration) {
	for _, d := range o.declarations {
		if d.start < end && start < d.end {
			found = append(found, d)
		}
	}
	return found
}

// hasShapeOf reports whether the file declares the same thing for the same uses.
func (o outline) hasShapeOf(d declaration) bool {
	return slices.ContainsFunc(o.declarations, func(other declaration) bool { return other.shape == d.shape })
}
