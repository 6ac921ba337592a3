package workspace

import (
	"context"
	"path/filepath"
	"slices"
)

// SourceRoots are the folders from which a build takes its source.
type SourceRoots struct {
	Modules             []string // the user's own
	GOROOT, ModuleCache string
}

// FindSourceRoots returns those around dir, and copies nothing. Outside a module,
// or without the go command, it returns what there is.
func FindSourceRoots(ctx context.Context, dir string) SourceRoots {
	dir, err := realPath(dir)
	if err != nil {
		return SourceRoots{}
	}
	tool, _ := findToolchain(ctx, dir) // one that cannot run benchmarks still has its source
	project, _ := findProject(ctx, dir, tool)
	return SourceRoots{project.modules, tool.GOROOT, tool.GOMODCACHE}
}

// SourceRoots returns those of this version.
func (t *Tree) SourceRoots() SourceRoots {
	modules := slices.Clone(t.ws.project.modules)
	for i, dir := range modules {
		modules[i] = t.scratchPath(dir)
	}
	return SourceRoots{modules, t.ws.tool.GOROOT, t.ws.tool.GOMODCACHE}
}

// UserFile is [Tree.UserPath] for a file as a binary names it, with slashes.
func (t *Tree) UserFile(built string) string {
	return filepath.ToSlash(t.UserPath(filepath.FromSlash(built)))
}
