package bench

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/impact"
	"github.com/whet/whet/internal/workspace"
)

// compareByImpact spends time on a benchmark only if the change can reach it, or
// if all are to be compared.
func (s *Suite) compareByImpact(ctx context.Context, base *Suite, b Benchmark, all bool) (Outcome, error) {
	if !all {
		if reach := s.impactAgainst(ctx, base, b.Package); reach != nil && !reach.Affects(b.TopLevel()) {
			return s.compareUnaffected(ctx, base, b)
		}
	}
	return s.Compare(ctx, base, b, nil)
}

// A versionOf is one package of a suite.
type versionOf struct {
	suite *Suite
	pkg   string
}

// impactAgainst returns nil where it cannot tell, which costs only time.
func (s *Suite) impactAgainst(ctx context.Context, base *Suite, pkg string) *impact.Impact {
	if reach, known := s.impacts[versionOf{base, pkg}]; known {
		return reach
	}
	var programs [2]workspace.Program
	var group errgroup.Group
	for i, suite := range [2]*Suite{base, s} {
		group.Go(func() (err error) {
			programs[i], err = suite.Tree.Program(ctx, suite.Package(pkg))
			return err
		})
	}
	var reach *impact.Impact
	if group.Wait() == nil && s.Tree.SameFiles(base.Tree, s.opened[pkg]) {
		reach, _ = impact.Of(programs[0], programs[1])
	}
	// One package is compared at a time, so the others' graphs can go.
	s.impacts = map[versionOf]*impact.Impact{{base, pkg}: reach}
	return reach
}
