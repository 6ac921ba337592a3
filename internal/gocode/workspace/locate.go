package workspace

import (
	"context"
	"path/filepath"
)

// A Location is a working directory within its project.
type Location struct {
	Dir  string // as [Workspace.Dir]
	Root string // as [Workspace.PatchRoot]
}

// Locate finds the project around dir, as [Open] does, and copies nothing.
func Locate(ctx context.Context, dir string) (Location, error) {
	dir, err := realPath(dir)
	if err != nil {
		return Location{}, err
	}
	var w Workspace
	if w.tool, err = findToolchain(ctx, dir); err == nil {
		w.project, err = findProject(ctx, dir, w.tool)
	}
	return Location{dir, w.PatchRoot()}, err
}

// FromRoot returns a path as a patch has it: from the root, with slashes. A
// relative path is taken from the working directory.
func (l Location) FromRoot(path string) string {
	path = resolve(l.Dir, path)
	if rel, err := filepath.Rel(l.Root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
