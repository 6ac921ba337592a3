package keep

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A source is a type-checked package with its test files, or a package of external tests.
type source struct {
	path, name string
	module     *workspace.Module
	fset       *token.FileSet
	config     types.Config
	files      []*ast.File
	outlines   []*ast.File // the files without their functions' bodies
	texts      map[string][]byte
	types      *types.Package
	info       *types.Info
	bodies     map[token.Pos]*ast.BlockStmt // of functions, by the position of their names
}

// loadSources returns a package with its tests, and then its external tests if it has any.
// Without withTests it returns the package alone.
func loadSources(ctx context.Context, tree *workspace.Tree, pkg *workspace.Package, withTests bool) (sources []*source, _ error) {
	roots, err := tree.LoadTests(ctx, pkg)
	if err != nil {
		return nil, err
	}
	known := loaded{}
	for dep := range packages.Postorder(roots) {
		known[dep.PkgPath] = dep
	}
	for _, path := range []string{pkg.ImportPath, pkg.ImportPath + "_test"} {
		var fullest *packages.Package
		for _, root := range roots {
			isWanted := root.PkgPath == path && (withTests || root.ID == pkg.ImportPath)
			if isWanted && (fullest == nil || len(root.GoFiles) > len(fullest.GoFiles)) {
				fullest = root
			}
		}
		if fullest == nil {
			continue
		}
		s, err := checkSource(tree, fullest, known.seenFrom(fullest))
		if err != nil {
			return nil, fmt.Errorf("%s does not compile: %s", path, tree.UserText(err.Error()))
		}
		s.module, sources = pkg.Module, append(sources, s)
	}
	return sources, nil
}

func checkSource(tree *workspace.Tree, pkg *packages.Package, imports types.Importer) (s *source, err error) {
	s = &source{
		path: pkg.PkgPath, name: pkg.Name, fset: pkg.Fset, info: newInfo(),
		config: types.Config{Sizes: pkg.TypesSizes, Importer: imports},
		texts:  map[string][]byte{}, bodies: map[token.Pos]*ast.BlockStmt{},
	}
	for _, name := range pkg.CompiledGoFiles {
		if s.texts[name], err = tree.ReadFile(name); err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(s.fset, name, s.texts[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		s.files, s.outlines = append(s.files, file), append(s.outlines, outline(file))
		for fn := range facts.All[*ast.FuncDecl](file) {
			s.bodies[fn.Name.Pos()] = fn.Body
		}
	}
	s.types, err = s.config.Check(s.path, s.fset, s.files, s.info)
	return s, err
}

func outline(file *ast.File) *ast.File {
	bare := *file
	bare.Decls = slices.Clone(file.Decls)
	for i, decl := range bare.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			bare.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
		}
	}
	return &bare
}

func newInfo() *types.Info {
	return &types.Info{
		Types:     map[ast.Expr]types.TypeAndValue{},
		Defs:      map[*ast.Ident]types.Object{},
		Uses:      map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{},
	}
}

// loaded imports packages, which it holds by path.
type loaded map[string]*packages.Package

// seenFrom prefers the forms of packages that one of them is built with.
func (i loaded) seenFrom(pkg *packages.Package) loaded {
	seen := loaded{}
	for _, layer := range []map[string]*packages.Package{i, pkg.Imports} {
		for path, imported := range layer {
			seen[path] = imported
		}
	}
	return seen
}

func (i loaded) Import(path string) (*types.Package, error) {
	if i[path] == nil {
		return nil, fmt.Errorf("package %s was not loaded", path)
	}
	return i[path].Types, nil
}

func (s *source) fileName(pos token.Pos) string { return s.fset.PositionFor(pos, false).Filename }

func (s *source) isInTestFile(pos token.Pos) bool {
	return strings.HasSuffix(s.fileName(pos), "_test.go")
}

// isProduct reports whether something is declared in the user's module, outside its tests.
func (s *source) isProduct(obj types.Object) bool {
	isInModule := obj.Pkg() != nil && strings.HasPrefix(obj.Pkg().Path()+"/", s.module.Path+"/")
	isInPackage := obj.Pkg() != nil && obj.Pkg().Path() == s.path
	// The test files of an imported package only pass its private names on.
	return isInModule && (!isInPackage || !s.isInTestFile(obj.Pos()))
}

// testFunctions returns the functions of the test files, without methods.
func (s *source) testFunctions() (functions []*ast.FuncDecl) {
	for _, file := range s.files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Body != nil && s.isInTestFile(fn.Pos()) {
				functions = append(functions, fn)
			}
		}
	}
	return functions
}

func (s *source) fileOf(n ast.Node) *ast.File {
	return s.files[slices.IndexFunc(s.files, func(f *ast.File) bool { return f.FileStart <= n.Pos() && n.Pos() <= f.FileEnd })]
}

// buildLine returns the constraint of the file that holds a node, or "".
func (s *source) buildLine(n ast.Node) string {
	file := s.fileOf(n)
	var terms []string
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if term, ok := strings.CutPrefix(comment.Text, "//go:build "); ok && comment.Pos() < file.Package {
				terms = append(terms, "("+term+")")
			}
		}
	}
	// The file's name may be a constraint too, and then one that this system meets.
	words := strings.Split(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(s.fileName(n.Pos())), ".go"), "_test"), "_")
	for _, word := range words[max(1, len(words)-2):] {
		if word == runtime.GOOS || word == runtime.GOARCH {
			terms = append(terms, word)
		}
	}
	if line, err := constraint.Parse("//go:build " + strings.Join(terms, " && ")); err == nil {
		return "//go:build " + line.String()
	}
	return ""
}

// allows reports whether a module's go line is at least a release, such as "go1.24".
func allows(module *workspace.Module, release string) bool {
	return version.Compare("go"+cmp.Or(module.GoVersion, "1.16"), release) >= 0
}

// timedLoop returns the head of a benchmark's loop. Its counter must hide no name of the body's.
func timedLoop(module *workspace.Module, b, counter string, hasSetUp bool) string {
	if allows(module, "go1.24") {
		return "for " + b + ".Loop()"
	}
	loop := fmt.Sprintf("for %[1]s := 0; %[1]s < %[2]s.N; %[1]s++", counter, b)
	if allows(module, "go1.22") {
		loop = "for range " + b + ".N"
	}
	if hasSetUp {
		return b + ".ResetTimer()\n" + loop
	}
	return loop
}

// freeName numbers a name if it is taken.
func freeName(name string, isTaken func(string) bool) string {
	free := name
	for n := 2; isTaken(free); n++ {
		free = fmt.Sprint(name, n)
	}
	return free
}
