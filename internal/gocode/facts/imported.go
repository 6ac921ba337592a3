package facts

// This file reads the source of imported packages, for the summaries of their functions.

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"golang.org/x/tools/go/packages"
)

// imported has the packages that one [Index] may look into. Each is read when first needed.
type imported struct {
	byPath func() map[string]func() *dependency
}

// A dependency is an imported package, type-checked from its source.
type dependency struct {
	*Package
	sources   [][]byte
	functions map[string]*ast.FuncDecl // those that every build has, by full name
}

func newImported(root *packages.Package) *imported {
	all := &imported{}
	all.byPath = sync.OnceValue(func() map[string]func() *dependency {
		byPath := map[string]func() *dependency{}
		for pkg := range packages.Postorder([]*packages.Package{root}) {
			if pkg != root && !isStandard(pkg) {
				byPath[pkg.PkgPath] = sync.OnceValue(func() *dependency { return all.open(root, pkg) })
			}
		}
		return byPath
	})
	return all
}

func isStandard(pkg *packages.Package) bool {
	tree, _, _ := strings.Cut(pkg.PkgPath, "/")
	return (pkg.Module == nil || pkg.Module.Path == "") && !strings.Contains(tree, ".")
}

// ImportsFromModule reports whether a path is that of an imported package outside the standard library.
func (p *Package) ImportsFromModule(path string) bool { return p.imported.byPath()[path] != nil }

// declaration returns the source of a function and the package that it is in, or nil.
func (all *imported) declaration(callee *types.Func) (*Package, *ast.FuncDecl) {
	open := all.byPath()[callee.Pkg().Path()]
	if open == nil || open() == nil {
		return nil, nil
	}
	return open().Package, open().functions[callee.Origin().FullName()]
}

// open shares the syntax and types of an earlier reading, but no summaries: those also
// depend on further packages, which may have been edited since.
func (all *imported) open(root, pkg *packages.Package) *dependency {
	read := readDependency(root, pkg)
	if read == nil {
		return nil
	}
	return &dependency{functions: read.functions, Package: &Package{
		Fset: read.Fset, Types: read.Types, Info: read.Info, syntax: read.syntax,
		parents: read.parents, uses: read.uses, defs: read.defs, neighbours: read.neighbours, imported: all,
	}}
}

// readings maps a weak pointer to a loaded package to its latest *dependency. It saves
// checking a package again after each edit of one that imports it.
var readings sync.Map

// readDependency returns nil if the package cannot be read or does not type-check.
func readDependency(root, pkg *packages.Package) *dependency {
	var sources [][]byte
	for _, path := range pkg.CompiledGoFiles {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil
		}
		sources = append(sources, source)
	}
	key := weak.Make(pkg)
	earlier, known := readings.Load(key)
	if !known {
		runtime.AddCleanup(pkg, func(key weak.Pointer[packages.Package]) { readings.Delete(key) }, key)
	} else if slices.EqualFunc(earlier.(*dependency).sources, sources, bytes.Equal) {
		return earlier.(*dependency)
	}
	read := checkDependency(root, pkg, sources)
	if read != nil {
		readings.Store(key, read)
	}
	return read
}

func checkDependency(root, pkg *packages.Package, sources [][]byte) *dependency {
	var syntax []*ast.File
	someBuilds := otherBuildsOf(pkg)
	for i, path := range pkg.CompiledGoFiles {
		file, err := parser.ParseFile(root.Fset, path, sources[i], parser.SkipObjectResolution)
		if err != nil {
			return nil
		}
		// What cgo writes is in the build cache, and does not tell which builds have it.
		if !slices.Contains(pkg.GoFiles, path) || isForSomeBuilds(path) {
			someBuilds.add(file, false)
		}
		syntax = append(syntax, file)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
	}
	config := types.Config{Importer: typesByPath(pkg), Sizes: cmp.Or(pkg.TypesSizes, root.TypesSizes)}
	checked, err := config.Check(pkg.PkgPath, root.Fset, syntax, info)
	if err != nil {
		return nil
	}
	read := &dependency{newPackage(root.Fset, checked, info, syntax), sources, map[string]*ast.FuncDecl{}}
	read.neighbours = func() *neighbours { return someBuilds }
	for obj, name := range read.defs {
		if decl, ok := read.parents[name].(*ast.FuncDecl); ok && decl.Body != nil && !someBuilds.redeclares(decl) {
			read.functions[obj.(*types.Func).FullName()] = decl
		}
	}
	return read
}

// otherBuildsOf has the names in the files that this build leaves out. One may give a type a method that fmt calls.
func otherBuildsOf(pkg *packages.Package) *neighbours {
	others := newNeighbours()
	for _, path := range pkg.IgnoredFiles {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name == pkg.Name {
			others.add(file, false)
		}
	}
	return others
}

// importMap is an importer of packages that are loaded already.
type importMap map[string]*types.Package

func typesByPath(pkg *packages.Package) importMap {
	imports := importMap{}
	for path, dep := range pkg.Imports {
		imports[path] = dep.Types
	}
	return imports
}

func (m importMap) Import(path string) (*types.Package, error) {
	if m[path] == nil {
		return nil, os.ErrNotExist
	}
	return m[path], nil
}
