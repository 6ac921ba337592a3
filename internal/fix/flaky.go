package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/stats"
	"github.com/whet/whet/internal/workspace"
)

// A record counts how the tests of one version ended, over many runs.
type record struct {
	tester *tester
	runs   map[string]int // by package
	counts map[workspace.TestID]map[workspace.TestStatus]int
	spent  time.Duration // running, not building
}

func newRecord(tree *workspace.Tree, opts workspace.TestOptions) *record {
	return &record{tester: newTester(tree, opts), runs: map[string]int{}, counts: map[workspace.TestID]map[workspace.TestStatus]int{}}
}

func (r *record) run(ctx context.Context, pkgs []*workspace.Package, skip []workspace.TestID) error {
	if err := r.tester.build(ctx, pkgs); err != nil {
		return err
	}
	start := time.Now()
	results, err := r.tester.run(ctx, pkgs, skip)
	r.spent += time.Since(start)
	for _, pkg := range pkgs {
		r.runs[pkg.ImportPath]++
	}
	for _, id := range skip {
		if _, ran := results[workspace.TestID{Package: id.Package}]; ran {
			results[id] = workspace.Hung
		}
	}
	for id, status := range results {
		if r.counts[id] == nil {
			r.counts[id] = map[workspace.TestStatus]int{}
		}
		r.counts[id][status]++
	}
	return err
}

func (r *record) hasTests(pkg *workspace.Package) bool {
	for id := range r.counts {
		if id.Package == pkg.ImportPath && id.Name != "" {
			return true
		}
	}
	return false
}

// failures counts a test that a crash kept from starting as failed. It does not
// so count a subtest, which may be named at random.
func (r *record) failures(id workspace.TestID) (fails, runs int) {
	count := r.counts[id]
	fine := count[workspace.Passed] + count[workspace.Skipped]
	if runs = r.runs[id.Package]; strings.Contains(id.Name, "/") {
		runs = fine + count[workspace.Failed] + count[workspace.Hung]
	}
	return runs - fine, runs
}

type tally = stats.Failures

func (t *testTrial) tally(patched *record, id workspace.TestID) (n tally) {
	n.Fails, n.Runs = patched.failures(id)
	n.BaseFails, n.BaseRuns = t.baseline.failures(id)
	return n
}

// those returns the tests and packages whose tallies are of a kind: tests first, sorted.
func (t *testTrial) those(patched *record, kind func(tally) bool) []workspace.TestID {
	known := maps.Clone(patched.counts)
	maps.Copy(known, t.baseline.counts)
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(known)), func(id workspace.TestID) bool {
		return patched.runs[id.Package] == 0 || !kind(t.tally(patched, id))
	})
	slices.SortFunc(ids, func(a, b workspace.TestID) int {
		return cmp.Or(cmp.Compare(min(len(b.Name), 1), min(len(a.Name), 1)), cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name))
	})
	return ids
}
