package bench

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/gocode/workspace"
)

// A match is the padding that lays a package's binaries out like another version's.
type match struct {
	with    *Suite
	padding [alignments]workspace.Padding
}

// matchLayouts makes two versions' binaries of a package have their common
// functions at the same addresses. Where that cannot be done they stay as they
// are, process pairs disagree more often, and the package gets a note.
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
	binaries := func() (built [2]workspace.Binary) {
		for side, s := range suites {
			built[side] = s.binaries[s.buildOf(pkg, 0)]
		}
		return built
	}
	var none [2][alignments]workspace.Padding
	if err := build(none); err != nil {
		return err
	}
	padding, err := suites[baseSide].Tree.Workspace().MatchLayouts(binaries())
	if err == nil {
		err = build(padding)
	}
	if err != nil {
		suites[headSide].notePadding(pkg, err)
		return build(none)
	}
	// What padding did take effect is kept.
	suites[headSide].notePadding(pkg, workspace.CheckLayouts(binaries()))
	return nil
}

// notePadding keeps the first reason why a package's padding failed. On Windows it
// always does, and there is nothing to be done about it.
func (s *Suite) notePadding(pkg string, err error) {
	if err != nil && runtime.GOOS != "windows" {
		s.unpadded[pkg] = cmp.Or(s.unpadded[pkg], err)
	}
}
