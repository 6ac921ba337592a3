package bench

import (
	"bytes"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// MaxPrunings bounds the builds that are spent on making tests fit another version.
const MaxPrunings = 12

// withWorkload builds a package of one version with another's workload files, less
// the declarations in them that it cannot compile.
func withWorkload(ctx context.Context, code, donor *Suite, importPath string, files []string) (*Suite, error) {
	tree, err := code.Tree.WithFilesOf(donor.Tree, files)
	if err != nil {
		return nil, err
	}
	pkgs, err := tree.ListValid(ctx, []string{importPath})
	if err != nil {
		return nil, err
	}
	for try := 0; ; try++ {
		suite := newSuite(code.shared, tree, pkgs)
		err := suite.Build(ctx, importPath)
		if err == nil {
			return suite, nil
		}
		pruned := Prune(tree, pkgs[0], err.Error())
		if pruned == tree || try == MaxPrunings {
			return nil, err
		}
		tree = pruned
	}
}

var errorPosition = lazy.Regexp(`(?m)([^\s/\\]+_test\.go):(\d+):\d+: `)

// blamesTests reports whether a build failed in a test file.
func blamesTests(err error) bool { return errorPosition().MatchString(err.Error()) }

// Prune blanks the declarations of test files that the compiler complains of. It returns
// the same tree if there is none that can go.
func Prune(tree *workspace.Tree, pkg *workspace.Package, complaints string) *workspace.Tree {
	for _, match := range errorPosition().FindAllStringSubmatch(complaints, -1) {
		line, _ := strconv.Atoi(match[2])
		file := filepath.Join(pkg.Dir, match[1])
		var receiver string
		tree = blank(tree, file, func(decl ast.Node, from, to int) bool {
			if line < from || to < line {
				return false
			}
			receiver = symbol.Receiver(decl)
			return isOptional(decl)
		})
		if receiver != "" {
			tree = pruneType(tree, pkg, receiver)
		}
	}
	return tree
}

// isOptional is false for a declaration whose loss would compile and yet change what
// the benchmarks do. A method may be what makes a type satisfy an interface.
func isOptional(decl ast.Node) bool {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return decl.Recv == nil && decl.Name.Name != "init" && decl.Name.Name != "TestMain"
	case *ast.GenDecl:
		return !slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool {
			value, ok := spec.(*ast.ValueSpec)
			return ok && value.Names[0].Name == "_" && value.Type == nil // it is there for its effect
		})
	}
	return true
}

// pruneType blanks a type with all its methods, so that whatever uses it goes next.
// A type that the test files do not declare keeps its methods.
func pruneType(tree *workspace.Tree, pkg *workspace.Package, name string) *workspace.Tree {
	pruned, declared := tree, false
	for _, file := range pkg.TestFiles() {
		pruned = blank(pruned, file, func(decl ast.Node, _, _ int) bool {
			declared = declared || declaresType(decl, name)
			return declaresType(decl, name) || symbol.Receiver(decl) == name
		})
	}
	if !declared {
		return tree
	}
	return pruned
}

func declaresType(decl ast.Node, name string) bool {
	gen, ok := decl.(*ast.GenDecl)
	return ok && slices.ContainsFunc(gen.Specs, func(spec ast.Spec) bool {
		named, ok := spec.(*ast.TypeSpec)
		return ok && named.Name.Name == name
	})
}

// blank removes the unwanted imports and declarations of a file, which it offers
// with their first and last lines. The other lines keep their numbers.
func blank(tree *workspace.Tree, file string, unwanted func(decl ast.Node, from, to int) bool) *workspace.Tree {
	src, err := tree.ReadFile(file)
	if err != nil {
		return tree
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", src, parser.SkipObjectResolution)
	if err != nil {
		return tree
	}
	var nodes []ast.Node
	for _, decl := range syntax.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT && gen.Lparen.IsValid() {
			for _, spec := range gen.Specs {
				nodes = append(nodes, spec)
			}
		} else {
			nodes = append(nodes, decl)
		}
	}
	for _, node := range slices.Backward(nodes) {
		from, to := fset.Position(node.Pos()), fset.Position(node.End())
		if unwanted(node, from.Line, to.Line) {
			src = slices.Concat(src[:from.Offset], bytes.Repeat([]byte("\n"), to.Line-from.Line), bytes.TrimPrefix(src[to.Offset:], []byte(";")))
			tree = tree.Edit(file, src)
		}
	}
	return tree
}
