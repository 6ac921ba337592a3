// Package codetest type-checks two versions of some small sources in memory, for the unit
// tests of differential testing.
package codetest

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// Path is the import path of the package under test.
const Path = "example.com/p"

// Pair returns two versions of the package at [Path]. The source needs no package clause. A
// line that starts with "-" is only in the old version, and one with "+" only in the new.
//
// More files may follow as in a txtar archive, each named by its import path and base name.
// Packages below example.com are the user's, and the others are dependencies.
func Pair(t testing.TB, source string) *code.Pair {
	t.Helper()
	archive := txtar.Parse([]byte(source))
	main := txtar.File{Name: Path + "/p.go", Data: append([]byte("package p; "), archive.Comment...)}
	archive.Files = append(archive.Files, main)
	var versions [2]*code.Version
	for side, marks := range []string{`(?m)^(\+.*\n|-)`, `(?m)^(-.*\n|\+)`} {
		sources := map[string][]byte{}
		for _, file := range archive.Files {
			sources[file.Name] = regexp.MustCompile(marks).ReplaceAll(file.Data, nil)
		}
		versions[side] = Version(sources)
		if err := versions[side].Package(Path).Err; err != nil {
			t.Fatal(err)
		}
	}
	return code.NewPair(versions[0], versions[1])
}

// Key names a declaration of the package at [Path].
func Key(name string) code.Key { return code.Key{Path: Path, Name: name} }

// Compile type-checks a version of the package at [Path] with some files added or replaced.
func Compile(v *code.Version, files map[string][]byte) error {
	pkg := v.Package(Path)
	var syntax []*ast.File
	for _, file := range pkg.Syntax {
		if files[pkg.Fset.File(file.Pos()).Name()] == nil {
			syntax = append(syntax, file)
		}
	}
	for name, source := range files {
		file, err := parser.ParseFile(pkg.Fset, name, source, 0)
		if err != nil {
			return err
		}
		syntax = append(syntax, file)
	}
	config := types.Config{Importer: importerFunc(func(path string) (*types.Package, error) {
		if isStandard(path) {
			return importStandard(path)
		}
		return v.Package(path).Types, nil
	})}
	_, err := config.Check(Path, pkg.Fset, syntax, nil)
	return err
}

// Version makes one from files that are named by their import paths and base names.
func Version(files map[string][]byte) *code.Version {
	var own []string
	for name := range files {
		if strings.HasPrefix(name, "example.com/") {
			own = append(own, path.Dir(name))
		}
	}
	l := &loader{files: files, fset: token.NewFileSet(), loaded: map[string]*packages.Package{}}
	check := func(path string) (*packages.Package, map[string][]byte, error) {
		pkg, err := l.load(path)
		return pkg, files, err
	}
	return code.NewVersion(check, isStandard, own)
}

func isStandard(path string) bool {
	root, _, _ := strings.Cut(path, "/")
	return !strings.Contains(root, ".")
}

// standard is shared by all tests, as each package that it reads costs a run of the go command.
var standard = sync.OnceValue(importer.Default)

// importStandard is not safe for parallel tests. It stands in for the probe with the functions
// that instrumented code calls.
func importStandard(path string) (*types.Package, error) {
	if path != code.ProbePath {
		return standard().Import(path)
	}
	const stub = `package whetprobe
func Hit(uint16)
func Left(string) string
func Right(string) string
func Appended([]byte) []byte`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "probe.go", stub, 0)
	if err != nil {
		return nil, err
	}
	return new(types.Config).Check(path, fset, []*ast.File{file}, nil)
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// A loader type-checks each package once.
type loader struct {
	files  map[string][]byte
	fset   *token.FileSet
	loaded map[string]*packages.Package
}

func (l *loader) load(importPath string) (_ *packages.Package, err error) {
	if pkg := l.loaded[importPath]; pkg != nil {
		return pkg, nil
	}
	pkg := &packages.Package{ID: importPath, PkgPath: importPath, Fset: l.fset, Imports: map[string]*packages.Package{}}
	if isStandard(importPath) {
		pkg.Types, err = importStandard(importPath)
	} else {
		err = l.check(pkg)
	}
	if err != nil {
		return nil, err
	}
	pkg.Name = pkg.Types.Name()
	l.loaded[importPath] = pkg
	return pkg, nil
}

func (l *loader) check(pkg *packages.Package) (err error) {
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		if path.Dir(name) != pkg.ID {
			continue
		}
		file, err := parser.ParseFile(l.fset, name, l.files[name], parser.ParseComments)
		if err != nil {
			return err
		}
		pkg.Syntax = append(pkg.Syntax, file)
		pkg.GoFiles = append(pkg.GoFiles, name)
	}
	if len(pkg.Syntax) == 0 {
		return fmt.Errorf("no files for %s", pkg.ID)
	}
	pkg.TypesSizes = types.SizesFor("gc", "amd64")
	pkg.TypesInfo = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
	}
	config := types.Config{Importer: importerFunc(func(path string) (*types.Package, error) {
		imported, err := l.load(path)
		if err != nil {
			return nil, err
		}
		pkg.Imports[path] = imported
		return imported.Types, nil
	})}
	pkg.Types, err = config.Check(pkg.ID, l.fset, pkg.Syntax, pkg.TypesInfo)
	return err
}
