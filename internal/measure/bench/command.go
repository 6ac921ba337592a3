package bench

import (
	"context"
	"errors"

	"github.com/whet/whet/internal/gocode/workspace"
)

// findCommand is [find] for Options.Exec.
func findCommand(context.Context, *workspace.Tree, Options) (*Suite, error) {
	return nil, errors.ErrUnsupported
}
