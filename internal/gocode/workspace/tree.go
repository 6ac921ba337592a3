package workspace

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/whet/whet/internal/base/proc"
)

// A Tree is one version of the project, in a scratch copy. It never changes:
// Edit returns another. Its methods take and return scratch paths.
type Tree struct {
	*folder
	ws    *Workspace
	edits map[string][]byte // nil for a file that is not there
}

// A folder is a scratch copy, which a tree and all its edits take turns to use.
type folder struct {
	root string

	// Of a revision, by the user's path.
	borrowed map[string]bool  // the ignored files that are copies of the working tree's
	lacking  map[string]Doubt // the files and folders that this clone cannot supply

	mu        sync.Mutex
	onDisk    map[string][]byte // what the folder holds now; no entry after a failed write
	originals map[string][]byte // what was there before any edit

	readers sync.RWMutex // held for reading during [Tree.Share]
	current *Tree        // the version on disk; to set it takes both locks
}

// newTree makes native part of the folder's name. The build cache knows nothing of
// a C file outside its package's folder, and would serve an earlier run's code.
func (w *Workspace) newTree(name, native string) *Tree {
	if native != "" && w.flags.Setup != "" {
		native = rand.Text() // the command may yet write other C files
	}
	sum := sha256.Sum256([]byte(native))
	// Keep the project's own name: tests look for it.
	root := filepath.Join(w.scratch.dir, fmt.Sprintf("%s-%x", name, sum[:6]), filepath.Base(w.project.root))
	return &Tree{ws: w, folder: &folder{
		root: root, borrowed: map[string]bool{}, lacking: map[string]Doubt{},
		onDisk: map[string][]byte{}, originals: map[string][]byte{},
	}}
}

// Workspace returns the workspace that the tree is in.
func (t *Tree) Workspace() *Workspace { return t.ws }

// Dir returns the copy of the user's working directory.
func (t *Tree) Dir() string { return t.scratchPath(t.ws.Dir) }

// UserPath returns the user's own path for a scratch path, and any other as it is.
func (t *Tree) UserPath(path string) string { return rebase(path, t.root, t.ws.project.root) }

// ShortPath returns the user's path for a scratch path, as it is typed from
// their working directory.
func (t *Tree) ShortPath(path string) string {
	if rel, err := filepath.Rel(t.Dir(), path); err == nil && within(path, t.root) {
		return rel
	}
	return path
}

// UserText turns the scratch paths in a message into the user's.
func (t *Tree) UserText(text string) string {
	for _, form := range []func(string) string{filepath.FromSlash, filepath.ToSlash} {
		text = strings.ReplaceAll(text, form(t.Dir()+"/"), "")
		text = strings.ReplaceAll(text, form(t.root), form(t.ws.project.root))
	}
	return text
}

func (t *Tree) userError(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New(t.UserText(err.Error()))
}

func (t *Tree) scratchPath(path string) string {
	if p := &t.ws.project; p.holds(path) || within(p.anchor, path) || within(path, p.anchor) || path == t.ws.Dir {
		return rebase(path, p.root, t.root)
	}
	return path
}

// Editable reports whether a file is the user's to change: a real file of the
// project, below the root that patches are relative to.
func (t *Tree) Editable(file string) bool {
	resolved, err := filepath.EvalSymlinks(file)
	return err == nil && resolved == file && within(file, t.root) && within(t.UserPath(file), t.ws.PatchRoot())
}

// Edit returns the tree with new content for an Editable file.
func (t *Tree) Edit(file string, content []byte) *Tree {
	return t.withEdits(map[string][]byte{file: content})
}

func (t *Tree) withEdits(edits map[string][]byte) *Tree {
	all := map[string][]byte{}
	maps.Copy(all, t.edits)
	maps.Copy(all, edits)
	return &Tree{t.folder, t.ws, all}
}

// Edited returns the files that Edit has changed, sorted.
func (t *Tree) Edited() []string { return slices.Sorted(maps.Keys(t.edits)) }

// Stamp is the same for two edits of one tree that agree on a package's files.
func (t *Tree) Stamp(pkg *Package) string {
	sum := sha256.New()
	for _, file := range t.Edited() {
		if filepath.Dir(file) == pkg.Dir {
			fmt.Fprintf(sum, "%q %d %s", file, len(t.edits[file]), t.edits[file])
		}
	}
	return fmt.Sprintf("%x %s", sum.Sum(nil), t.root)
}

// VendorDir returns the scratch path of the project's vendor folder, which may not exist.
func (t *Tree) VendorDir() string { return filepath.Join(t.scratchPath(t.ws.project.anchor), "vendor") }

// IsVendored reports whether a scratch path is that of a file in the project's vendor folder.
func (t *Tree) IsVendored(file string) bool { return within(file, t.VendorDir()) && exists(file) }

// ReadFile returns a file as this version has it.
func (t *Tree) ReadFile(file string) (data []byte, err error) {
	err = t.Share(func(OnDisk) error {
		data, err = os.ReadFile(file)
		return err
	})
	return data, err
}

// writeToDisk makes the folder hold this version. The caller holds the folder's lock.
func (t *Tree) writeToDisk() error {
	for file := range t.edits {
		if _, ok := t.originals[file]; !ok {
			data, err := os.ReadFile(file)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			t.originals[file], t.onDisk[file] = data, data
		}
	}
	for file, want := range t.originals {
		if edit, ok := t.edits[file]; ok {
			want = edit
		}
		if have, known := t.onDisk[file]; known && sameContent(want, have) {
			continue
		}
		delete(t.onDisk, file) // a write that fails may leave anything
		if err := t.replaceFile(file, want); err != nil {
			return fmt.Errorf("write the scratch copy of %s: %w", t.ShortPath(file), err)
		}
		t.onDisk[file] = want
	}
	return nil
}

// sameContent tells an empty file from nil, which stands for none.
func sameContent(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// replaceFile writes a scratch file, or for nil removes it, and never through a link to one outside.
func (t *Tree) replaceFile(file string, data []byte) error {
	root, err := os.OpenRoot(t.root)
	if err != nil {
		return err
	}
	defer root.Close()
	name := rebase(file, t.root, ".")
	perm := fs.FileMode(0o666)
	if info, err := root.Stat(name); err == nil {
		perm |= info.Mode().Perm()
	}
	if err := root.RemoveAll(name); err != nil {
		return err
	}
	if data == nil {
		// As under git, a folder goes with its last file.
		workDir := rebase(t.ws.Dir, t.ws.project.root, ".")
		for dir := filepath.Dir(name); dir != "." && dir != workDir; dir = filepath.Dir(dir) {
			if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
				break
			}
		}
		return nil
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return root.WriteFile(name, data, perm)
}

// command is [OnDisk.Command] for a program that reads none of the project's files.
func (t *Tree) command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	goroot := t.ws.tool.GOROOT
	cmd := proc.Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), t.scratchEnv()...),
		"GOROOT="+goroot, "GOTOOLCHAIN=local",
		"PATH="+filepath.Join(goroot, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	// Inside a git hook these would point a test's git commands at the user's repository.
	cmd.Env = withoutRepository(cmd.Env)
	return cmd
}

func (t *Tree) scratchEnv() []string {
	work := t.scratchPath(t.ws.project.work)
	if !exists(work) {
		work = "off"
	}
	tmp := t.ws.scratch.tmp()
	return []string{"GOWORK=" + work, "TMPDIR=" + tmp, "TMP=" + tmp, "TEMP=" + tmp, "GOTMPDIR=" + tmp}
}
