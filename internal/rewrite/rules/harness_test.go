package rules_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/rewrite/rules"
)

var standardLibrary = importer.ForCompiler(token.NewFileSet(), "gc", nil)

// otherBuild starts a file that is not part of the package in this build.
const otherBuild = "//go:build never"

// A folder is a package on disk that tests rewrite in place.
type folder struct {
	dir     string
	goLine  string
	path    string // its import path
	imports types.Importer
}

func newFolder(t *testing.T, dir, goLine string, files map[string]string) folder {
	t.Helper()
	for name, text := range files {
		writeFile(t, filepath.Join(dir, name), text)
	}
	return folder{dir, goLine, "fixture", standardLibrary}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (f folder) read(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, filepath.Join(f.dir, name))
}

// files lists the files of the package proper.
func (f folder) files(t *testing.T) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(f.dir, "*.go"))
	return slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasSuffix(path, "_test.go") || strings.HasPrefix(readFile(t, path), otherBuild)
	})
}

func (f folder) load(t *testing.T, paths []string) *packages.Package {
	t.Helper()
	pkg := &packages.Package{Fset: token.NewFileSet(), Module: &packages.Module{Dir: f.dir, GoVersion: f.goLine}}
	for _, path := range paths {
		file, err := parser.ParseFile(pkg.Fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		pkg.Syntax = append(pkg.Syntax, file)
	}
	pkg.TypesInfo = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	config := types.Config{Importer: f.imports, GoVersion: "go" + cmp.Or(f.goLine, "1.16"), FakeImportC: true}
	var err error
	if pkg.Types, err = config.Check(f.path, pkg.Fset, pkg.Syntax, pkg.TypesInfo); err != nil {
		path, _, _ := strings.Cut(err.Error(), ".go:")
		t.Fatalf("%v\n%s", err, readFile(t, path+".go"))
	}
	return pkg
}

func (f folder) sites(t *testing.T) []rules.Site {
	t.Helper()
	sites, err := rules.Find(f.load(t, f.files(t)))
	if err != nil {
		t.Fatal(err)
	}
	return sites
}

// sitesFor returns the sites that a strategy can rewrite, in source order.
func (f folder) sitesFor(t *testing.T, s strategy) []rules.Site {
	t.Helper()
	isRefused := func(site rules.Site) bool { return len(site.Candidates) == 0 }
	if s.rule == "" {
		sites := f.sites(t)
		for i := range sites {
			sites[i].Candidates = slices.DeleteFunc(sites[i].Candidates, func(c rules.Candidate) bool { return c.Assumes != "" })
		}
		return slices.DeleteFunc(sites, isRefused)
	}
	rule, err := rules.Named(s.rule)
	if err != nil {
		t.Fatalf("%v; a new rule must be listed in rules.All", err)
	}
	sites, err := rules.FindWith(f.load(t, f.files(t)), rule)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(sites, isRefused)
}

func (f folder) importPaths(t *testing.T) (paths []string) {
	t.Helper()
	for _, path := range f.files(t) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			paths = append(paths, strings.Trim(spec.Path.Value, "\"`"))
		}
	}
	return paths
}

// A strategy says which rewrites to apply, and in what order.
type strategy struct {
	rule      string // "" for the safe candidates of all
	backwards bool   // the last candidate of the last site first
}

// rewrite applies candidates one at a time, as fix does, until none is left.
// It returns how many that was.
func (f folder) rewrite(t *testing.T, s strategy) int {
	t.Helper()
	for applied := range 200 {
		sites := f.sitesFor(t, s)
		if len(sites) == 0 {
			return applied
		}
		site, candidate := sites[0], sites[0].Candidates[0]
		if s.backwards {
			site = sites[len(sites)-1]
			candidate = site.Candidates[len(site.Candidates)-1]
		}
		files, err := candidate.Apply()
		if err != nil {
			t.Fatalf("%s: %v", site.Key, err)
		}
		for path, text := range files {
			writeFile(t, path, string(text))
		}
	}
	t.Fatal("the rules keep matching their own output")
	return 0
}

func describe(site rules.Site) string {
	if site.Refusal != "" {
		return "refused: " + site.Refusal
	}
	if first := site.Candidates[0]; first.Assumes != "" {
		return first.Title + "; assumes that " + first.Assumes
	}
	return site.Candidates[0].Title
}

func position(file string, line int) string { return fmt.Sprintf("%s:%d", filepath.Base(file), line) }
