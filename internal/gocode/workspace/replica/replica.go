// Package replica keeps a folder of copied files, and puts it back as it was after a
// program has run in it.
//
// A file counts as unchanged while its size, mode and times are. On Linux the kernel says
// which folders were touched, so the cost is that of what the program did. Elsewhere every
// file is looked at.
package replica

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Replica is a folder, and what it is to hold. Its methods take and return absolute paths.
type Replica struct {
	root    *entry
	folders map[string]*entry // by path
	watcher *watcher
}

// An entry is a file, a link or a folder.
type entry struct {
	path     string
	source   string            // of a file's content
	target   string            // of a link
	children map[string]*entry // of a folder, by name
	written  fs.FileInfo       // or nil, before it has been
}

// New returns a replica that is to be an empty folder. Nothing is written before [Replica.Restore].
func New(path string) *Replica {
	root := &entry{path: path, children: map[string]*entry{}}
	return &Replica{root: root, folders: map[string]*entry{path: root}, watcher: newWatcher()}
}

// AddFolder adds an empty folder, unless there is one. As with the other additions, the
// path must be below the replica's, and the folders above it are added too.
func (r *Replica) AddFolder(path string) {
	if r.folders[path] == nil {
		r.folders[path] = &entry{path: path, children: map[string]*entry{}}
		r.add(r.folders[path])
	}
}

// AddFile adds a copy of a file, which must then stay as it is.
func (r *Replica) AddFile(path, source string) { r.add(&entry{path: path, source: source}) }

// AddLink adds a symbolic link.
func (r *Replica) AddLink(path, target string) { r.add(&entry{path: path, target: target}) }

func (r *Replica) add(e *entry) {
	r.AddFolder(filepath.Dir(e.path))
	r.folders[filepath.Dir(e.path)].children[filepath.Base(e.path)] = e
}

// Has reports whether a path has been added.
func (r *Replica) Has(path string) bool { return r.find(path) != nil }

func (r *Replica) find(path string) *entry {
	if path == r.root.path {
		return r.root
	}
	if parent := r.folders[filepath.Dir(path)]; parent != nil {
		return parent.children[filepath.Base(path)]
	}
	return nil
}

// Changed returns the paths that were made, removed or written since the last Restore. It
// gives none that lies below another.
func (r *Replica) Changed() (changed []string) {
	if !r.root.isIntact() {
		return []string{r.root.path}
	}
	touched, isKnown := r.watcher.touched()
	if !isKnown {
		touched = slices.Collect(maps.Keys(r.folders))
	}
	slices.Sort(touched) // which puts a folder before those below it
	isChanged := map[string]bool{}
	for _, folder := range touched {
		if r.isBelowAny(folder, isChanged) {
			continue
		}
		for _, path := range r.folders[folder].changedChildren() {
			changed, isChanged[path] = append(changed, path), true
		}
	}
	return changed
}

func (r *Replica) isBelowAny(path string, paths map[string]bool) bool {
	for ; path != r.root.path; path = filepath.Dir(path) {
		if paths[path] {
			return true
		}
	}
	return false
}

func (e *entry) changedChildren() (paths []string) {
	present, err := os.ReadDir(e.path)
	if err != nil {
		return []string{e.path}
	}
	for _, p := range present {
		if e.children[p.Name()] == nil {
			paths = append(paths, filepath.Join(e.path, p.Name()))
		}
	}
	for _, child := range e.children {
		if !child.isIntact() {
			paths = append(paths, child.path)
		}
	}
	return paths
}

// isIntact says nothing of what a folder holds.
func (e *entry) isIntact() bool {
	now, err := os.Lstat(e.path)
	if err != nil || e.written == nil || now.Mode() != e.written.Mode() || !os.SameFile(now, e.written) {
		return false
	}
	isUnwritten := now.Size() == e.written.Size() && now.ModTime().Equal(e.written.ModTime())
	return now.IsDir() || isUnwritten && changeTime(now) == changeTime(e.written)
}

// Restore takes what [Replica.Changed] has just returned, and undoes it.
func (r *Replica) Restore(changed []string) error {
	for _, path := range changed {
		if err := RemoveAll(path); err != nil {
			return err
		}
		if e := r.find(path); e != nil {
			if err := r.write(e); err != nil {
				return err
			}
		}
	}
	r.watcher.forget()
	return nil
}

func (r *Replica) write(e *entry) (err error) {
	switch {
	case e.source != "":
		err = copyFile(e.path, e.source)
	case e.target != "":
		err = os.Symlink(e.target, e.path)
	default:
		err = os.Mkdir(e.path, 0o777)
		for _, child := range e.children {
			if err == nil {
				err = r.write(child)
			}
		}
		r.watcher.watch(e.path)
	}
	if err == nil {
		e.written, err = os.Lstat(e.path)
	}
	return err
}

// copyFile keeps the time of the last write, so that each run sees the same, and so that
// another write changes it however coarse the clock is.
func copyFile(path, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(path, info.ModTime(), info.ModTime()))
}

// RemoveAll is [os.RemoveAll], for read-only folders too.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is left
		}
		return nil
	})
	return os.RemoveAll(path)
}
