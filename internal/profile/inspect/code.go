package inspect

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

// A side is what goes with one of a subject's profiles.
type side struct {
	*code
	starts   func() source.Starts
	evidence *prof.Profile // for causes: the profile, with any frames that were trimmed
	ops      float64       // that a benchmark's profile covers
}

// code is where the source and the binary of a profile may be.
type code struct {
	finder func() *source.Finder
	// tree is the source as it was built, and nil for a profile from elsewhere.
	tree *workspace.Tree
	// built maps the user's paths, which a benchmark's profile has, to the tree's.
	built map[string]string

	binaries *binaries // nil where none may be read
	// notFound, if set, is the note for source that the finder lacks.
	notFound string
}

func newSide(p *prof.Profile, c *code) side {
	starts := sync.OnceValue(func() source.Starts {
		var functions []symbol.Frame
		for _, fn := range p.Functions() {
			functions = append(functions, fn.Call())
		}
		return source.NewStarts(functions)
	})
	return side{code: c, starts: starts, evidence: p, ops: 1}
}

// localCode is that around the working directory. The go command runs only once
// source is wanted.
func (r Request) localCode(ctx context.Context, given []string, profile string) *code {
	folders := []string{"."}
	if !prof.IsURL(profile) {
		folders = append(folders, filepath.Dir(profile))
	}
	return &code{
		finder:   sync.OnceValue(func() *source.Finder { return r.newFinder(workspace.FindSourceRoots(ctx, ".")) }),
		binaries: &binaries{given: given, folders: folders},
	}
}

func (r Request) newFinder(roots workspace.SourceRoots) *source.Finder {
	roots.Modules = slices.Concat(r.SourceDirs, roots.Modules)
	return source.NewFinder(source.Roots(roots))
}

func absoluteFolders(dirs []string) (absolute []string, err error) {
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("there is no folder %s", dir)
		}
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		absolute = append(absolute, dir)
	}
	return absolute, nil
}

// find returns a frame's file, or nil, and what to call it: its path from the
// working directory if it is below that.
func (c *code) find(frame prof.Frame) (*source.File, string) {
	named := frame.File
	frame.File = cmp.Or(c.built[named], named)
	file, path := c.finder().Find(frame.Call())
	switch {
	case file == nil:
		return nil, named
	case c.tree != nil:
		return file, c.tree.ShortPath(path)
	}
	return file, fromWorkingDirectory(path)
}

func fromWorkingDirectory(path string) string {
	dir, _ := os.Getwd() // without one, the path stays whole
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
