package fix

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/unit"
	"github.com/whet/whet/internal/workspace"
)

const (
	// Tests that pass are run again, while that is quick, to catch one that fails
	// only now and then. So are those that fail with the patch and without it.
	quickRuns, quickTime = 8, time.Second
	// A failure that may be the patch's gets more runs, on each side.
	fewestRuns, mostRuns, doubtTime = 3, 30, 10 * time.Second
)

// A testTrial is one way to run the tests: plainly, or under the race detector.
type testTrial struct {
	opts workspace.TestOptions
	// baseline is of the original. A package is tested there only once something
	// in it fails with the patch, since until then it cannot matter.
	baseline *record
	hanging  []workspace.TestID // on both sides, and so not run again
}

func newTestTrial(original *workspace.Tree, opts bench.Options, race bool) *testTrial {
	t := &testTrial{opts: workspace.TestOptions{Race: race, Short: opts.Short, Patience: opts.Timeout, Args: opts.Args}}
	t.baseline = newRecord(original, t.opts)
	return t
}

// verifyTests runs the tests that can see the patch, and again under the race
// detector those that can see a shared variable. If the patch breaks one, it
// drops the edit to blame.
func (s *search) verifyTests(ctx context.Context) (summary Tests, _ error) {
	checked := s.current
	pkgs, err := s.testsSeeing(ctx, checked.edits)
	if err != nil || len(checked.edits) == 0 {
		return summary, err
	}
	s.use()
	s.opts.Status("running the tests of %s", unit.Plural(len(pkgs), "package"))
	plain, err := s.test(ctx, s.plain, pkgs)
	if err != nil || s.current != checked {
		return summary, err
	}
	summary = s.plain.summarize(plain)
	var shared []edit
	for i, e := range checked.edits {
		if checked.made[i].shared {
			shared = append(shared, e)
		}
	}
	if len(shared) > 0 {
		summary.Race, err = s.verifyRaces(ctx, shared, plain)
	}
	return summary, err
}

func (s *search) testsSeeing(ctx context.Context, edits []edit) ([]*workspace.Package, error) {
	var edited []string
	for _, e := range edits {
		edited = append(edited, s.explainer.PackageOf(e.site.file).ImportPath)
	}
	return s.current.tree.TestsReaching(ctx, s.explainer.Packages, edited)
}

func (s *search) verifyRaces(ctx context.Context, shared []edit, plain *record) (*Race, error) {
	pkgs, err := s.testsSeeing(ctx, shared)
	if pkgs = slices.DeleteFunc(pkgs, func(p *workspace.Package) bool { return !plain.hasTests(p) }); err != nil || len(pkgs) == 0 {
		return &Race{}, err
	}
	s.opts.Status("running the tests of %s under the race detector", unit.Plural(len(pkgs), "package"))
	if why, err := s.current.tree.WhyNoRace(ctx); why != "" || err != nil {
		return &Race{Skipped: why}, err
	}
	s.raced.hanging = append(s.raced.hanging, s.plain.hanging...)
	raced, err := s.test(ctx, s.raced, pkgs)
	if err != nil {
		return nil, err
	}
	summary := s.raced.summarize(raced)
	return &Race{Packages: summary.Packages, Passed: summary.Passed, Failing: append(summary.Failing, summary.Flaky...)}, nil
}

// test tests the current code. If that breaks a test, it drops the edit to blame.
func (s *search) test(ctx context.Context, t *testTrial, pkgs []*workspace.Package) (*record, error) {
	patched, broken, err := t.run(ctx, s.current.tree, pkgs)
	if err != nil || len(broken) == 0 {
		return patched, err
	}
	s.opts.Status("finding the rewrite that breaks %s", broken[0])
	return patched, s.blame(ctx, s.current.edits, t.breakage(broken), func(v *version) (string, error) {
		_, found, err := t.run(ctx, v.tree, packagesOf(pkgs, broken[:1]))
		return t.breakage(found), err
	})
}

// run tests a tree, and the original as need be, until it is clear which tests
// the tree breaks.
func (t *testTrial) run(ctx context.Context, tree *workspace.Tree, pkgs []*workspace.Package) (patched *record, broken []workspace.TestID, _ error) {
	patched = newRecord(tree, t.opts)
	baseSpent := t.baseline.spent
	for runs, due := 1, pkgs; len(due) > 0; runs++ {
		if err := t.runOnce(ctx, patched, due); err != nil {
			return nil, nil, err
		}
		if broken = t.those(patched, tally.IsBroken); len(broken) > 0 {
			return patched, broken, nil
		}
		switch spent := patched.spent + t.baseline.spent - baseSpent; {
		case runs < quickRuns && spent < quickTime:
		case runs < fewestRuns || runs < mostRuns && spent < doubtTime:
			due = packagesOf(pkgs, t.those(patched, tally.IsDoubtful))
		default:
			due = nil
		}
	}
	return patched, t.those(patched, tally.LooksBroken), nil
}

// runOnce runs packages with the patch, and then those that have failed with it
// on the original, until they have run as often there.
func (t *testTrial) runOnce(ctx context.Context, patched *record, pkgs []*workspace.Package) error {
	if err := patched.run(ctx, pkgs, t.hanging); err != nil {
		return err
	}
	for {
		behind := slices.DeleteFunc(slices.Clone(pkgs), func(p *workspace.Package) bool {
			whole := t.tally(patched, workspace.TestID{Package: p.ImportPath})
			return whole.Fails == 0 || whole.BaseRuns >= whole.Runs
		})
		if len(behind) == 0 {
			return nil
		}
		if err := t.baseline.run(ctx, behind, t.hanging); err != nil {
			return err
		}
		for id, count := range patched.counts {
			if count[workspace.Hung] > 0 && t.baseline.counts[id][workspace.Hung] > 0 && !slices.Contains(t.hanging, id) {
				t.hanging = append(t.hanging, id)
			}
		}
	}
}

func (t *testTrial) summarize(patched *record) Tests {
	summary := Tests{Packages: len(patched.runs), WithoutFlags: slices.Sorted(maps.Keys(patched.tester.refusing))}
	explained := map[string]bool{} // packages with a failing test, which come first
	for _, id := range t.those(patched, func(tally) bool { return true }) {
		switch n := t.tally(patched, id); {
		case slices.Contains(t.hanging, id):
			summary.Failing = append(summary.Failing, id.String())
		case n.Fails+n.BaseFails == 0:
			if id.Name != "" && patched.counts[id][workspace.Passed] > 0 {
				summary.Passed++
			}
			continue
		case id.Name == "" && explained[id.Package]:
		case n.Fails == n.Runs && n.BaseFails == n.BaseRuns:
			summary.Failing = append(summary.Failing, id.String())
		default:
			summary.Flaky = append(summary.Flaky, id.String())
		}
		explained[id.Package] = true
	}
	return summary
}

func (t *testTrial) breakage(broken []workspace.TestID) string {
	switch {
	case len(broken) == 0:
		return ""
	case t.opts.Race:
		return "breaks " + broken[0].String() + " under the race detector"
	}
	return "breaks " + broken[0].String()
}

// packagesOf returns those of the packages that hold any of the tests.
func packagesOf(pkgs []*workspace.Package, ids []workspace.TestID) []*workspace.Package {
	return slices.DeleteFunc(slices.Clone(pkgs), func(p *workspace.Package) bool {
		return !slices.ContainsFunc(ids, func(id workspace.TestID) bool { return id.Package == p.ImportPath })
	})
}
