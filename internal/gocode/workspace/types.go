package workspace

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// A Checker type-checks packages again and again as their function bodies are
// rewritten. It runs the go command only once, since such rewrites change
// nothing that an importer can see.
type Checker struct {
	fset   *token.FileSet
	loaded map[string]*packages.Package
}

// NewChecker loads the types of what the packages import, and of the extra
// imports that rewrites may add.
func (t *Tree) NewChecker(ctx context.Context, pkgs []*Package, extra []string) (*Checker, error) {
	return t.loadChecker(ctx, packages.NeedTypes, slices.Concat(ImportPaths(pkgs), extra))
}

// NewCompiledChecker is like NewChecker, but takes types from the compiler's output, which
// is several times quicker where the packages are built anyway. It goes back to the
// source if one does not compile, or if the toolchain writes a newer format.
func (t *Tree) NewCompiledChecker(ctx context.Context, pkgs []*Package) (*Checker, error) {
	c, err := t.loadChecker(ctx, packages.NeedExportFile, ImportPaths(pkgs))
	if err != nil {
		return nil, err
	}
	imports := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, pkg := range c.loaded {
		pkg.Types = types.Unsafe
		if pkg.ID != "unsafe" {
			if pkg.Types, err = readExport(pkg, c.fset, imports); err != nil {
				return t.NewChecker(ctx, pkgs, nil)
			}
		}
	}
	return c, nil
}

func readExport(pkg *packages.Package, fset *token.FileSet, imports map[string]*types.Package) (*types.Package, error) {
	file, err := os.Open(pkg.ExportFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(file) //nolint:staticcheck // toolchains before Go 1.28 write archives
	if err != nil {
		data = io.NewSectionReader(file, 0, math.MaxInt64)
	}
	return gcexportdata.Read(data, fset, imports, pkg.PkgPath)
}

func (t *Tree) loadChecker(ctx context.Context, typesFrom packages.LoadMode, paths []string) (*Checker, error) {
	c := &Checker{fset: token.NewFileSet(), loaded: map[string]*packages.Package{}}
	config := &packages.Config{
		Context: ctx,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedCompiledGoFiles | packages.NeedModule |
			packages.NeedImports | packages.NeedDeps | packages.NeedTypesSizes | typesFrom,
		Dir:        t.Dir(),
		Env:        slices.Concat(withoutRepository(os.Environ()), t.scratchEnv(), []string{"GOPACKAGESDRIVER=off"}),
		BuildFlags: t.ws.flags.args(),
		Fset:       c.fset,
		ParseFile:  parseDeclarations, // an importer sees no function's body
	}
	err := t.Share(func(OnDisk) error {
		roots, err := packages.Load(config, paths...)
		for pkg := range packages.Postorder(roots) {
			c.loaded[pkg.ID] = pkg
		}
		return err
	})
	return c, cmp.Or(ctx.Err(), t.userError(err))
}

// TypeCheck parses and type-checks one of a checker's packages, without its
// tests, from the files on disk.
func (OnDisk) TypeCheck(c *Checker, importPath string) (*packages.Package, error) {
	loaded := c.loaded[importPath]
	if loaded == nil {
		return nil, fmt.Errorf("package %s was not loaded", importPath)
	}
	pkg := *loaded
	pkg.Fset, pkg.Syntax, pkg.TypesInfo = c.fset, nil, newInfo()
	for _, file := range pkg.CompiledGoFiles {
		syntax, err := parser.ParseFile(c.fset, file, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		pkg.Syntax = append(pkg.Syntax, syntax)
	}
	config := types.Config{Sizes: pkg.TypesSizes, Importer: importer{c, loaded}}
	if pkg.Module != nil {
		config.GoVersion = "go" + cmp.Or(pkg.Module.GoVersion, "1.16")
	}
	var err error
	pkg.Types, err = config.Check(importPath, c.fset, pkg.Syntax, pkg.TypesInfo)
	return &pkg, err
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// An importer resolves the imports of one package.
type importer struct {
	*Checker
	from *packages.Package
}

func (i importer) Import(path string) (*types.Package, error) {
	if pkg := cmp.Or(i.from.Imports[path], i.loaded[path]); pkg != nil {
		return pkg.Types, nil
	}
	return nil, fmt.Errorf("package %s was not loaded", path)
}

// IsStandard reports whether a package that was loaded is of the standard library.
func (c *Checker) IsStandard(importPath string) bool {
	return c.loaded[importPath] != nil && c.loaded[importPath].Module == nil
}
