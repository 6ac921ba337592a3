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

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

// withBenchmarks returns the packages that may have a selected benchmark.
func withBenchmarks(pkgs []*workspace.Package, selected string) []*workspace.Package {
	return subset.Where(pkgs, func(pkg *workspace.Package) bool { return declares(pkg, BenchmarkKind, selected) })
}

// declares reports whether a package may have a selected function of a kind.
func declares(pkg *workspace.Package, kind Kind, selected string) bool {
	mayMatch := func(name string) bool { return gotest.Selects(selected, name) }
	return slices.ContainsFunc(pkg.TestFiles(), func(file string) bool {
		names, err := functionsIn(file, kind)
		return err != nil || slices.ContainsFunc(names, mayMatch) // the compiler will report the error
	})
}

// functionsIn returns the names of a test file's benchmarks, or of its tests and examples.
func functionsIn(file string, kind Kind) (names []string, err error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range syntax.Decls {
		fn, isFunction := decl.(*ast.FuncDecl)
		if isFunction && fn.Recv == nil && kind.isRunAs(fn.Name.Name) {
			names = append(names, fn.Name.Name)
		}
	}
	return names, nil
}

// benchmarksIn returns the benchmark functions in a folder, whatever their build constraints.
func benchmarksIn(dir string) (names []string) {
	files, _ := fs.Glob(os.DirFS(dir), "*_test.go") // the pattern is well formed
	for _, file := range files {
		more, _ := functionsIn(filepath.Join(dir, file), BenchmarkKind) // a file that doesn't parse has none to run
		names = append(names, more...)
	}
	return names
}

// whyNoWorkload takes all the packages that the patterns name.
func (s *Suite) whyNoWorkload(patterns []string, listed []*workspace.Package) error {
	where := strings.Join(patterns, " ")
	has := func(kind Kind) bool {
		return slices.ContainsFunc(listed, func(pkg *workspace.Package) bool { return declares(pkg, kind, ".") })
	}
	wanted := "benchmark"
	if s.Tests != "" {
		wanted = "test"
	} else if s.TestsUnasked {
		wanted = "benchmark or test"
	}
	var err error
	switch leftOut := s.LeftOutNotes(); {
	case len(leftOut) > 0:
		err = withHint(fmt.Errorf("no test in %s can be repeated\n%s", where, inLines(slices.Concat(s.skipped, leftOut))), commandHint(s.Tree, listed))
	case len(s.skipped) > 0:
		err = fmt.Errorf("no %s in %s runs: %s", wanted, where, s.skipped[0])
	case s.Tests != "" && has(TestKind):
		err = fmt.Errorf("no test in %s is selected; check --tests and --skip-bench (an example needs an Output comment)", where)
	case s.Tests == "" && has(BenchmarkKind):
		err = fmt.Errorf("no benchmark in %s is selected; check --bench and --skip-bench, or leave them out", where)
	default:
		err = withHint(fmt.Errorf("no %s in %s", wanted, where), s.nextSteps(listed, has(TestKind)))
	}
	return noWorkloadError{err}
}

func inLines(notes []Note) string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, "  "+note.WithFix())
	}
	return strings.Join(lines, "\n")
}

// nextSteps says what else could be a workload.
func (s *Suite) nextSteps(listed []*workspace.Package, hasTests bool) string {
	steps := []string{elsewhere(s.Tree, listed), commandHint(s.Tree, listed)}
	if hasTests && !s.TestsUnasked {
		steps = append(steps, "to make workloads of the tests, add --tests .")
	}
	hint := strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == "" }), "\n")
	return cmp.Or(hint, "add a func BenchmarkXxx(b *testing.B) or a test to a _test.go file, or run a main package with --exec")
}

// commandHint names a main package, which whet never runs unasked, as it cannot know what that does.
func commandHint(tree *workspace.Tree, listed []*workspace.Package) string {
	i := slices.IndexFunc(listed, func(pkg *workspace.Package) bool { return pkg.Name == "main" })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("to make a workload of the program, give its arguments: --exec '%s ARGS'", typedPath(tree, listed[i].Dir))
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
		if names, _ := functionsIn(path, BenchmarkKind); len(names) > 0 {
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
	return typedPath(tree, dir)
}
