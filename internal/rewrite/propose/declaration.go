package propose

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/rewrite/rules/edit"
)

// An outline is a Go file cut into its declarations, with what its syntax tells of their ties.
type outline struct {
	declarations []declaration // with no gaps between them
	imports      []edit.Import // those that code names
}

// A declaration is one at the top level, with the comments and blank lines before it.
// The package clause is one too, and so is the end of the file.
type declaration struct {
	start int // offset
	text  string
	// title is for a reader, and finds the declaration in another version: "Parse", "Lexer.next".
	title string
	names []string // that it declares
	// shape is what its users depend on: a function's signature, and all of anything else.
	shape string
	// state has the fields that it uses, and what it uses of the package without calling it.
	state []string
}

// The titles of declarations that have no name. No name can be one of them.
const packageTitle, importTitle, endTitle = "the package clause", "the imports", "the end of a file"

func (d declaration) end() int { return d.start + len(d.text) }

func outlineOf(source []byte) (o outline, _ error) {
	if source == nil {
		return o, nil
	}
	text, fset := string(source), token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, 0)
	if err != nil {
		return o, err
	}
	offset := fset.File(file.Pos()).Offset
	for _, spec := range file.Imports {
		if imp := importOf(spec); strings.Contains(text, imp.Name+".") && imp.Name != "_" && imp.Name != "." {
			o.imports = append(o.imports, imp)
		}
	}
	o.add(declaration{title: packageTitle}, text, offset(file.Name.End()))
	for _, node := range file.Decls {
		d := declaration{title: importTitle, shape: text[offset(node.Pos()):offset(node.End())]}
		switch node := node.(type) {
		case *ast.FuncDecl:
			d.title, d.names, d.state = titleOf(node), []string{node.Name.Name}, o.stateIn(node, file)
			d.shape = text[offset(node.Pos()):offset(node.Type.End())]
		case *ast.GenDecl:
			if d.names = namesIn(node); len(d.names) > 0 {
				d.title = d.names[0]
			}
		}
		o.add(d, text, offset(node.End()))
	}
	o.add(declaration{title: endTitle}, text, len(text))
	return o, nil
}

// add gives a declaration the text from the last one to the end of the line on which its code ends.
func (o *outline) add(d declaration, text string, end int) {
	if n := len(o.declarations); n > 0 {
		d.start = o.declarations[n-1].end()
	}
	if rest := strings.IndexByte(text[end:], '\n'); rest >= 0 && codeOf(text[end:end+rest]) == "" {
		end += rest + 1
	}
	d.text = text[d.start:max(d.start, end)]
	o.declarations = append(o.declarations, d)
}

// codeOf returns some source less its layout, and less the comments that are not directives.
func codeOf(text string) string {
	var code strings.Builder
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, scanner.ScanComments)
	for {
		switch _, tok, literal := s.Scan(); {
		case tok == token.EOF:
			return code.String()
		case tok == token.COMMENT && !strings.HasPrefix(literal, "//go:"), tok == token.SEMICOLON && literal == "\n":
		default:
			code.WriteString(cmp.Or(literal, tok.String()) + " ")
		}
	}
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
			isLocal := node.Obj != nil && file.Scope.Lookup(node.Name) != node.Obj
			isBuiltIn := types.Universe.Lookup(node.Name) != nil || node.Name == "_"
			if !stateless[node] && !isLocal && !isBuiltIn && !isPackage(node) {
				state = append(state, node.Name)
			}
		}
	}
	return state
}
