package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	// Tests are run again while that is quick, to tell a flaky one from one that always fails.
	quickRuns, quickTime = 4, time.Second
	// A failure that may be the change's gets more runs, on each side.
	fewestRuns, mostRuns, doubtTime = 2, 30, 10 * time.Second
)

// A trial runs a package's failing tests again, and on the base, until it is
// clear why they fail.
type trial struct {
	head, base side     // base has no tester where there is nothing to compare with
	suspects   []string // the tests that failed, or else "" for the package
	hung       []string // those of them that hung, which is too slow to repeat
	only       []string // the tests to run, or none for all
}

// A side is one version's runs of a package.
type side struct {
	tester      *workspace.Tester
	pkg         *workspace.Package
	fails, runs map[string]int
}

func newSide(tester *workspace.Tester, pkg *workspace.Package) side {
	return side{tester, pkg, map[string]int{}, map[string]int{}}
}

// newTrial takes which of a version's testers to use.
func (c *checker) newTrial(first *workspace.TestRun, suspects []string, tester func(*version) *workspace.Tester) *trial {
	t := &trial{head: newSide(tester(c.head), first.Package), suspects: suspects}
	t.hung = those(suspects, func(name string) bool { return first.Statuses[name] == workspace.Hung })
	if c.base != nil {
		if old := c.base.byPath[first.Package.ImportPath]; old != nil && hasTestFiles(old) {
			t.base = newSide(tester(c.base), old)
		}
	}
	return t
}

func (c *checker) plainTrial(first *workspace.TestRun) *trial {
	return c.newTrial(first, failedIn(first), func(v *version) *workspace.Tester { return v.plain })
}

// failedIn returns the tests that failed, parents too, since a subtest may be named at random.
func failedIn(run *workspace.TestRun) (names []string) {
	for name, status := range run.Statuses {
		if status >= workspace.Failed && name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 && run.Statuses[""] == workspace.Failed {
		return []string{""}
	}
	slices.Sort(names)
	return names
}

func (s *side) run(ctx context.Context, only, skip []string) (map[string]workspace.TestStatus, error) {
	if s.tester == nil {
		return nil, nil
	}
	run, err := observe(ctx, s.tester, s.pkg, workspace.Selection{Only: testIDs(s.pkg, only), Skip: testIDs(s.pkg, skip)})
	if err != nil || run.BuildError != nil {
		s.tester = nil
		return nil, err
	}
	return run.Statuses, nil
}

func testIDs(pkg *workspace.Package, names []string) (ids []workspace.TestID) {
	for _, name := range names {
		ids = append(ids, workspace.TestID{Package: pkg.ImportPath, Name: name})
	}
	return ids
}

func (s *side) count(statuses map[string]workspace.TestStatus) {
	for name, status := range statuses {
		if s.runs[name]++; status >= workspace.Failed {
			s.fails[name]++
		}
	}
}

func (t *trial) tally(name string) stats.Failures {
	return stats.Failures{Fails: t.head.fails[name], Runs: t.head.runs[name], BaseFails: t.base.fails[name], BaseRuns: t.base.runs[name]}
}

// run fills in the tallies. The first run of the head counts only for a hang: it
// was of another build, and picked for having failed.
func (t *trial) run(ctx context.Context, first *workspace.TestRun) error {
	onBase, err := t.base.run(ctx, nil, nil)
	if err != nil {
		return err
	}
	t.base.count(onBase)
	for _, name := range t.hung {
		t.head.fails[name], t.head.runs[name] = 1, 1
	}
	if !slices.ContainsFunc(t.suspects, t.isRepeatable) {
		return nil
	}
	start := time.Now()
	if err := t.narrow(ctx, first.Statuses, onBase); err != nil {
		return err
	}
	for runs := 0; t.needsMore(runs, time.Since(start)); runs++ {
		for _, s := range []*side{&t.head, &t.base} {
			statuses, err := s.run(ctx, t.only, t.hung)
			if err != nil {
				return err
			}
			s.count(statuses)
		}
	}
	return nil
}

func (t *trial) isRepeatable(name string) bool {
	return !slices.ContainsFunc(t.hung, func(hung string) bool { return hung == name || strings.HasPrefix(hung, name+"/") })
}

// narrow leaves the other tests out of later runs, unless that changes how a suspect ends.
func (t *trial) narrow(ctx context.Context, onHead, onBase map[string]workspace.TestStatus) error {
	var only []string
	for _, name := range t.suspects {
		if name == "" {
			return nil
		}
		only = append(only, topLevel(name))
	}
	var alone [2]map[string]workspace.TestStatus
	for i, whole := range []map[string]workspace.TestStatus{onHead, onBase} {
		var err error
		alone[i], err = []*side{&t.head, &t.base}[i].run(ctx, only, t.hung)
		if err != nil || slices.ContainsFunc(t.suspects, func(name string) bool { return t.isRepeatable(name) && alone[i][name] != whole[name] }) {
			return err
		}
	}
	t.only = slices.Compact(only)
	t.head.count(alone[0])
	t.base.count(alone[1])
	return nil
}

func (t *trial) needsMore(runs int, spent time.Duration) bool {
	doubtful := slices.ContainsFunc(t.suspects, func(name string) bool {
		n := t.tally(name)
		return t.isRepeatable(name) && n.IsDoubtful() && !n.IsBroken()
	})
	switch {
	case runs == 0 && t.only == nil, runs < quickRuns && spent < quickTime:
		return true
	case doubtful:
		return runs < fewestRuns || runs < mostRuns && spent < doubtTime
	}
	return false
}

func topLevel(test string) string {
	name, _, _ := strings.Cut(test, "/")
	return name
}

// A verdict says why a test failed. They are in order of weight.
type verdict int

const (
	unrepeated verdict = iota // it passed whenever it was run again
	flaky
	failedBefore
	failing // with no base, or one that lacks the test
	regressed
)

func (t *trial) verdict(name string) verdict {
	switch n := t.tally(name); {
	case n.Fails == 0:
		return unrepeated
	case n.BaseRuns == 0:
		return failing
	case n.IsBroken(), n.LooksBroken(), slices.Contains(t.hung, name) && n.BaseFails == 0:
		return regressed
	case n.BaseFails == n.BaseRuns && n.Fails == n.Runs:
		return failedBefore
	}
	return flaky
}
