package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/sync/errgroup"
)

const (
	// maxCopyBytes bounds one copy of the project.
	maxCopyBytes = 8 << 30
	// maxIgnoredBytes bounds a git-ignored file outside testdata. Larger ones
	// are build products or data that no build reads, and are left out.
	maxIgnoredBytes = 100 << 20
)

// copyHead copies the modules whole, since a build may need ignored files such
// as generated code, and from the rest of the repository what git would commit.
func (w *Workspace) copyHead(ctx context.Context) error {
	listed, ignored, err := w.project.gitFiles(ctx)
	if err != nil {
		return err
	}
	list := fileList{
		skip: []string{w.scratch.dir, w.tool.GOCACHE, w.tool.GOMODCACHE}, gitIgnores: ignored, seen: map[string]bool{},
	}
	for _, dir := range w.project.modules {
		if err := list.add(dir, false); err != nil {
			return err
		}
	}
	w.tracked = ignored != nil
	if work := w.project.work; work != "" {
		listed = append(listed, work, work+".sum", filepath.Join(w.project.anchor, "vendor"))
	}
	for _, path := range listed {
		if err := list.add(path, ignored[path]); err != nil {
			return err
		}
	}
	w.shared = list.shared(w.project.gitRoot)
	native := digestNative(list.paths)
	w.hasC, w.Head = native != "", w.newTree("head", native)
	if err := w.Head.copyIn(ctx, list.paths); err != nil {
		return err
	}
	if w.tracked {
		if err := w.Head.standInForGit(ctx, "HEAD"); err != nil {
			return err
		}
	}
	return w.Head.relocate()
}

// digestNative digests the files that C or assembly could include or link, if any.
func digestNative(paths []string) (digest string) {
	for _, path := range paths {
		if slices.Contains(strings.Fields(".h .hh .hpp .hxx .inc .def .c .cc .cpp .cxx .a .o"), filepath.Ext(path)) {
			digest += path + digestPath(path, false)
		}
	}
	return digest
}

// A fileList gathers the paths to copy, each folder before its files.
type fileList struct {
	skip       []string
	gitIgnores map[string]bool
	seen       map[string]bool // whether git ignores the path
	paths      []string
	bytes      int64
}

func (l *fileList) add(path string, ignored bool) error {
	name := filepath.Base(path)
	ignored = ignored || l.gitIgnores[path]
	_, isSeen := l.seen[path]
	isInstalled := ignored && name == "node_modules"
	if isSeen || isInstalled || name == ".git" || slices.Contains(l.skip, path) {
		return nil
	}
	info, err := os.Lstat(path)
	if err != nil {
		return unlessUnreadable(err)
	}
	if info.Mode().IsRegular() {
		if ignored && info.Size() > maxIgnoredBytes && !hasFolder(path, "testdata") {
			return nil
		}
		l.bytes += info.Size()
		if l.bytes > maxCopyBytes {
			return fmt.Errorf("the project is larger than %d GiB, the limit for a scratch copy, at %s; "+
				"move large data out of it", maxCopyBytes>>30, path)
		}
	}
	l.seen[path] = ignored
	l.paths = append(l.paths, path)
	if !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if err := l.add(filepath.Join(path, entry.Name()), ignored); err != nil {
			return err
		}
	}
	return unlessUnreadable(err)
}

// shared returns the paths that a checkout of another revision would leave as
// they are: ignored ones, and those outside the repository.
func (l *fileList) shared(gitRoot string) []string {
	return slices.DeleteFunc(slices.Clone(l.paths), func(path string) bool {
		return gitRoot != "" && within(path, gitRoot) && !l.seen[path]
	})
}

// unlessUnreadable drops errors about files that the user's own build could not
// read either.
func unlessUnreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func hasFolder(path, name string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == name {
			return true
		}
	}
	return false
}

// copyIn copies the user's paths into the tree, keeping files that it has.
func (t *Tree) copyIn(ctx context.Context, paths []string) error {
	if err := os.MkdirAll(t.Dir(), 0o777); err != nil {
		return err
	}
	// A Root cannot be led back into the user's tree by a symbolic link.
	root, err := os.OpenRoot(t.root)
	if err != nil {
		return err
	}
	defer root.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for _, path := range paths {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := unlessUnreadable(t.copyPath(root, path)); err != nil && !errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("copy %s to the scratch folder: %w", path, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (t *Tree) copyPath(root *os.Root, path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	name := rebase(path, t.ws.project.root, ".")
	if info.IsDir() {
		return root.MkdirAll(name, 0o777)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		return root.Symlink(t.linkTarget(path, target), name)
	case info.Mode().IsRegular():
		return copyFile(root, name, path, info.Mode().Perm()|0o600)
	}
	return nil // a socket or a device
}

// linkTarget keeps a link into the project inside the copy, and a link out of
// the project pointing where it did.
func (t *Tree) linkTarget(link, target string) string {
	return t.scratchPath(resolve(filepath.Dir(link), target))
}

func copyFile(root *os.Root, name, from string, perm fs.FileMode) error {
	src, err := os.Open(from)
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	return errors.Join(err, dst.Close())
}

// relocate points absolute use and replace lines at the copy. Left alone they
// would have every revision build the working tree.
func (t *Tree) relocate() error {
	files := []string{t.ws.project.work}
	for _, dir := range t.ws.project.mains {
		files = append(files, filepath.Join(dir, "go.mod"))
	}
	for _, file := range files {
		if err := t.relocateFile(t.scratchPath(file)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tree) relocateFile(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return unlessUnreadable(err)
	}
	// The lax parser keeps the syntax of lines that it doesn't know, go.work's too.
	mod, err := modfile.ParseLax(file, data, nil)
	if err != nil {
		return t.userError(err)
	}
	changed := false
	for _, stmt := range mod.Syntax.Stmt {
		switch stmt := stmt.(type) {
		case *modfile.Line:
			changed = t.relocateLine(stmt) || changed
		case *modfile.LineBlock:
			for _, line := range stmt.Line {
				changed = t.relocateLine(line) || changed
			}
		}
	}
	if !changed {
		return nil
	}
	return t.replaceFile(file, modfile.Format(mod.Syntax))
}

func (t *Tree) relocateLine(line *modfile.Line) bool {
	last := &line.Token[len(line.Token)-1]
	path := splitQuoted(*last)[0]
	if !filepath.IsAbs(path) {
		return false
	}
	if resolved, err := realPath(path); err == nil {
		*last = modfile.AutoQuote(t.scratchPath(resolved))
	}
	return true
}
