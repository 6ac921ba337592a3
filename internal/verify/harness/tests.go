package harness

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/doc"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/measure/bench"
)

// A keeper holds the search for lost tests while it is made.
type keeper struct {
	*Change
	opts                   gotest.Options
	status                 func(format string, args ...any)
	baseTester, headTester *gotest.Tester
	headStatuses           map[string]statuses // by import path
	found                  []Finding
}

// KeepTests reports the tests that the base passes and that the change breaks in their old
// version, loses or weakens. It takes the runs that have been made of the head's tests, and
// runs nothing more for a package whose tests are unchanged and all ran.
func (c *Change) KeepTests(ctx context.Context, runs []*gotest.Run, opts gotest.Options, status func(string, ...any)) ([]Finding, error) {
	k := &keeper{
		Change: c, opts: opts, status: status, headStatuses: map[string]statuses{},
		baseTester: gotest.NewTester(c.baseTree, opts), headTester: gotest.NewTester(c.headTree, opts),
	}
	for _, run := range runs {
		k.headStatuses[run.Package.ImportPath] = run.Statuses
	}
	if err := k.runTheRest(ctx); err != nil {
		return nil, err
	}
	for _, path := range union(c.retested, slices.Collect(maps.Keys(k.headStatuses))) {
		if pkg := c.base.packages[path]; pkg == nil || len(pkg.TestFiles()) == 0 {
			continue
		}
		if err := k.keep(ctx, path); err != nil {
			return nil, err
		}
	}
	return k.found, ctx.Err()
}

// runTheRest runs the head's edited tests where they have not run yet.
func (k *keeper) runTheRest(ctx context.Context) error {
	for _, path := range k.retested {
		pkg := k.head.packages[path]
		if k.headStatuses[path] != nil || pkg == nil || len(pkg.TestFiles()) == 0 {
			continue
		}
		run, err := gotest.RunPackage(ctx, k.headTester, pkg, gotest.Selection{})
		if err != nil {
			return err
		}
		k.headStatuses[path] = run.Statuses
	}
	return nil
}

func (k *keeper) keep(ctx context.Context, path string) (err error) {
	e := evidence{head: k.headStatuses, old: k.headStatuses[path]}
	if k.altersTests(path) {
		if e.old, err = k.runOldTests(ctx, path); err != nil {
			return err
		}
		k.found = append(k.found, k.shrunkData(path)...)
	}
	suspects, isOpen := k.inQuestion(path, e)
	if !isOpen {
		e.base = e.old
		if k.altersTests(path) {
			k.found = append(k.found, k.account(path, e)...)
		}
		return nil
	}
	found, err := k.accountByBase(ctx, path, e, suspects)
	k.found = append(k.found, found...)
	return err
}

// accountByBase runs the base, and once more before it rejects, since a test may skip by
// chance or name its subtests at random.
func (k *keeper) accountByBase(ctx context.Context, path string, e evidence, only []string) (found []Finding, _ error) {
	pkg := k.base.packages[path]
	k.status("running the tests of %s on the base", path)
	for range 2 {
		run, err := gotest.RunPackage(ctx, k.baseTester, pkg, gotest.Selection{Only: gotest.IDs(pkg, only)})
		if err != nil {
			return nil, err
		}
		if e.base == nil {
			e.base = run.Statuses
		}
		maps.DeleteFunc(e.base, func(name string, status gotest.Status) bool { return run.Statuses[name] != status })
		found = k.account(path, e)
		if !slices.ContainsFunc(found, func(f Finding) bool { return f.Weight == Rejection }) {
			break
		}
	}
	return found, nil
}

// altersTests is false if a package's test files only gain benchmarks, and functions for them.
func (c *Change) altersTests(path string) bool {
	if !slices.Contains(c.retested, path) {
		return false
	}
	old, now := c.base.tests(path), c.head.tests(path)
	mayActOnTests := func(d *decl) bool {
		isInert := !d.runsAtStart() && !d.isTest() && d.id == d.member() && types.Universe.Lookup(d.id) == nil
		return d.differs(c.base) && !isInert
	}
	isAltered := func(d *decl) bool { return d.differs(c.head) && !d.isBenchmark() }
	hasData := slices.ContainsFunc(c.testFilesOf[path], func(file string) bool { return !isTestSource(file) })
	return hasData || slices.ContainsFunc(old, isAltered) || slices.ContainsFunc(now, mayActOnTests)
}

// inQuestion reports whether the base must run to show what it passes, and which tests would
// do, or none for all.
func (k *keeper) inQuestion(path string, e evidence) (only []string, isOpen bool) {
	for name, status := range e.old {
		mayNowSkip := status == gotest.Skipped && !k.base.skipsByItself(path, name)
		isMissing := status == gotest.Passed && e.head[path][name] != status
		if name != "" && (mayNowSkip || isMissing) {
			only = append(only, gotest.TopLevel(name))
		}
	}
	for _, name := range k.base.runnableTests(path) {
		isSelected := k.opts.Run == "" || gotest.Selects(k.opts.Run, name)
		if isSelected && e.old[name] == 0 {
			only = append(only, name)
		}
	}
	switch {
	case k.readsChangedValue(path):
		return nil, true // its subtests may come from that
	case k.altersTests(path), k.opts.Run != "":
		return nil, len(only) > 0
	}
	return union(only), len(only) > 0
}

// skipsByItself reports whether a test's one way out is its first statement, in which none of
// the user's other code has a say. It then skips whatever the change.
func (v *version) skipsByItself(path, test string) bool {
	named := subset.Where(v.tests(path), func(d *decl) bool { return d.id == test && d.isTest() })
	if len(named) != 1 {
		return false
	}
	exits, body := claimsOf(v.withHelpers(named...), nil).exits, named[0].function().Body
	if len(exits) != 1 || body == nil || len(body.List) == 0 {
		return false
	}
	hasExit := false
	for node := range ast.Preorder(body.List[0]) {
		if _, isOwn := exits[0].own(node); isOwn {
			return false
		}
		hasExit = hasExit || node == exits[0].node
	}
	return hasExit
}

// runnableTests returns a package's tests, fuzz targets and examples with an output. It only parses.
func (v *version) runnableTests(path string) (names []string) {
	for _, file := range v.packages[path].TestFiles() {
		text, _ := v.ReadFile(file) // the compiler reports what does not read
		syntax := parseComments(text)
		for _, declared := range syntax.Decls {
			if name := symbol.DeclaredName(declared); !strings.Contains(name, ".") && (gotest.IsRunAs(name, "Test") || gotest.IsRunAs(name, "Fuzz")) {
				names = append(names, name)
			}
		}
		for _, example := range doc.Examples(syntax) {
			if example.Output != "" || example.EmptyOutput {
				names = append(names, "Example"+example.Name)
			}
		}
	}
	return names
}

func (c *Change) readsChangedValue(path string) bool {
	return slices.ContainsFunc(c.values, func(value *decl) bool {
		return slices.ContainsFunc(c.readersOf(value), func(d *decl) bool { return d.isTest() && d.folder() == path })
	})
}

// runOldTests runs the base's version of a package's tests on the head's code, and reports
// those that fail only so. It returns nil if none of them builds.
func (k *keeper) runOldTests(ctx context.Context, path string) (statuses, error) {
	if k.head.packages[path] == nil {
		return nil, nil
	}
	k.status("running the base's tests of %s on the new code", path)
	tree, err := bench.WithBasesTests(k.baseTree, k.headTree, k.testFilesOf[path], k.codeFiles)
	if err != nil {
		return nil, err
	}
	listed, err := tree.List(ctx, []string{path})
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	for try := 0; ; try++ {
		side := gotest.Side{Runner: gotest.NewTester(tree, k.opts), Package: listed[0]}
		run, err := gotest.RunPackage(ctx, side.Runner, side.Package, gotest.Selection{})
		if err != nil {
			return nil, err
		}
		if run.BuildError == nil {
			return run.Statuses, k.try(ctx, side, run)
		}
		pruned := bench.Prune(tree, side.Package, run.BuildError.Error())
		if pruned == tree || try == bench.MaxPrunings {
			message := fmt.Sprintf("The base's tests of %s do not build on the new code:\n%s", path, firstLines(run.BuildError.Error()))
			k.found = append(k.found, doubt(Test, message, "Make the change of interface a commit of its own, and take it as the base."))
			return nil, nil
		}
		tree = pruned
	}
}

// try holds a trial of the old tests that failed, other than those that fail on the head as it is.
func (k *keeper) try(ctx context.Context, old gotest.Side, run *gotest.Run) error {
	path := old.Package.ImportPath
	isChecksToReport := func(name string) bool {
		return k.headStatuses[path][name].IsFailure() && !k.isEditedTest(path, gotest.TopLevel(name))
	}
	suspects := slices.DeleteFunc(run.Suspects(), isChecksToReport)
	if len(suspects) == 0 {
		return nil
	}
	outcomes, err := gotest.Judge(ctx, gotest.Side{Runner: k.baseTester, Package: k.base.packages[path]}, old, run, suspects)
	regressed := subset.Where(slices.Sorted(maps.Keys(outcomes)), func(name string) bool { return outcomes[name].Verdict == gotest.Regressed })
	if regressed = gotest.Innermost(regressed); len(regressed) == 0 {
		return err
	}
	subject := someOf(slices.DeleteFunc(slices.Clone(regressed), func(name string) bool { return name == "" }))
	output := firstLines(k.headTree.UserText(run.Output[regressed[len(regressed)-1]]))
	k.found = append(k.found, rejection(Test, fmt.Sprintf("The base's version of %s, in %s, passes on the base and fails on the new code:\n%s",
		cmp.Or(subject, "the test binary"), path, output)))
	return err
}

func (c *Change) isEditedTest(path, test string) bool {
	return slices.ContainsFunc(c.base.tests(path), func(d *decl) bool { return d.id == test && c.isEdited(d) })
}

// firstLines keeps enough of some output to show a failure.
func firstLines(output string) string {
	const most = 8
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "# ") && len(lines) < most {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
