package facts

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/symbol"
)

// A Package is a type-checked package. It is safe for concurrent use.
type Package struct {
	Fset  *token.FileSet
	Types *types.Package
	Info  *types.Info
	Funcs []*Func // those that may be edited, in source order

	syntax     []*ast.File
	files      map[*ast.File]*File // those that may be edited
	parents    map[ast.Node]ast.Node
	uses       map[types.Object][]*ast.Ident
	defs       map[types.Object]*ast.Ident
	summaries  sync.Map // *ast.FuncDecl to its *summary, and valueIndexKey to the *valueIndex
	imported   *imported
	neighbours func() *neighbours
	startup    func() []*initialiser
}

// A File is a source file that may be edited.
type File struct {
	Syntax *ast.File
	Path   string
	Source []byte

	tokens    *token.File
	goVersion string
}

// A Func is a declared function, or a function literal in the initial value of
// a package-level variable. It includes the literals nested in it.
type Func struct {
	*Package
	File *File
	Decl ast.Decl
	Body *ast.BlockStmt
	Name string // "Parse", "Tree.Search"
}

// Index returns the facts about a package. It needs the package's name, module,
// syntax, types and type information. It reads source from disk, which must hold
// what was parsed. With its imports, their files and their types, it also sees what
// calls into other packages do.
func Index(pkg *packages.Package) (*Package, error) {
	p := newPackage(pkg.Fset, pkg.Types, pkg.TypesInfo, pkg.Syntax)
	p.imported = newImported(pkg)
	p.neighbours = sync.OnceValue(p.readNeighbours)
	p.startup = sync.OnceValue(p.initialisers)
	for _, syntax := range pkg.Syntax {
		if !editable(pkg, syntax) {
			continue
		}
		file, err := readFile(pkg, syntax)
		if err != nil {
			return nil, fmt.Errorf("read package %s: %w", pkg.Name, err)
		}
		p.files[syntax] = file
		p.addFuncs(file)
	}
	return p, nil
}

func newPackage(fset *token.FileSet, checked *types.Package, info *types.Info, syntax []*ast.File) *Package {
	p := &Package{
		Fset: fset, Types: checked, Info: info,
		syntax:  syntax,
		files:   map[*ast.File]*File{},
		parents: map[ast.Node]ast.Node{},
		uses:    map[types.Object][]*ast.Ident{},
		defs:    map[types.Object]*ast.Ident{},
	}
	for _, file := range syntax {
		ast.PreorderStack(file, nil, p.indexNode)
	}
	return p
}

func (p *Package) indexNode(n ast.Node, stack []ast.Node) bool {
	if len(stack) > 0 {
		p.parents[n] = stack[len(stack)-1]
	}
	if id, ok := n.(*ast.Ident); ok {
		if obj := p.Info.Defs[id]; obj != nil {
			p.defs[obj] = id
		}
		if obj := p.Info.Uses[id]; obj != nil {
			p.uses[obj] = append(p.uses[obj], id)
		}
	}
	return true
}

func editable(pkg *packages.Package, syntax *ast.File) bool {
	path := pkg.Fset.File(syntax.FileStart).Name()
	usesC := slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
	if usesC || ast.IsGenerated(syntax) || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
		return false
	}
	if pkg.Module != nil {
		path = strings.TrimPrefix(path, pkg.Module.Dir)
	}
	return !strings.Contains(filepath.ToSlash(path), "/vendor/")
}

// ParseFile returns a file of no package, for questions that need only its syntax.
func ParseFile(source []byte) (*File, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", string(source), parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &File{Syntax: syntax, Source: source, tokens: fset.File(syntax.FileStart)}, nil
}

func readFile(pkg *packages.Package, syntax *ast.File) (*File, error) {
	tokens := pkg.Fset.File(syntax.FileStart)
	source, err := os.ReadFile(tokens.Name())
	if err != nil {
		return nil, err
	}
	if len(source) != tokens.Size() {
		return nil, fmt.Errorf("%s has changed since it was parsed", tokens.Name())
	}
	file := &File{Syntax: syntax, Path: tokens.Name(), Source: source, tokens: tokens}
	file.goVersion = goVersion(pkg, syntax)
	return file, nil
}

// goVersion returns the newest Go whose language and library a file may use.
func goVersion(pkg *packages.Package, syntax *ast.File) string {
	module := pkg.Types.GoVersion()
	if pkg.Module != nil {
		module = "go" + pkg.Module.GoVersion
	}
	if !version.IsValid(module) {
		module = "go1.16"
	}
	if syntax.GoVersion == "" {
		return module
	}
	// A build line can lower the module's version, but not below 1.21.
	floor := slices.MinFunc([]string{module, "go1.21"}, version.Compare)
	return slices.MaxFunc([]string{syntax.GoVersion, floor}, version.Compare)
}

func (p *Package) addFuncs(file *File) {
	for _, decl := range file.Syntax.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			body := Body(n)
			if body != nil {
				p.Funcs = append(p.Funcs, &Func{Package: p, File: file, Decl: decl, Body: body, Name: p.funcName(n)})
			}
			return body == nil
		})
	}
}

func (p *Package) funcName(fn ast.Node) string {
	if decl, ok := fn.(*ast.FuncDecl); ok {
		return symbol.DeclaredName(decl)
	}
	if spec := Enclosing[*ast.ValueSpec](p, fn); spec != nil {
		return symbol.DeclaredName(spec)
	}
	return "_"
}

// FileAt returns the file that holds pos, or nil if that may not be edited.
func (p *Package) FileAt(pos token.Pos) *File {
	tokens := p.Fset.File(pos)
	for _, file := range p.files {
		if file.tokens == tokens {
			return file
		}
	}
	return nil
}

// Around returns the function that holds n, or nil if its file may not be edited. A
// declaration of something else comes as a Func with an empty body.
func (p *Package) Around(n ast.Node) *Func {
	file := p.FileAt(n.Pos())
	if file == nil {
		return nil
	}
	for _, fn := range p.Funcs {
		_, isDeclared := fn.Decl.(*ast.FuncDecl)
		if Contains(fn.Body, n) || isDeclared && Contains(fn.Decl, n) {
			return fn
		}
	}
	for _, decl := range file.Syntax.Decls {
		if Contains(decl, n) {
			return &Func{Package: p, File: file, Decl: decl, Body: &ast.BlockStmt{Lbrace: decl.Pos(), Rbrace: decl.Pos()}, Name: p.specName(n)}
		}
	}
	return nil
}

// specName names the variable, constant or type whose declaration is n or holds it.
func (p *Package) specName(n ast.Node) string {
	if decl, ok := n.(*ast.GenDecl); ok && len(decl.Specs) > 0 {
		n = decl.Specs[0]
	}
	for ; n != nil; n = p.Parent(n) {
		switch spec := n.(type) {
		case *ast.ValueSpec:
			return symbol.DeclaredName(spec)
		case *ast.TypeSpec:
			return spec.Name.Name
		}
	}
	return "_"
}

// Allows reports whether the file may use the features of a release: "go1.24".
func (f *File) Allows(release string) bool {
	return version.Compare(version.Lang(f.goVersion), release) >= 0
}

// Offset returns the index of pos in the file's source.
func (f *File) Offset(pos token.Pos) int { return f.tokens.Offset(pos) }

// Line returns the line of pos, whatever //line directives say.
func (f *File) Line(pos token.Pos) int { return f.tokens.PositionFor(pos, false).Line }

// Text returns the source of n.
func (f *File) Text(n ast.Node) string { return f.Span(n.Pos(), n.End()) }

// Span returns the source between two positions.
func (f *File) Span(from, to token.Pos) string { return string(f.Source[f.Offset(from):f.Offset(to)]) }
