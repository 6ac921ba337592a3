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
	byPackage, err := testFilesByPackage(ctx, base, head, files)
	return allTestFiles(head, byPackage, files), err
}

func allTestFiles(head *workspace.Tree, byPackage map[string][]string, files []string) []string {
	used := slices.Concat(slices.Collect(maps.Values(byPackage))...)
	return subset.Where(files, func(file string) bool {
		folders := strings.Split(filepath.ToSlash(head.ShortPath(file)), "/")
		return isTestSource(file) || slices.Contains(folders, "testdata") || slices.Contains(used, file)
	})
}

// testFilesByPackage runs the go command only if a file may be other than product code.
func testFilesByPackage(ctx context.Context, base, head *workspace.Tree, files []string) (map[string][]string, error) {
	if !slices.ContainsFunc(files, func(file string) bool { return mayServeTests(head.ShortPath(file)) }) {
		return nil, nil
	}
	basePkgs, _ := base.Own(ctx) // a base that does not load is reported by what builds it
	headPkgs, err := head.Own(ctx)
	if err != nil {
		return nil, err
	}
	return bench.TestFilesAmong(ctx, base, head, basePkgs, headPkgs, files)
}

func mayServeTests(path string) bool {
	hints := func(word string) bool { return strings.Contains(path, word) }
	return filepath.Ext(path) != ".go" || slices.ContainsFunc([]string{"test", "bench", "fixture", "corpus"}, hints)
}

func isTestSource(file string) bool { return strings.HasSuffix(file, "_test.go") }
