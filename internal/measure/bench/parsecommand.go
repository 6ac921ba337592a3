package bench

import (
	"context"

	"github.com/whet/whet/internal/gocode/workspace"
)

// ParseCommand returns the main package and the arguments of a line such as Options.Exec.
func ParseCommand(ctx context.Context, tree *workspace.Tree, line string) (*workspace.Package, []string, error) {
	words, err := splitCommand(line)
	if err != nil {
		return nil, nil, err
	}
	pkg, err := findMain(ctx, tree, words)
	return pkg, words[1:], err
}
