package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// Every test is run again while that is quick, to catch one that fails only now
	// and then.
	quickRuns, quickTime = 8, time.Second
	// A test that fails more often with the patch gets more runs on each side, to tell
	// a broken test from a flaky one. It gets the fewest however slow it is, since a
	// single failure never counts as broken.
	fewestRuns, mostRuns, doubtTime = 3, 30, 10 * time.Second
)

// A testComparer finds the tests that a patch breaks, by counting failures with the
// patch and without it. It runs them in one way: plainly, or under the race detector.
type testComparer struct {
	opts workspace.TestOptions
	// A package is tested on the original only once something in it fails with a
	// patch, since until then the result cannot matter.
	original *testHistory
	hanging  []workspace.TestID // on both sides, and so not run again
}

func newTestComparer(original *workspace.Tree, opts bench.Options, race bool) *testComparer {
	testOpts := workspace.TestOptions{Race: race, Short: opts.Short, Patience: opts.Timeout, Args: opts.Args}
	return &testComparer{opts: testOpts, original: newTestHistory(original, testOpts)}
}

// compare tests a tree, and the original as need be, until it is clear whether the
// tree breaks a test. It returns the tree's runs, and the first test that it breaks.
func (t *testComparer) compare(ctx context.Context, tree *workspace.Tree, pkgs []*workspace.Package) (*testHistory, *brokenTest, error) {
	patched := newTestHistory(tree, t.opts)
	spentEarlier := t.original.spent
	for runs, due := 1, pkgs; len(due) > 0; runs++ {
		if err := t.runOnce(ctx, patched, due); err != nil {
			return nil, nil, err
		}
		if broken := t.firstBroken(patched, stats.Failures.IsBroken); broken != nil {
			return patched, broken, nil
		}
		spent := patched.spent + t.original.spent - spentEarlier
		mayRepeatAll := runs < quickRuns && spent < quickTime
		mayRepeatDoubtful := runs < mostRuns && spent < doubtTime
		switch {
		case mayRepeatAll:
		case mayRepeatDoubtful, runs < fewestRuns:
			due = packagesWith(pkgs, t.testsWhere(patched, stats.Failures.IsDoubtful)...)
		default:
			due = nil
		}
	}
	return patched, t.firstBroken(patched, stats.Failures.LooksBroken), nil
}

// runOnce runs packages with the patch. Those that have ever failed with it are then
// run on the original, until they have run as often there.
func (t *testComparer) runOnce(ctx context.Context, patched *testHistory, pkgs []*workspace.Package) error {
	if err := patched.run(ctx, pkgs, t.hanging); err != nil {
		return err
	}
	for {
		behind := filter(pkgs, func(pkg *workspace.Package) bool {
			n := t.failures(patched, workspace.TestID{Package: pkg.ImportPath})
			return n.Fails > 0 && n.BaseRuns < n.Runs
		})
		if len(behind) == 0 {
			return nil
		}
		if err := t.original.run(ctx, behind, t.hanging); err != nil {
			return err
		}
		for id := range patched.counts {
			if patched.hasHung(id) && t.original.hasHung(id) && !slices.Contains(t.hanging, id) {
				t.hanging = append(t.hanging, id)
			}
		}
	}
}

func (t *testComparer) failures(patched *testHistory, id workspace.TestID) (n stats.Failures) {
	n.Fails, n.Runs = patched.failures(id)
	n.BaseFails, n.BaseRuns = t.original.failures(id)
	return n
}

func (t *testComparer) firstBroken(patched *testHistory, isBroken func(stats.Failures) bool) *brokenTest {
	broken := t.testsWhere(patched, isBroken)
	if len(broken) == 0 {
		return nil
	}
	return &brokenTest{id: broken[0], underRace: t.opts.Race}
}

// testsWhere returns the tests and whole packages whose failures meet a condition,
// among the packages that ran with the patch. They are sorted, with the tests first.
func (t *testComparer) testsWhere(patched *testHistory, meets func(stats.Failures) bool) []workspace.TestID {
	known := maps.Clone(patched.counts)
	maps.Copy(known, t.original.counts)
	ids := filter(slices.Collect(maps.Keys(known)), func(id workspace.TestID) bool {
		return patched.runs[id.Package] > 0 && meets(t.failures(patched, id))
	})
	packagesLast := func(id workspace.TestID) int {
		if id.Name == "" {
			return 1
		}
		return 0
	}
	slices.SortFunc(ids, func(a, b workspace.TestID) int {
		return cmp.Or(packagesLast(a)-packagesLast(b), cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name))
	})
	return ids
}

// summarize describes the runs of a patch that broke nothing.
func (t *testComparer) summarize(patched *testHistory) Tests {
	summary := Tests{Packages: len(patched.runs), WithoutFlags: slices.Sorted(maps.Keys(patched.tester.refusing))}
	hasListedTest := map[string]bool{} // by package
	for _, id := range t.testsWhere(patched, func(stats.Failures) bool { return true }) {
		n := t.failures(patched, id)
		isWholePackage := id.Name == ""
		switch {
		case slices.Contains(t.hanging, id):
			summary.Failing = append(summary.Failing, id.String())
		case n.Fails+n.BaseFails == 0:
			if !isWholePackage && patched.counts[id][workspace.Passed] > 0 {
				summary.Passed++
			}
			continue
		case isWholePackage && hasListedTest[id.Package]:
			// That test explains the package's failure.
		case n.Fails == n.Runs && n.BaseFails == n.BaseRuns:
			summary.Failing = append(summary.Failing, id.String())
		default:
			summary.Flaky = append(summary.Flaky, id.String())
		}
		hasListedTest[id.Package] = true
	}
	return summary
}
