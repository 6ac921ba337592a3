package bench

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/impact"
)

// compareByImpact spends time on a benchmark only if the change can reach it, or
// if all are to be compared.
func (s *Suite) compareByImpact(ctx context.Context, base *Suite, b Benchmark, all bool) (Outcome, error) {
	if !all && s.command == nil {
		reach := s.impactAgainst(ctx, base, b.Package)
		if reach != nil && !reach.Affects(b.TopLevel()) {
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
			programs[i], err = suite.program(ctx, pkg)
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

// A source is that of the package whose benchmarks a suite is running.
type source struct {
	workspace.Program
	clockReaders map[string]bool // found on first use
}

func (s *Suite) program(ctx context.Context, pkg string) (workspace.Program, error) {
	if s.source.Path != pkg {
		program, err := s.Tree.Program(ctx, s.Package(pkg))
		if err != nil {
			return program, err
		}
		s.source = source{Program: program}
	}
	return s.source.Program, nil
}

// readsClock reports whether a benchmark's work may depend on the wall clock. Where it
// cannot tell it says so, which costs only time.
func (s *Suite) readsClock(ctx context.Context, b Benchmark) bool {
	program, err := s.program(ctx, b.Package)
	if err == nil && s.source.clockReaders == nil {
		s.source.clockReaders, err = impact.ClockReaders(program)
	}
	reads, isKnown := s.source.clockReaders[b.TopLevel()]
	return err != nil || reads || !isKnown
}
