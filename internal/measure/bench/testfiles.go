package bench

// This file lends the parting of workload from code, and the fitting of one version's tests
// to another's code, to callers that run tests and not benchmarks.

import (
	"context"
	"slices"
	"sync"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
)

// TestFilesAmong returns, by import path, those of some files that a package's tests and
// benchmarks are made of or read, in either version. The paths are the head's. It runs no test,
// and so takes a data file for read if the sources name it.
func TestFilesAmong(ctx context.Context, base, head *workspace.Tree, basePkgs, headPkgs []*workspace.Package, files []string) (map[string][]string, error) {
	baseSources, _ := base.Sources(ctx, basePkgs) // what does not load there has no tests to keep
	sources, err := head.Sources(ctx, headPkgs)
	if err != nil {
		return nil, err
	}
	productStrings := sync.OnceValue(func() mentions { return newMentions(stringsIn(head.ProductFiles())) })
	byPackage := map[string][]string{}
	for _, pkg := range headPkgs {
		now, old := sources[pkg.ImportPath], baseSources[pkg.ImportPath]
		now.Tests = slices.Concat(now.Tests, old.Tests) // for the strings in them
		roles := newFileRoles(pkg, nil, nil, now, sourcesIn(head, base, old), productStrings)
		for _, file := range subset.Where(files, roles.mayBeRead) {
			roles.opened[file] = true
		}
		if own := subset.Where(files, func(file string) bool { return roles.roleOf(file) == workloadRole }); len(own) > 0 {
			byPackage[pkg.ImportPath] = own
		}
	}
	return byPackage, nil
}

// WithBasesTests returns the head with the base's version of some test files, in which what
// the change has renamed has its new name. It takes the head's paths of those files and of the
// code that differs.
func WithBasesTests(base, head *workspace.Tree, tests, code []string) (*workspace.Tree, error) {
	renames := findRenames(versions(base, head, code), versions(base, head, tests))
	files := twinsIn(base, head, tests)
	return head.WithFilesOf(withNames(base, files, inverse(renames)), files)
}
