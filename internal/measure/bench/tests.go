package bench

// This file makes workloads of tests. Package repeat says which can be.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/repeat"
)

// A testPool is the tests of one version that could be workloads.
type testPool struct {
	surveys map[string]*repeat.Survey // by package
	all     []*repeat.Test            // of those, in order
}

// kindOf returns the kind of the workloads that a package has in this run.
func (s *shared) kindOf(importPath string) Kind {
	switch {
	case s.Exec != "":
		return CommandKind
	case s.Tests != "" || s.withTests[importPath]:
		return TestKind
	}
	return BenchmarkKind
}

// launch says how to start a package's test binary, whichever that is.
func (s *shared) launch(pkg *workspace.Package) gotest.Launch {
	launch := gotest.Launch{
		Package: pkg, Bench: s.Bench, Skip: s.Skip, Benchtime: "1x", Short: s.Short,
		Args: s.Args, Env: slices.Clone(s.Env), Patience: s.Timeout,
	}
	if s.kindOf(pkg.ImportPath) == TestKind {
		launch.Env = append(launch.Env, driver.TestsEnv)
	}
	return launch
}

// survey runs the tests of some packages once, unless it has already.
func (s *Suite) survey(ctx context.Context, pkgs ...*workspace.Package) error {
	var launches []gotest.Launch
	for _, pkg := range pkgs {
		if s.tests.surveys[pkg.ImportPath] == nil {
			launches = append(launches, s.launch(pkg))
		}
	}
	if len(launches) == 0 {
		return nil
	}
	s.Status("running the tests of %s once (the first time, this rebuilds the standard library)", unit.Plural(len(launches), "package"))
	overlay, err := newOverlay(s.Tree, driver.WatchOverlay)
	if err != nil {
		return err
	}
	surveys, err := repeat.SurveyAll(ctx, s.Tree, overlay, launches)
	if err != nil {
		return err
	}
	if s.tests.surveys == nil {
		s.tests.surveys = map[string]*repeat.Survey{}
	}
	for i, survey := range surveys {
		pkg := launches[i].Package.ImportPath
		s.tests.surveys[pkg], s.opened[pkg] = survey, survey.Files
		s.tests.all = append(s.tests.all, survey.Tests...)
	}
	return nil
}

// listTests returns a package's tests that can be repeated. If only some are wanted it
// returns none, and leaves the choice to [Suite.chooseTests].
func (s *Suite) listTests(ctx context.Context, pkg *workspace.Package) (found []Benchmark, err error) {
	if err := s.survey(ctx, pkg); err != nil {
		return nil, err
	}
	survey := s.tests.surveys[pkg.ImportPath]
	if err := s.weighSurveyError(pkg, survey); err != nil || s.MostTests > 0 {
		return nil, err
	}
	for i, test := range survey.Tests {
		isThis := func(b Benchmark) bool { return b.Package == test.Package && b.Name == test.Name }
		if len(s.OnlyTests) > 0 && !slices.ContainsFunc(s.OnlyTests, isThis) {
			continue
		}
		s.Status("repeating %s (%d of %d)", test.Name, i+1, len(survey.Tests))
		ok, err := survey.Qualify(ctx, test)
		if err != nil {
			return nil, err
		}
		if ok {
			found = append(found, s.workloadsOf(test)...)
		}
	}
	return found, nil
}

// weighSurveyError makes a note of an error that need not end the run: one that left some
// tests to use, or any at all if the user did not ask for tests.
func (s *Suite) weighSurveyError(pkg *workspace.Package, survey *repeat.Survey) error {
	var message string
	switch {
	case survey.Err == nil:
		return nil
	case errors.Is(survey.Err, driver.ErrNoBenchmarks):
		message = "skips itself: its TestMain ends without running the tests"
	case len(survey.Tests) > 0:
		message = "may have more tests, which did not get to run: " + s.Tree.UserText(survey.Err.Error())
	case s.Tests == "":
		message = "has tests that do not run: " + s.Tree.UserText(survey.Err.Error())
	default:
		return s.blame(pkg.ImportPath, survey.Err)
	}
	s.skipped = append(s.skipped, Note{Benchmark: Benchmark{Package: pkg.ImportPath}, Message: message})
	return nil
}

// workloadsOf returns a test once for each GOMAXPROCS that the user asked for.
func (s *Suite) workloadsOf(test *repeat.Test) []Benchmark {
	return Benchmark{Package: test.Package, Name: test.Name}.withEachCPUCount(s.CPUs)
}

// chooseTests admits the few that run the most code, if only a few are wanted.
func (s *Suite) chooseTests(ctx context.Context) error {
	if s.MostTests == 0 {
		return nil
	}
	chosen, err := repeat.Broadest(s.tests.all, s.MostTests, func(test *repeat.Test) (bool, error) {
		s.Status("repeating %s", test.Name)
		return s.Qualify(ctx, test)
	})
	for _, test := range chosen {
		s.Admit(test)
	}
	return err
}

// SpareTests returns the tests that ran once with nothing against them, and that are not
// among the suite's Benchmarks.
func (s *Suite) SpareTests() []*repeat.Test {
	admitted := map[Benchmark]bool{}
	for _, b := range s.Benchmarks {
		admitted[Benchmark{Package: b.Package, Name: b.Name}] = true
	}
	return subset.Where(s.tests.all, func(t *repeat.Test) bool {
		return t.Refusal == nil && !admitted[Benchmark{Package: t.Package, Name: t.Name}]
	})
}

// TestOf returns what is known of a workload, or nil if it is none of this version's tests.
func (s *Suite) TestOf(b Benchmark) *repeat.Test {
	i := slices.IndexFunc(s.tests.all, func(t *repeat.Test) bool { return t.Name == b.Name && t.Package == b.Package })
	if i < 0 {
		return nil
	}
	return s.tests.all[i]
}

// Qualify reports whether one of [Suite.SpareTests] can be repeated, which takes some tens
// of milliseconds the first time. If it can, its Time and Ran are now those of a warm
// run. If not, it is no longer spare, and [Suite.Notes] says why.
func (s *Suite) Qualify(ctx context.Context, test *repeat.Test) (bool, error) {
	return s.tests.surveys[test.Package].Qualify(ctx, test)
}

// Admit adds a test that has qualified to the suite's Benchmarks.
func (s *Suite) Admit(test *repeat.Test) Benchmark {
	workloads := s.workloadsOf(test)
	s.Benchmarks = slices.Concat(s.Benchmarks, workloads) // edited suites share the old slice
	s.familySize = max(s.familySize, len(s.Benchmarks))
	return workloads[0]
}

// Has reports whether the suite can run a workload that another version has chosen.
func (s *Suite) Has(ctx context.Context, b Benchmark) (bool, error) {
	if test := s.TestOf(b); test != nil {
		return s.Qualify(ctx, test)
	}
	return slices.Contains(s.Benchmarks, b), nil
}

// LeaveOut removes a test from the suite's Benchmarks after it has failed.
func (s *Suite) LeaveOut(b Benchmark, failure *Failure) {
	s.TestOf(b).Refusal = &repeat.Refusal{Reason: repeat.FailsAgain, Detail: s.Tree.UserText(failure.cause.Gist())}
	s.Benchmarks = subset.Where(s.Benchmarks, func(other Benchmark) bool { return other.Name != b.Name || other.Package != b.Package })
}

// LeavesOut calls [Suite.LeaveOut] if an error is the failure of one of this suite's tests,
// and reports whether it did. Unlike a benchmark, a test was not written to be repeated.
func (s *Suite) LeavesOut(b Benchmark, err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	if !ok || s.TestOf(b) == nil {
		return false
	}
	s.LeaveOut(b, failure)
	return true
}

// refusalOf returns the note on a test that is left out.
func (s *Suite) refusalOf(b Benchmark) (Note, bool) {
	test := s.TestOf(b)
	if test == nil || test.Refusal == nil {
		return Note{}, false
	}
	return Note{Benchmark: b, Message: fmt.Sprintf("is left out: it %s", test.Refusal)}, true
}

// PackagesWithEffects returns the import paths of those in which a test was left out for
// what it does outside the scratch copy.
func (s *Suite) PackagesWithEffects() (paths []string) {
	for _, test := range s.tests.all {
		if test.HasEffects {
			paths = append(paths, test.Package)
		}
	}
	return slices.Compact(paths)
}
