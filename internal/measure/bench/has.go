package bench

import (
	"context"

	"github.com/whet/whet/internal/gocode/workspace"
)

// Exist reports whether the packages that the patterns name declare a benchmark.
func Exist(ctx context.Context, tree *workspace.Tree, patterns []string) (bool, error) {
	listed, err := tree.ListValid(ctx, patterns)
	return len(withBenchmarks(listed, ".")) > 0, err
}
