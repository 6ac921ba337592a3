package rules_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/types"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/rules"
)

var sweep = flag.String("sweep", "go/constant go/doc mime net/url text/template/parse", "packages to try every candidate on; -v shows the diffs")

type importMap map[string]*types.Package

func (m importMap) Import(path string) (*types.Package, error) { return m[path], nil }

func TestEveryCandidateInRealCodeTypeChecks(t *testing.T) {
	patterns := strings.Fields(*sweep)
	mode := packages.LoadSyntax | packages.NeedModule
	pkgs, err := packages.Load(&packages.Config{Mode: mode, Context: t.Context()}, append(rules.Imports(), patterns...)...)
	if err != nil {
		t.Fatal(err)
	}
	standard, candidates := importMap{}, 0
	for _, pkg := range pkgs {
		standard[pkg.PkgPath] = pkg.Types
	}
	for _, pkg := range pkgs {
		if len(pkg.Syntax) == 0 || pkg.IllTyped {
			continue
		}
		sites, err := rules.Find(pkg)
		if err != nil {
			t.Fatal(err)
		}
		for _, site := range sites {
			t.Logf("%s:%d: %s: %s", site.File, site.Line, site.Rule.Name, describe(site))
			for _, candidate := range site.Candidates {
				if err := checkCandidate(t, pkg, standard, site.File, candidate); err != nil {
					t.Errorf("%s:%d: %s: %v", site.File, site.Line, candidate.Title, err)
				}
				candidates++
			}
		}
	}
	if candidates == 0 {
		t.Error("no candidates")
	}
}

func checkCandidate(t *testing.T, pkg *packages.Package, standard importMap, path string, candidate rules.Candidate) error {
	t.Helper()
	text, err := candidate.Apply()
	if err != nil {
		return err
	}
	t.Log("\n" + udiff.Unified(path, path, readFile(t, path), string(text)))
	file, err := parser.ParseFile(pkg.Fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	files, imports := []*ast.File{file}, importMap{}
	for _, other := range pkg.Syntax {
		if pkg.Fset.File(other.Pos()).Name() != path {
			files = append(files, other)
		}
	}
	for _, name := range rules.Imports() {
		imports[name] = standard[name]
	}
	for name, imported := range pkg.Imports {
		imports[name] = imported.Types
	}
	config := types.Config{Importer: imports, GoVersion: pkg.Types.GoVersion(), Sizes: pkg.TypesSizes}
	_, err = config.Check(pkg.PkgPath, pkg.Fset, files, nil)
	return err
}
