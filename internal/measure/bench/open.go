package bench

// This file finds a suite's packages, and then their workloads.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// ErrNoWorkload is matched by the error for packages that load, and have nothing to run.
var ErrNoWorkload = errors.New("no workload")

// A noWorkloadError says what is missing, and what to do about it.
type noWorkloadError struct{ error }

func (noWorkloadError) Is(target error) bool { return target == ErrNoWorkload }

// find returns a suite with its packages, and no benchmarks yet.
func find(ctx context.Context, tree *workspace.Tree, patterns []string, opts Options) (*Suite, error) {
	if opts.Exec != "" {
		return findCommand(ctx, tree, opts)
	}
	opts.Bench = cmp.Or(opts.Tests, opts.Bench) // the driver selects both kinds by the one flag
	opts.Status("finding workloads")
	listed, err := tree.ListValid(ctx, patterns)
	if err != nil {
		says := func(words string) bool { return strings.Contains(err.Error(), words) }
		if says("no Go files") || says("does not contain") || says("exclude all") {
			err = withHint(err, elsewhere(tree, nil))
		}
		return nil, err
	}
	overlay, err := newOverlay(tree, driver.Overlay)
	if err != nil {
		return nil, err
	}
	common := newShared(opts, overlay)
	for _, pkg := range listed {
		common.withTests[pkg.ImportPath] = opts.TestsUnasked && !declares(pkg, BenchmarkKind, ".")
	}
	s := newSuite(common, tree, subset.Where(listed, common.hasWorkloads))
	if len(s.Packages) == 0 {
		return nil, s.whyNoWorkload(patterns, listed)
	}
	return s, nil
}

// hasWorkloads reports whether a package may have a selected benchmark, or test if those are its kind.
func (s *shared) hasWorkloads(pkg *workspace.Package) bool {
	return declares(pkg, s.kindOf(pkg.ImportPath), s.Bench)
}

func (s *Suite) discover(ctx context.Context, patterns []string) error {
	isTested := func(pkg *workspace.Package) bool { return s.kindOf(pkg.ImportPath) == TestKind }
	// Few of the packages with tests may have one that is chosen, so theirs are built on demand.
	others := slices.DeleteFunc(slices.Clone(s.Packages), isTested)
	s.Status("building %s", unit.Plural(len(others), "package"))
	if err := s.Build(ctx, workspace.ImportPaths(others)...); err != nil {
		return err
	}
	if err := s.survey(ctx, subset.Where(s.Packages, isTested)...); err != nil {
		return err
	}
	for _, pkg := range s.Packages {
		found, err := s.list(ctx, pkg)
		if err := cmp.Or(err, s.failsAtExit); err != nil {
			return err
		}
		s.Benchmarks = append(s.Benchmarks, found...)
	}
	if err := s.chooseTests(ctx); err != nil {
		return err
	}
	if s.familySize = len(s.Benchmarks); s.familySize > 0 {
		return nil
	}
	listed, err := s.Tree.List(ctx, patterns)
	return cmp.Or(err, s.whyNoWorkload(patterns, listed))
}

// WhyEmpty returns the error for a suite whose workloads have all been left out, or else nil.
func (s *Suite) WhyEmpty(patterns []string) error {
	if len(s.Benchmarks) > 0 {
		return nil
	}
	return s.whyNoWorkload(patterns, s.Packages)
}
