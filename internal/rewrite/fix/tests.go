package fix

import (
	"context"
	"maps"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// A testComparer finds the tests that a patch breaks. It runs them in one way: plainly,
// or under the race detector.
type testComparer struct {
	opts     gotest.Options
	original *gotest.Baseline
}

func newTestComparer(original *workspace.Tree, opts bench.Options, race bool) *testComparer {
	testOpts := gotest.Options{Race: race, Short: opts.Short, Patience: opts.Timeout, Args: opts.Args}
	return &testComparer{opts: testOpts, original: gotest.NewBaseline(newTester(original, testOpts))}
}

// A testedPatch is what became of the tests of a patch that broke none.
type testedPatch struct {
	Tests
	hasTests map[string]bool // by import path
}

// compare returns the first test that a tree breaks, or else what became of them all.
func (t *testComparer) compare(
	ctx context.Context, tree *workspace.Tree, pkgs []*workspace.Package,
) (testedPatch, *brokenTest, error) {
	patched := newTester(tree, t.opts)
	c, err := t.original.Compare(ctx, patched, pkgs)
	switch {
	case err != nil:
		return testedPatch{}, nil, err
	case c.Regressed != nil:
		return testedPatch{}, &brokenTest{id: *c.Regressed, underRace: t.opts.Race}, nil
	}
	tested := summarizeTests(c.Outcomes)
	tested.Packages, tested.WithoutFlags = len(pkgs), slices.Sorted(maps.Keys(patched.refusing))
	return tested, nil, nil
}

// summarizeTests takes outcomes in the order of [gotest.Comparison].
func summarizeTests(outcomes []gotest.Outcome) testedPatch {
	tested := testedPatch{hasTests: map[string]bool{}}
	hasListedTest := map[string]bool{} // by import path
	for _, o := range outcomes {
		isWholePackage := o.Name == ""
		if !isWholePackage && o.Runs > 0 {
			tested.hasTests[o.Package] = true
		}
		alwaysFails := o.Fails == o.Runs && o.BaseFails == o.BaseRuns
		switch {
		case o.Verdict == gotest.NeverFailed && o.BaseFails == 0:
			if !isWholePackage && o.Passed {
				tested.Passed++
			}
			continue
		case isWholePackage && hasListedTest[o.Package]:
			// That test explains the package's failure.
		case o.Verdict == gotest.FailedBefore, alwaysFails:
			tested.Failing = append(tested.Failing, o.String())
		default:
			tested.Flaky = append(tested.Flaky, o.String())
		}
		hasListedTest[o.Package] = true
	}
	return tested
}

// test also runs, under the race detector, the tests that can see a new shared variable.
func (p *scratchProject) test(ctx context.Context, base, v *version) (Tests, *brokenTest, error) {
	pkgs, err := p.testsSeeing(ctx, v, v.since(base))
	if err != nil {
		return Tests{}, nil, err
	}
	p.stopAll()
	p.status("running the tests of %s", unit.Plural(len(pkgs), "package"))
	plain, broken, err := p.plain.compare(ctx, v.tree, pkgs)
	if err != nil || broken != nil {
		return Tests{}, broken, err
	}
	if shared := v.editsThatShare(base); len(shared) > 0 {
		plain.Race, broken, err = p.testUnderRace(ctx, v, shared, plain)
	}
	return plain.Tests, broken, err
}

// testUnderRace passes over the packages in which the plain run found no test.
func (p *scratchProject) testUnderRace(
	ctx context.Context, v *version, shared []edit, plain testedPatch,
) (*Race, *brokenTest, error) {
	pkgs, err := p.testsSeeing(ctx, v, shared)
	if err != nil {
		return nil, nil, err
	}
	pkgs = subset.Where(pkgs, func(pkg *workspace.Package) bool { return plain.hasTests[pkg.ImportPath] })
	if len(pkgs) == 0 {
		return &Race{}, nil, nil
	}
	p.status("running the tests of %s under the race detector", unit.Plural(len(pkgs), "package"))
	if why, err := v.tree.WhyNoRace(ctx); why != "" || err != nil {
		return &Race{Skipped: why}, nil, err
	}
	p.underRace.original.SkipHangsOf(p.plain.original)
	raced, broken, err := p.underRace.compare(ctx, v.tree, pkgs)
	if err != nil || broken != nil {
		return nil, broken, err
	}
	failing := slices.Concat(raced.Failing, raced.Flaky)
	return &Race{Packages: raced.Packages, Passed: raced.Passed, Failing: failing}, nil, nil
}

func (p *scratchProject) retest(ctx context.Context, v *version, earlier brokenTest) (*brokenTest, error) {
	comparer := p.plain
	if earlier.underRace {
		comparer = p.underRace
	}
	holdsIt := func(pkg *workspace.Package) bool { return pkg.ImportPath == earlier.id.Package }
	_, broken, err := comparer.compare(ctx, v.tree, subset.Where(p.explainer.Packages, holdsIt))
	return broken, err
}

// testsSeeing returns the packages whose tests import an edited one, however indirectly.
func (p *scratchProject) testsSeeing(ctx context.Context, v *version, edits []edit) ([]*workspace.Package, error) {
	return v.tree.TestsReaching(ctx, p.explainer.Packages, workspace.ImportPaths(p.packagesOf(edits)))
}
