package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
)

// test also runs, under the race detector, the tests that can see a new shared variable.
func (p *scratchProject) test(ctx context.Context, v *version) (Tests, *brokenTest, error) {
	pkgs, err := p.testsSeeing(ctx, v, v.edits)
	if err != nil {
		return Tests{}, nil, err
	}
	p.stopAll()
	p.status("running the tests of %s", unit.Plural(len(pkgs), "package"))
	plain, broken, err := p.plain.compare(ctx, v.tree, pkgs)
	if err != nil || broken != nil {
		return Tests{}, broken, err
	}
	summary := p.plain.summarize(plain)
	if shared := v.editsThatShare(); len(shared) > 0 {
		summary.Race, broken, err = p.testUnderRace(ctx, v, shared, plain)
	}
	return summary, broken, err
}

// testUnderRace passes over the packages in which the plain run found no test.
func (p *scratchProject) testUnderRace(ctx context.Context, v *version, shared []edit, plain *testHistory) (*Race, *brokenTest, error) {
	pkgs, err := p.testsSeeing(ctx, v, shared)
	if err != nil {
		return nil, nil, err
	}
	pkgs = slices.DeleteFunc(pkgs, func(pkg *workspace.Package) bool { return !plain.hasTests(pkg) })
	if len(pkgs) == 0 {
		return &Race{}, nil, nil
	}
	p.status("running the tests of %s under the race detector", unit.Plural(len(pkgs), "package"))
	if why, err := v.tree.WhyNoRace(ctx); why != "" || err != nil {
		return &Race{Skipped: why}, nil, err
	}
	p.underRace.hanging = append(p.underRace.hanging, p.plain.hanging...)
	raced, broken, err := p.underRace.compare(ctx, v.tree, pkgs)
	if err != nil || broken != nil {
		return nil, broken, err
	}
	summary := p.underRace.summarize(raced)
	failing := slices.Concat(summary.Failing, summary.Flaky)
	return &Race{Packages: summary.Packages, Passed: summary.Passed, Failing: failing}, nil, nil
}

func (p *scratchProject) retest(ctx context.Context, v *version, earlier brokenTest) (*brokenTest, error) {
	comparer := p.plain
	if earlier.underRace {
		comparer = p.underRace
	}
	_, broken, err := comparer.compare(ctx, v.tree, packagesWith(p.explainer.Packages, earlier.id))
	return broken, err
}

// testsSeeing returns the packages whose tests import an edited one, however indirectly.
func (p *scratchProject) testsSeeing(ctx context.Context, v *version, edits []edit) ([]*workspace.Package, error) {
	return v.tree.TestsReaching(ctx, p.explainer.Packages, workspace.ImportPaths(p.packagesOf(edits)))
}

// packagesWith returns those of the packages that hold any of the tests.
func packagesWith(pkgs []*workspace.Package, tests ...workspace.TestID) []*workspace.Package {
	return filter(pkgs, func(pkg *workspace.Package) bool {
		return slices.ContainsFunc(tests, func(id workspace.TestID) bool { return id.Package == pkg.ImportPath })
	})
}
