package fix

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/unit"
	"github.com/whet/whet/internal/workspace"
)

// A baseline is the original code's test results. A package is tested only once
// something in it fails with the patch, since until then they cannot matter.
type baseline struct {
	tested  []string
	results workspace.TestResults
}

// verifyTests reports whether every test that passed still does. If not, it
// undoes the step to blame.
func (s *search) verifyTests(ctx context.Context, pkgs []string, summary *Tests) (bool, error) {
	s.original.Status("running the tests of %s", unit.Plural(len(pkgs), "package"))
	results, broken, err := s.testAfter(ctx, len(s.steps), pkgs)
	if err != nil {
		return false, err
	}
	*summary = s.summarize(pkgs, results, broken)
	if len(broken) == 0 {
		return true, nil
	}
	s.original.Status("running the failed tests again")
	if _, broken, err = s.testAfter(ctx, len(s.steps), packagesOf(broken)); len(broken) == 0 || err != nil {
		return err == nil, err
	}
	s.original.Status("finding the rewrite that breaks %s", broken[0])
	suspects := packagesOf(broken)
	return false, s.blame(breakage(broken), func(n int) (string, error) {
		_, broken, err := s.testAfter(ctx, n, suspects)
		return breakage(broken), err
	})
}

// testAfter tests the code after n steps. Broken are the tests that pass on the
// original, and not there.
func (s *search) testAfter(ctx context.Context, n int, pkgs []string) (_ workspace.TestResults, broken []workspace.TestID, err error) {
	flags := []string{fmt.Sprint("-short=", s.original.Short)}
	results, err := s.after(n).Tree.Test(ctx, pkgs, flags)
	if err != nil {
		return nil, nil, err
	}
	failed := results.Failed()
	untested := slices.DeleteFunc(packagesOf(failed), func(pkg string) bool { return slices.Contains(s.baseline.tested, pkg) })
	if len(untested) > 0 {
		before, err := s.original.Tree.Test(ctx, untested, flags)
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(before, s.baseline.results)
		s.baseline = baseline{append(s.baseline.tested, untested...), before}
	}
	// A crash can keep a test from starting at all. Subtests may be named at random.
	failing := packagesOf(failed)
	for id := range s.baseline.results {
		if _, ran := results[id]; !ran && s.baseline.results[id] && slices.Contains(failing, id.Package) && !strings.Contains(id.Name, "/") {
			results[id] = false
		}
	}
	return results, slices.DeleteFunc(results.Failed(), func(id workspace.TestID) bool { return !s.baseline.results[id] }), nil
}

func (s *search) summarize(pkgs []string, results workspace.TestResults, flaky []workspace.TestID) Tests {
	summary := Tests{Packages: len(pkgs)}
	for id, passed := range results {
		if passed && id.Name != "" {
			summary.Passed++
		}
	}
	explained := map[string]bool{} // packages with a failing test, which come first
	for _, id := range results.Failed() {
		switch {
		case id.Name == "" && explained[id.Package]:
		case slices.Contains(flaky, id):
			summary.Flaky = append(summary.Flaky, id.String())
		default:
			summary.Failing = append(summary.Failing, id.String())
		}
		explained[id.Package] = true
	}
	return summary
}

func packagesOf(ids []workspace.TestID) (pkgs []string) {
	for _, id := range ids {
		if !slices.Contains(pkgs, id.Package) {
			pkgs = append(pkgs, id.Package)
		}
	}
	return pkgs
}

func breakage(broken []workspace.TestID) string {
	if len(broken) == 0 {
		return ""
	}
	return "breaks " + broken[0].String()
}
