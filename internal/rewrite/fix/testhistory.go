package fix

import (
	"context"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A testHistory counts how the tests of one version ended, over many runs.
type testHistory struct {
	tester *tester
	runs   map[string]int // by package
	counts map[workspace.TestID]map[workspace.TestStatus]int
	spent  time.Duration // running, not building
}

func newTestHistory(tree *workspace.Tree, opts workspace.TestOptions) *testHistory {
	return &testHistory{
		tester: newTester(tree, opts),
		runs:   map[string]int{},
		counts: map[workspace.TestID]map[workspace.TestStatus]int{},
	}
}

// run tests the packages once more. The tests that are known to hang are skipped, and
// counted as having hung again.
func (h *testHistory) run(ctx context.Context, pkgs []*workspace.Package, hanging []workspace.TestID) error {
	if err := h.tester.build(ctx, pkgs); err != nil {
		return err
	}
	start := time.Now()
	results, err := h.tester.run(ctx, pkgs, hanging)
	h.spent += time.Since(start)
	for _, pkg := range pkgs {
		h.runs[pkg.ImportPath]++
	}
	for _, id := range hanging {
		if _, ran := results[workspace.TestID{Package: id.Package}]; ran {
			results[id] = workspace.Hung
		}
	}
	for id, status := range results {
		if h.counts[id] == nil {
			h.counts[id] = map[workspace.TestStatus]int{}
		}
		h.counts[id][status]++
	}
	return err
}

func (h *testHistory) hasTests(pkg *workspace.Package) bool {
	for id := range h.counts {
		if id.Package == pkg.ImportPath && id.Name != "" {
			return true
		}
	}
	return false
}

func (h *testHistory) hasHung(id workspace.TestID) bool { return h.counts[id][workspace.Hung] > 0 }

// failures counts a test that a crash kept from starting as failed. It does not
// so count a subtest, which may be named at random.
func (h *testHistory) failures(id workspace.TestID) (fails, runs int) {
	count := h.counts[id]
	fine := count[workspace.Passed] + count[workspace.Skipped]
	runs = h.runs[id.Package]
	if isSubtest := strings.Contains(id.Name, "/"); isSubtest {
		runs = fine + count[workspace.Failed] + count[workspace.Hung]
	}
	return runs - fine, runs
}
