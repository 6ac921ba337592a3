package workspace

import (
	"context"
	"slices"
	"strings"
)

// TestsReaching returns those of the packages whose test binaries are built
// from any of the targets. Targets are import paths.
func (t *Tree) TestsReaching(ctx context.Context, pkgs []*Package, targets []string) ([]*Package, error) {
	deps, err := t.Dependencies(ctx, pkgs)
	return slices.DeleteFunc(slices.Clone(pkgs), func(p *Package) bool {
		isBuiltFrom := func(target string) bool { return deps[p.ImportPath][target] }
		return len(p.TestFiles()) == 0 || !slices.ContainsFunc(targets, isBuiltFrom)
	}), err
}

// Dependencies returns, by import path, the set of packages that each package and
// its tests are built from, itself included.
func (t *Tree) Dependencies(ctx context.Context, pkgs []*Package) (map[string]map[string]bool, error) {
	type importer struct {
		ImportPath string
		Deps       []string
	}
	deps := map[string]map[string]bool{}
	for _, pkg := range pkgs {
		deps[pkg.ImportPath] = map[string]bool{pkg.ImportPath: true}
	}
	listed, err := goList[importer](ctx, t, append([]string{"-test", "-json=ImportPath,Deps"}, ImportPaths(pkgs)...)...)
	for _, p := range listed {
		if set := deps[strings.TrimSuffix(p.ImportPath, ".test")]; set != nil {
			for _, dep := range p.Deps {
				set[withoutVariant(dep)] = true
			}
		}
	}
	return deps, err
}
