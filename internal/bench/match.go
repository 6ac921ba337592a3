package bench

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/workspace"
)

// A match is the padding that lays a package's binaries out like another version's.
type match struct {
	with    *Suite
	padding [alignments]workspace.Padding
}

// matchLayouts makes two versions' binaries of a package have their common
// functions at the same addresses. Where that cannot be done they stay as they
// are, and process pairs disagree more often.
func matchLayouts(ctx context.Context, suites [2]*Suite, pkg string) error {
	if suites[0].matches[pkg].with == suites[1] && suites[1].matches[pkg].with == suites[0] {
		return nil
	}
	build := func(padding [2][alignments]workspace.Padding) error {
		var group errgroup.Group
		for side, s := range suites {
			s.matches[pkg] = match{suites[1-side], padding[side]}
			group.Go(func() error { return s.Build(ctx, pkg) })
		}
		return group.Wait()
	}
	var none [2][alignments]workspace.Padding
	if err := build(none); err != nil {
		return err
	}
	var plain [2]workspace.Binary
	for side, s := range suites {
		plain[side] = s.binaries[s.buildOf(pkg, 0)]
	}
	if padding, err := suites[0].Tree.Workspace().MatchLayouts(plain); err == nil && build(padding) == nil {
		return nil
	}
	return build(none)
}
