package oldnew

import (
	"context"
	"errors"

	"github.com/whet/whet/internal/workspace"
)

// Compare runs the functions of pkgs, which are head's, that changed since base.
func Compare(_ context.Context, _, _ *workspace.Tree, _ []*workspace.Package, _ Options) (*Report, error) {
	return nil, errors.ErrUnsupported
}
