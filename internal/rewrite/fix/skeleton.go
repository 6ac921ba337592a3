package fix

import (
	"context"
	"path"
	"path/filepath"

	"github.com/whet/whet/internal/rewrite/keep"
)

// mostSkeletonsRun bounds how many skeletons are built and run, which takes seconds each.
// The sites come hottest first, and the rest get skeletons that skip themselves.
const mostSkeletonsRun = 10

// skeletons gives benchmarks to functions that have none.
type skeletons struct {
	*scratchProject
	starter *keep.Starter
	made    map[function]Unmeasured
}

func newSkeletons(p *scratchProject) *skeletons {
	return &skeletons{p, keep.NewStarter(p.original.tree, p.opts), map[function]Unmeasured{}}
}

// of returns the skeleton for a site's function. Without time, it runs nothing to make one.
func (k *skeletons) of(ctx context.Context, site site, hasTime bool) (Unmeasured, error) {
	if made, ok := k.made[site.id.function]; ok {
		return made, nil
	}
	lines, ok := k.originalLines[site.id]
	if !ok {
		lines = site.Lines
	}
	fn := keep.Function{Package: k.explainer.PackageOf(site.File), File: site.File, Name: site.Function, Lines: lines}
	start, err := k.starter.Start(ctx, fn, hasTime && len(k.made) < mostSkeletonsRun)
	if err != nil {
		return Unmeasured{}, err
	}
	place := k.explainer.Place(k.original.tree, site.File, site.Line, site.Function)
	made := Unmeasured{
		Skeleton:     start.Source,
		SkeletonFile: path.Join(path.Dir(place.File), start.File),
		SkeletonPath: filepath.Join(filepath.Dir(place.Path), start.File),
	}
	k.made[site.id.function] = made
	return made, nil
}
