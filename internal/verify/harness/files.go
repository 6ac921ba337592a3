package harness

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// TestFiles returns those of some changed files that are tests or benchmarks, or their
// helpers or data, in either version. The paths are the head's.
func TestFiles(ctx context.Context, base, head *workspace.Tree, files []string) ([]string, error) {
	if !anyMayServeTests(head, files) {
		return nil, nil
	}
	basePkgs, headPkgs, err := listBoth(ctx, base, head)
	if err != nil {
		return nil, err
	}
	byPackage, err := bench.TestFilesAmong(ctx, base, head, basePkgs, headPkgs, files)
	return allTestFiles(head, byPackage, files), err
}

func allTestFiles(head *workspace.Tree, byPackage map[string][]string, files []string) []string {
	used := slices.Concat(slices.Collect(maps.Values(byPackage))...)
	return subset.Where(files, func(file string) bool {
		folders := strings.Split(filepath.ToSlash(head.ShortPath(file)), "/")
		return isTestSource(file) || slices.Contains(folders, "testdata") || slices.Contains(used, file)
	})
}

func listBoth(ctx context.Context, base, head *workspace.Tree) (basePkgs, headPkgs []*workspace.Package, err error) {
	basePkgs, _ = base.Own(ctx) // a base that does not load is reported by what builds it
	headPkgs, err = head.Own(ctx)
	return basePkgs, headPkgs, err
}

// anyMayServeTests is false for plain product code, which saves asking the go command.
func anyMayServeTests(head *workspace.Tree, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		hints := func(word string) bool { return strings.Contains(head.ShortPath(file), word) }
		return filepath.Ext(file) != ".go" || slices.ContainsFunc([]string{"test", "bench", "fixture", "corpus"}, hints)
	})
}

func isTestSource(file string) bool { return strings.HasSuffix(file, "_test.go") }
