package bench

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// find returns a suite with its packages, and no benchmarks yet.
func find(ctx context.Context, tree *workspace.Tree, patterns []string, opts Options) (*Suite, error) {
	if opts.Exec != "" {
		return findCommand(ctx, tree, opts)
	}
	opts.Status("finding benchmarks")
	listed, err := tree.ListValid(ctx, patterns)
	if err != nil {
		says := func(words string) bool { return strings.Contains(err.Error(), words) }
		if says("no Go files") || says("does not contain") || says("exclude all") {
			err = withHint(err, elsewhere(tree, nil))
		}
		return nil, err
	}
	pkgs := withBenchmarks(listed, opts.Bench)
	if len(pkgs) == 0 {
		return nil, noBenchmarkError(tree, patterns, listed)
	}
	overlay, err := newOverlay(tree, driver.Overlay)
	return newSuite(newShared(opts, overlay), tree, pkgs), err
}

func (s *Suite) discover(ctx context.Context, patterns []string) error {
	s.Status("building %s", unit.Plural(len(s.Packages), "package"))
	if err := s.Build(ctx, workspace.ImportPaths(s.Packages)...); err != nil {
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
	s.familySize = len(s.Benchmarks)
	switch {
	case s.familySize > 0:
		return nil
	case len(s.skipped) > 0:
		return fmt.Errorf("no benchmark in %s runs: %s", strings.Join(patterns, " "), s.skipped[0])
	}
	return noBenchmarkError(s.Tree, patterns, s.Packages)
}
