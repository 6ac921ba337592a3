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

	"github.com/whet/whet/internal/lazy"
	"github.com/whet/whet/internal/workspace"
)

// maxPrunings bounds the builds that are spent on making tests fit the base.
const maxPrunings = 12

// pairAdded tries benchmarks that came with the change on the base's code.
func (c *comparer) pairAdded(ctx context.Context, pkg *workspace.Package, added []Benchmark) error {
	if len(added) == 0 {
		return nil
	}
	c.head.Status("trying the new benchmarks of %s on %s", pkg.ImportPath, c.Base)
	base, err := c.borrowTests(ctx, pkg)
	var listed []Benchmark
	if err == nil {
		listed, err = base.list(ctx, base.Packages[0])
	}
	for _, b := range added {
		switch {
		case err != nil:
			c.note(b, "is new, and could not run on the base: "+brief(err))
		case slices.Contains(listed, b):
			c.pending = append(c.pending, pairing{b, base})
		default:
			c.note(b, "is new, and needs code that the base lacks")
		}
	}
	return ctx.Err()
}

// borrowTests builds the base with the head's test files, less the declarations
// in them that the base cannot compile.
func (c *comparer) borrowTests(ctx context.Context, headPkg *workspace.Package) (*Suite, error) {
	pkg := c.base.Package(headPkg.ImportPath)
	tree, err := c.base.Tree.WithTestsOf(pkg, c.head.Tree, headPkg)
	if err != nil {
		return nil, err
	}
	for try := 0; ; try++ {
		base := newSuite(c.base.setup, tree, []*workspace.Package{pkg})
		err := base.Build(ctx, pkg.ImportPath)
		if err == nil {
			return base, nil
		}
		pruned := prune(tree, pkg.Dir, err.Error())
		if pruned == tree || try == maxPrunings {
			return nil, err
		}
		tree = pruned
	}
}

var errorPosition = lazy.Regexp(`(?m)([^\s/\\]+_test\.go):(\d+):\d+: `)

// prune blanks the declarations of test files that the compiler complains of.
func prune(tree *workspace.Tree, dir, complaints string) *workspace.Tree {
	for _, match := range errorPosition().FindAllStringSubmatch(complaints, -1) {
		file := filepath.Join(dir, match[1])
		line, _ := strconv.Atoi(match[2])
		if src, err := tree.ReadFile(file); err == nil {
			if blanked := blankDeclaration(src, line); !bytes.Equal(blanked, src) {
				tree = tree.Edit(file, blanked)
			}
		}
	}
	return tree
}

// blankDeclaration removes the import or declaration at a line, and keeps the
// numbers of the other lines. It spares those whose loss would compile and yet
// change what the benchmarks do.
func blankDeclaration(src []byte, line int) []byte {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, parser.SkipObjectResolution)
	if err != nil {
		return src
	}
	var nodes []ast.Node
	for _, decl := range file.Decls {
		gen, _ := decl.(*ast.GenDecl)
		switch fn, _ := decl.(*ast.FuncDecl); {
		case fn != nil && (fn.Recv != nil || fn.Name.Name == "init" || fn.Name.Name == "TestMain"):
		case gen != nil && gen.Tok == token.IMPORT && gen.Lparen.IsValid():
			for _, spec := range gen.Specs {
				nodes = append(nodes, spec)
			}
		default:
			nodes = append(nodes, decl)
		}
	}
	for _, node := range nodes {
		if from, to := fset.Position(node.Pos()), fset.Position(node.End()); from.Line <= line && line <= to.Line {
			return slices.Concat(src[:from.Offset], bytes.Repeat([]byte("\n"), to.Line-from.Line), src[to.Offset:])
		}
	}
	return src
}
