package facts_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
)

// In testdata/sign.go, the argument of yes is never negative, and that of no may be.
func TestNonNegativeShowsOnlyWhatHolds(t *testing.T) {
	p, file := loadPackage(t, "testdata/sign.go")
	for call := range facts.All[*ast.CallExpr](file) {
		name := types.ExprString(call.Fun)
		if (name == "yes" || name == "no") && p.NonNegative(call.Args[0]) != (name == "yes") {
			t.Errorf("%s: wrong answer for %s", p.Fset.Position(call.Pos()), types.ExprString(call))
		}
	}
}

func loadPackage(t *testing.T, path string) (*facts.Package, *ast.File) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
	}
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	p, err := facts.Index(&packages.Package{Fset: fset, Syntax: []*ast.File{file}, Types: pkg, TypesInfo: info})
	if err != nil {
		t.Fatal(err)
	}
	return p, file
}
