package workspace

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// An OnDisk is a tree whose version the scratch folder holds right now. A tree
// and its edits share one folder, which keeps the build cache warm, so whatever
// reads the folder is a method of this type and not of [Tree].
//
// [Tree.Use] hands one out, and it is valid until the callback returns.
type OnDisk struct{ tree *Tree }

// Use writes this version to the folder, and keeps it there while f runs.
//
// It holds a lock that is not re-entrant. So f must read through its argument,
// and not through the methods of this tree or of any edit of it, which call Use.
func (t *Tree) Use(f func(OnDisk) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.takeFolder(); err != nil {
		return err
	}
	return f(OnDisk{t})
}

// Share is like [Tree.Use], for work that only reads the folder, such as a build. If this version is
// on disk already, f runs beside other uses of it.
func (t *Tree) Share(f func(OnDisk) error) error {
	t.readers.RLock()
	if t.current != t {
		t.readers.RUnlock()
		return t.Use(f)
	}
	defer t.readers.RUnlock()
	return f(OnDisk{t})
}

// takeFolder writes this version to the folder, once all that share another have ended.
func (t *Tree) takeFolder() error {
	if t.current == t {
		return t.writeToDisk()
	}
	t.readers.Lock()
	defer t.readers.Unlock()
	t.current = nil
	if err := t.writeToDisk(); err != nil {
		return err
	}
	t.current = t
	return nil
}

// unedited stands in for [Tree.Use] while copies are being set up. No edit has been
// made of them yet, so each folder holds the only version that it has.
func (t *Tree) unedited() OnDisk { return OnDisk{t} }

// Command prepares a program to run in dir as `go test` would run it, with its
// temporary files in the scratch folder.
func (d OnDisk) Command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	return d.tree.command(ctx, dir, name, args...)
}

// CommandInEmptyFolder is like [OnDisk.Command], for a program that is to read nothing of
// the tree, and so can run whichever version is on disk. The caller may remove the folder.
func (t *Tree) CommandInEmptyFolder(ctx context.Context, name string) (*exec.Cmd, error) {
	dir := t.ws.TempFile("empty")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	return t.command(ctx, dir, name), nil
}

// goCommand prepares a go command that takes build flags.
func (d OnDisk) goCommand(ctx context.Context, verb string, args ...string) *exec.Cmd {
	return d.bareGoCommand(ctx, slices.Concat([]string{verb}, d.tree.ws.flags.args(), args)...)
}

func (d OnDisk) bareGoCommand(ctx context.Context, args ...string) *exec.Cmd {
	ws := d.tree.ws
	cmd := d.Command(ctx, d.tree.Dir(), filepath.Join(ws.tool.GOROOT, "bin", "go"), args...)
	cmd.Env = append(cmd.Env, ws.goEnv...)
	return cmd
}

// runGo runs a go command that takes build flags, and returns its output.
func (d OnDisk) runGo(ctx context.Context, verb string, args ...string) ([]byte, error) {
	out, err := output(ctx, d.goCommand(ctx, verb, args...))
	return out, d.tree.userError(err)
}
