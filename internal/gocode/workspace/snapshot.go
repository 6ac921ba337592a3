package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/whet/whet/internal/gocode/workspace/replica"
)

// A Snapshot is a copy of the project in which nothing runs. It sets out versions of the
// code afresh, so that none has files that an earlier test or command wrote.
//
// Each version is given by its changes to the snapshot. It lasts until the same method
// is called again, which then reuses its folder, and so its part of the build cache.
type Snapshot struct {
	tree    *Tree
	native  string            // as [digestNative] gives it
	folders map[string]string // the latest of each name
}

// Snapshot copies the head. Call it before anything has run there.
func (w *Workspace) Snapshot(ctx context.Context) (*Snapshot, error) {
	s := &Snapshot{tree: w.newTree("snapshot", ""), folders: map[string]string{}}
	if err := s.tree.copyTree(ctx, w.Head); err != nil {
		return nil, err
	}
	var files []string
	err := s.tree.unedited().walk(func(file string) { files = append(files, file) })
	s.native = digestNative(files)
	return s, err
}

// Pair sets out two versions in folders of their own, as a revision and the working tree would be.
func (s *Snapshot) Pair(ctx context.Context, before, after []Change) (base, head *Tree, err error) {
	if head, err = s.Head(ctx, after); err != nil {
		return nil, nil, err
	}
	base, err = s.setOut(ctx, head.ws, "before", before)
	return base, head, err
}

// Head sets out one version, in the folder that [Snapshot.Pair] uses for its head. It is the
// Head of a workspace of its own, which needs no Close.
func (s *Snapshot) Head(ctx context.Context, changes []Change) (_ *Tree, err error) {
	ws := *s.tree.ws
	ws.Head, err = s.setOut(ctx, &ws, "after", changes)
	return ws.Head, err
}

// ReadFile takes the user's path of a file, and returns it as a version has it, or nil.
func (s *Snapshot) ReadFile(changes []Change, file string) []byte {
	for _, c := range changes {
		if c.File == file {
			return c.New
		}
	}
	data, err := os.ReadFile(s.tree.scratchPath(file))
	if err != nil {
		return nil
	}
	return data
}

func (s *Snapshot) setOut(ctx context.Context, ws *Workspace, name string, changes []Change) (*Tree, error) {
	if err := replica.RemoveAll(s.folders[name]); err != nil {
		return nil, err
	}
	native := s.native
	for _, c := range changes {
		if filepath.Ext(c.File) != ".go" {
			native += fmt.Sprintf("%s %x", c.File, sha256.Sum256(c.New))
		}
	}
	tree := ws.newTree(name, native)
	s.folders[name] = filepath.Dir(tree.root)
	if err := tree.copyTree(ctx, s.tree); err != nil {
		return nil, err
	}
	for _, c := range changes {
		if err := tree.replaceFile(tree.scratchPath(c.File), c.New); err != nil {
			return nil, fmt.Errorf("write the scratch copy of %s: %w", c.File, err)
		}
	}
	return tree, nil
}

// copyTree fills an empty folder from another. What leads into that one then leads into this.
func (t *Tree) copyTree(ctx context.Context, from *Tree) error {
	if err := os.MkdirAll(t.root, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(t.root)
	if err != nil {
		return err
	}
	defer root.Close()
	return from.Use(func(OnDisk) error {
		return filepath.WalkDir(from.root, func(path string, _ fs.DirEntry, err error) error {
			if err == nil {
				err = t.copyTwin(root, from, path)
			}
			if err := unlessUnreadable(err); err != nil {
				return fmt.Errorf("copy %s to the scratch folder: %w", from.UserPath(path), err)
			}
			return ctx.Err()
		})
	})
}

func (t *Tree) copyTwin(root *os.Root, from *Tree, path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	switch name := rebase(path, from.root, "."); {
	case info.IsDir():
		return root.MkdirAll(name, 0o777)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		return root.Symlink(from.Twin(target, t), name)
	case !info.Mode().IsRegular():
		return nil
	case isManifest(path):
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return root.WriteFile(name, bytes.ReplaceAll(data, []byte(from.root), []byte(t.root)), info.Mode().Perm())
	default:
		return copyFile(root, name, path, info.Mode().Perm())
	}
}
