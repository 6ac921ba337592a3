package harness

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A version is the user's source on one side of a change. It reads a package when first asked.
type version struct {
	files
	packages map[string]*workspace.Package // by import path
	fset     *token.FileSet
	types    map[string]*types.Package
	decls    map[name]*decl
	inTests  map[string][]*decl // by import path, where the test files have been read
	imported map[string]bool    // as isImported has found
	helpers  []string           // the import paths of the changed packages that only serve tests
}

// files is a [workspace.Tree], or a fake.
type files interface {
	ReadFile(file string) ([]byte, error)
	ShortPath(file string) string
}

func newVersion(tree files, pkgs []*workspace.Package) *version {
	v := &version{
		files: tree, packages: map[string]*workspace.Package{}, fset: token.NewFileSet(),
		types: map[string]*types.Package{"unsafe": types.Unsafe}, decls: map[name]*decl{},
		inTests: map[string][]*decl{}, imported: map[string]bool{},
	}
	for _, pkg := range pkgs {
		v.packages[pkg.ImportPath] = pkg
	}
	return v
}

// product returns the declarations of a package without its tests, in the order of their names.
func (v *version) product(importPath string) []*decl {
	v.load(importPath)
	return v.where(func(d *decl) bool { return d.pkg == importPath && !d.inTests })
}

// tests returns the declarations of a package's test files, external ones too.
func (v *version) tests(importPath string) []*decl {
	_, isRead := v.inTests[importPath]
	if pkg := v.packages[importPath]; pkg != nil && !isRead {
		v.loadTests(pkg)
		v.inTests[importPath] = v.where(func(d *decl) bool { return d.inTests && d.folder() == importPath })
	}
	return v.inTests[importPath]
}

// where looks among the declarations that have been read.
func (v *version) where(wanted func(*decl) bool) (found []*decl) {
	for _, d := range v.decls {
		if wanted(d) {
			found = append(found, d)
		}
	}
	slices.SortFunc(found, func(a, b *decl) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.pkg, b.pkg)) })
	return found
}

var versionSuffix = lazy.Regexp(`[/.]v\d+$`)

// load returns an empty package for one that is not the user's.
func (v *version) load(importPath string) *types.Package {
	if v.types[importPath] != nil {
		return v.types[importPath]
	}
	likelyName := strings.TrimPrefix(path.Base(versionSuffix().ReplaceAllString(importPath, "")), "go-")
	v.types[importPath] = types.NewPackage(importPath, likelyName) // which also ends a cycle of imports
	v.types[importPath].MarkComplete()
	if pkg := v.packages[importPath]; pkg != nil {
		v.types[importPath] = v.check(importPath, codeOf(pkg), v.load, false)
	}
	return v.types[importPath]
}

func codeOf(pkg *workspace.Package) []string {
	return subset.Where(pkg.Files(), func(file string) bool { return !isTestSource(file) })
}

func (v *version) loadTests(pkg *workspace.Package) {
	v.load(pkg.ImportPath)
	all := pkg.Files()
	split := len(all) - len(pkg.XTestGoFiles)
	tested := v.check(pkg.ImportPath, all[:split], v.load, true)
	v.check(pkg.ImportPath+"_test", all[split:], func(importPath string) *types.Package {
		if importPath == pkg.ImportPath {
			return tested
		}
		return v.load(importPath)
	}, true)
}

// check type-checks some files, and records the declarations of those that are tests, or are not.
func (v *version) check(importPath string, paths []string, imports importer, ofTests bool) *types.Package {
	var parsed []*ast.File
	for _, file := range paths {
		text, _ := v.ReadFile(file) // the compiler reports what does not read or parse
		if syntax, err := parser.ParseFile(v.fset, file, string(text), parser.ParseComments|parser.SkipObjectResolution); err == nil {
			parsed = append(parsed, syntax)
		}
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: imports, FakeImportC: true, Error: func(error) {}}
	pkg, _ := config.Check(importPath, v.fset, parsed, info) // each use of a library is an error
	for _, syntax := range parsed {
		if isTestSource(v.fileAt(syntax.Package)) == ofTests {
			v.declare(importPath, &file{syntax, info, v})
		}
	}
	return pkg
}

func (v *version) fileAt(pos token.Pos) string { return v.fset.PositionFor(pos, false).Filename }

type importer func(importPath string) *types.Package

func (i importer) Import(importPath string) (*types.Package, error) { return i(importPath), nil }
