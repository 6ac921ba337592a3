package keep

// This file finds the one test that a pattern stands for.

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// A choice is a test, subtest or example.
type choice struct {
	pkg  *workspace.Package
	name string
}

// chooseFunction reads the test files, and runs nothing.
func chooseFunction(tree *workspace.Tree, pkgs []*workspace.Package, pattern string, req Request) (choice, error) {
	var found []choice
	for _, pkg := range pkgs {
		names, err := testsOf(tree, pkg)
		if err != nil {
			return choice{}, err
		}
		for _, name := range names {
			if gotest.Selects(pattern, name) {
				found = append(found, choice{pkg, name})
			}
		}
	}
	found = prefer(found, func(c choice) bool { return c.name == gotest.TopLevel(pattern) })
	found = prefer(found, func(c choice) bool { return req.holdsFile(tree, c.pkg) })
	return theOnly(found, pattern)
}

func testsOf(tree *workspace.Tree, pkg *workspace.Package) (names []string, _ error) {
	for _, path := range pkg.TestFiles() {
		text, err := tree.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), tree.ShortPath(path), text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for fn := range facts.All[*ast.FuncDecl](file) {
			if name := fn.Name.Name; fn.Recv == nil && (gotest.IsRunAs(name, "Test") || gotest.IsRunAs(name, "Example")) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// prefer narrows the choices, unless that leaves none.
func prefer(choices []choice, test func(choice) bool) []choice {
	if slices.ContainsFunc(choices, test) {
		return subset.Where(choices, test)
	}
	return choices
}

// mostListed is how many tests an error names.
const mostListed = 10

func theOnly(found []choice, pattern string) (choice, error) {
	switch len(found) {
	case 0:
		return choice{}, fmt.Errorf("no test or example matches --tests %q; go test -v shows their names", pattern)
	case 1:
		return found[0], nil
	}
	spansPackages := slices.ContainsFunc(found, func(c choice) bool { return c.pkg != found[0].pkg })
	var list string
	for _, c := range found[:min(len(found), mostListed)] {
		list += "\n  " + c.name
		if spansPackages {
			list += " in " + c.pkg.ImportPath
		}
	}
	if more := len(found) - mostListed; more > 0 {
		list += fmt.Sprintf("\n  and %d more", more)
	}
	return choice{}, fmt.Errorf("--tests %q selects %d tests, and --keep takes one; name one of these:%s", pattern, len(found), list)
}

// checkHarmless refuses a test that is repeated only if it is named, unless it is.
func (t *trial) checkHarmless(ctx context.Context, function, pattern string) error {
	if strings.Contains(pattern, function) {
		return nil
	}
	suite, err := openTests(ctx, t.tree, t.pkg, pattern, bench.Options{Short: t.Short, Args: t.Args, Timeout: t.Patience, Status: t.Status})
	if err != nil {
		return err
	}
	defer suite.Close()
	test := suite.TestOf(bench.Benchmark{Package: t.pkg.ImportPath, Name: function})
	if test != nil && test.Refusal != nil && test.Refusal.Reason.YieldsToName() {
		return fmt.Errorf("%s %s; to keep it all the same, give --tests its full name", function, test.Refusal)
	}
	return nil
}

// chooseSubtest runs what the pattern selects of a test function, which must pass.
func (t *trial) chooseSubtest(ctx context.Context, function, pattern string) (string, error) {
	narrowed := gotest.NarrowPattern(pattern, function)
	opts := t.options()
	opts.Run = narrowed
	run, err := gotest.RunPackage(ctx, gotest.NewTester(t.tree, opts), t.pkg, gotest.Selection{})
	if err != nil {
		return "", err
	}
	if run.BuildError != nil {
		return "", fmt.Errorf("the tests of %s do not compile:\n%w", t.pkg.ImportPath, run.BuildError)
	}
	if failed := run.Suspects(); len(failed) > 0 {
		return "", fmt.Errorf("%s fails when it runs alone; keep a test that passes:\n%s", function, cmp.Or(t.failureOf(run), "  it printed nothing"))
	}
	if strings.HasPrefix(function, "Example") && run.Statuses[function] == 0 {
		return "", fmt.Errorf("%s has no Output comment, so go test never runs it; add one, or keep another", function)
	}
	var found []choice
	names := slices.Sorted(maps.Keys(run.Statuses))
	for _, name := range names {
		isDeepEnough := name != "" && strings.Count(name, "/") >= strings.Count(narrowed, "/")
		if isDeepEnough && !slices.ContainsFunc(found, func(c choice) bool { return gotest.IsSubtestOf(name, c.name) }) {
			found = append(found, choice{t.pkg, name})
		}
	}
	_, subtest, _ := strings.Cut(strings.ReplaceAll(pattern, " ", "_"), "/")
	chosen, err := theOnly(prefer(found, func(c choice) bool { return c.name == function+"/"+subtest }), pattern)
	if err == nil && run.Statuses[chosen.name] == gotest.Skipped {
		err = fmt.Errorf("%s skips itself; keep a test that runs", chosen.name)
	}
	return chosen.name, err
}
