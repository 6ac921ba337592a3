package bench

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

// withBenchmarks returns the packages that may have a selected benchmark.
func withBenchmarks(pkgs []*workspace.Package, selected string) []*workspace.Package {
	mayMatch := func(name string) bool { return gotest.Selects(selected, name) }
	return slices.DeleteFunc(slices.Clone(pkgs), func(pkg *workspace.Package) bool {
		return !slices.ContainsFunc(pkg.TestFiles(), func(file string) bool {
			names, err := benchmarkNames(file)
			return err != nil || slices.ContainsFunc(names, mayMatch) // the compiler will report the error
		})
	})
}

func benchmarkNames(file string) (names []string, err error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range syntax.Decls {
		fn, isFunction := decl.(*ast.FuncDecl)
		if isFunction && fn.Recv == nil && gotest.IsRunAs(fn.Name.Name, "Benchmark") {
			names = append(names, fn.Name.Name)
		}
	}
	return names, nil
}

// benchmarksIn returns the benchmark functions in a folder, whatever their build constraints.
func benchmarksIn(dir string) (names []string) {
	files, _ := fs.Glob(os.DirFS(dir), "*_test.go") // the pattern is well formed
	for _, file := range files {
		more, _ := benchmarkNames(filepath.Join(dir, file)) // a file that doesn't parse has none to run
		names = append(names, more...)
	}
	return names
}

func noBenchmarkError(tree *workspace.Tree, patterns []string, listed []*workspace.Package) error {
	where := strings.Join(patterns, " ")
	if len(withBenchmarks(listed, ".")) > 0 {
		return fmt.Errorf("no benchmark in %s is selected; check --bench and --skip-bench, or leave them out", where)
	}
	hint := cmp.Or(elsewhere(tree, listed), "add a func BenchmarkXxx(b *testing.B) to a _test.go file")
	return withHint(fmt.Errorf("no benchmark in %s", where), hint)
}

func withHint(err error, hint string) error {
	if hint == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, hint)
}

// elsewhere points to benchmarks below the working directory that the patterns
// missed: in other packages, in nested modules or behind build tags.
func elsewhere(tree *workspace.Tree, listed []*workspace.Package) string {
	const maxPlaces = 5 // enough for a hint
	var places []string
	_ = filepath.WalkDir(tree.Dir(), func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || len(places) == maxPlaces:
			return filepath.SkipAll
		case d.IsDir() && path != tree.Dir() && isIgnoredFolder(d.Name()):
			return filepath.SkipDir
		case !strings.HasSuffix(path, "_test.go"):
			return nil
		}
		if names, _ := benchmarkNames(path); len(names) > 0 {
			if place := describePlace(tree, path, listed); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
		return nil
	})
	if len(places) == 0 {
		return ""
	}
	return "there are benchmarks in:\n  " + strings.Join(places, "\n  ")
}

func isIgnoredFolder(name string) bool {
	return name == "vendor" || name == "testdata" || name[0] == '.'
}

func describePlace(tree *workspace.Tree, file string, listed []*workspace.Package) string {
	dir := filepath.Dir(file)
	if slices.ContainsFunc(listed, func(p *workspace.Package) bool { return p.Dir == dir }) {
		return tree.ShortPath(file) + " (left out by its build constraints: try --tags)"
	}
	for module := dir; module != tree.Dir(); module = filepath.Dir(module) {
		if _, err := os.Stat(filepath.Join(module, "go.mod")); err == nil {
			if tree.Workspace().InWork(tree.UserPath(module)) {
				return "./" + filepath.ToSlash(tree.ShortPath(dir)) + " (a module of the workspace: the pattern `work` takes them all)"
			}
			return fmt.Sprintf("%s (a nested module: run whet in %s)", tree.ShortPath(dir), tree.ShortPath(module))
		}
	}
	return strings.TrimSuffix("./"+filepath.ToSlash(tree.ShortPath(dir)), "/.")
}
