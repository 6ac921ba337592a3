package fresh

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/fresh/replay"
)

// A suite is a package with workloads that gained.
type suite struct {
	path      string
	tests     [2]*tests // the old is nil for a new package
	workloads []string  // the top-level functions
	builds    map[buildKey]*build
}

type buildKey struct {
	level replay.Level
	donor int // the side whose tests both run
}

// tests are one version's test files.
type tests struct {
	pkg     *workspace.Package
	files   map[string][]byte   // by path
	names   map[string][]string // the names that each top-level declaration has in it; a method goes by its own
	imports []string
}

func readSuite(ctx context.Context, trees [2]*workspace.Tree, path string) (*suite, error) {
	s := &suite{path: path, builds: map[buildKey]*build{}}
	for side, tree := range trees {
		pkgs, err := tree.List(ctx, []string{path})
		if err != nil {
			return nil, err
		}
		if len(pkgs) == 1 && pkgs[0].Name != "" {
			if s.tests[side], err = readTests(tree, pkgs[0]); err != nil {
				return nil, err
			}
		}
	}
	if s.tests[newSide] == nil {
		return nil, fmt.Errorf("package %s cannot be listed", path)
	}
	return s, nil
}

func readTests(tree *workspace.Tree, pkg *workspace.Package) (*tests, error) {
	t := &tests{pkg: pkg, files: map[string][]byte{}, names: map[string][]string{}}
	for _, path := range pkg.TestFiles() {
		source, err := tree.ReadFile(path)
		if err != nil {
			return nil, err
		}
		t.files[path] = source
		file, _ := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution) // the build reports errors
		t.index(file)
	}
	return t, nil
}

func (t *tests) index(file *ast.File) {
	add := func(name *ast.Ident, node ast.Node) {
		for n := range ast.Preorder(node) {
			if id, ok := n.(*ast.Ident); ok {
				t.names[name.Name] = append(t.names[name.Name], id.Name)
			}
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.ImportSpec:
			if path, err := strconv.Unquote(n.Path.Value); err == nil {
				t.imports = append(t.imports, path)
			}
		case *ast.FuncDecl:
			add(n.Name, n)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				add(name, n)
			}
		}
		return false
	})
}

// named returns the names in some functions of the tests, and in the test code that those name.
func (t *tests) named(functions []string) map[string]bool {
	named := map[string]bool{}
	for queue := slices.Clone(functions); len(queue) > 0; queue = queue[1:] {
		if !named[queue[0]] {
			named[queue[0]] = true
			queue = append(queue, t.names[queue[0]]...)
		}
	}
	return named
}

// imports returns the package, and what either version's tests import.
func (s *suite) imports() []string {
	paths := []string{s.path}
	for _, t := range s.tests {
		if t != nil {
			paths = append(paths, t.imports...)
		}
	}
	return paths
}

// donors returns the sides that have a workload. The base comes first, as a change may not rewrite its workload.
func (s *suite) donors(workload string) (sides []int) {
	for side, t := range s.tests {
		if t != nil && t.names[topLevel(workload)] != nil {
			sides = append(sides, side)
		}
	}
	return sides
}
