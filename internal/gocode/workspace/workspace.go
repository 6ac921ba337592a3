// Package workspace keeps scratch copies of the user's code, says how they differ, and
// is alone in running go and git. Package gotest runs the binaries that it builds.
//
// Nothing is built or run in the user's own tree, since benchmarks, tests and
// the go command itself may all write files.
//
// # What changed?
//
// [Tree.Differing] gives the files that differ, and the go command says which files go
// into each package (listing.go). From those, [Tree.Touched] tells which packages a change
// may reach, for a caller that must miss none. [Tree.Fingerprints] tells which test binaries
// are the same program, for a caller that then watches what they read ([Tree.SameFiles]).
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Workspace is one run's view of the user's project.
type Workspace struct {
	// Head is the working tree as it was on Open, uncommitted and untracked
	// files included.
	Head *Tree
	// Dir is the user's working directory, with symbolic links resolved.
	Dir string

	flags   BuildFlags
	goEnv   []string // adds to the environment of the go command, and of nothing else
	tool    toolchain
	project project
	scratch *scratch
	tracked bool     // whether git tracks any of the project
	shared  []string // the copied paths that no revision has: ignored, or outside the repository
	hasC    bool     // whether any of the files is C or its like
}

// Open copies the project around dir to a scratch folder, which Close removes.
func Open(ctx context.Context, dir string, flags BuildFlags) (*Workspace, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, flags: flags}
	if w.tool, err = findToolchain(ctx, dir); err != nil {
		return nil, err
	}
	if w.project, err = findProject(ctx, dir, w.tool); err != nil {
		return nil, err
	}
	if w.scratch, err = newScratch(w.project.root); err != nil {
		return nil, fmt.Errorf("make a scratch folder: %w", err)
	}
	if err = w.tool.leaveModuleCache(w.scratch.dir); err == nil {
		err = w.copyHead(ctx)
	}
	if err == nil {
		err = w.setUpHead(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close removes all that the workspace made.
func (w *Workspace) Close() error { return w.scratch.remove() }

// GOROOT returns the root of the toolchain that builds the user's code.
func (w *Workspace) GOROOT() string { return w.tool.GOROOT }

// GoVersion is the toolchain's, as `go env GOVERSION` gives it.
func (w *Workspace) GoVersion() string { return w.tool.GOVERSION }

// InWork reports whether go.work uses the module in a folder of the user's.
func (w *Workspace) InWork(dir string) bool { return slices.Contains(w.project.mains, dir) }

// TrimsPaths reports whether builds name files by import path.
func (w *Workspace) TrimsPaths() bool { return w.flags.TrimPath || w.tool.flag("trimpath") == "true" }

// TestFlag returns the value that GOFLAGS gives a flag of go test, or "".
func (w *Workspace) TestFlag(name string) string { return w.tool.testFlag(name) }

// PatchRoot returns the folder that a patch's paths are relative to: the git
// root, or without git the working directory's module or workspace.
func (w *Workspace) PatchRoot() string {
	if w.project.gitRoot != "" {
		return w.project.gitRoot
	}
	return w.project.anchor
}

// TempFile returns a fresh path in the scratch folder that ends in name.
func (w *Workspace) TempFile(name string) string {
	return filepath.Join(w.scratch.dir, fmt.Sprintf("%04d-%s", w.scratch.serial.Add(1), name))
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// within reports whether path is dir or lies below it. Both must be clean.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// rebase moves a path from below one folder to below another.
func rebase(path, from, to string) string {
	if !within(path, from) {
		return path
	}
	return filepath.Join(to, path[len(from):])
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
