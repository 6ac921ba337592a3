package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Change is an edit to one of the user's files.
type Change struct {
	File     string // the user's own path
	Old, New []byte // nil where there is no such file
}

// Changes returns how the tree differs from the copy that it was edited from.
func (t *Tree) Changes() (changes []Change, err error) {
	err = t.Use(func(OnDisk) error {
		for _, file := range t.Edited() {
			changes = append(changes, Change{t.UserPath(file), t.originals[file], t.edits[file]})
		}
		return nil
	})
	return changes, err
}

// Apply writes changes to the user's files, each atomically. If any file no
// longer holds its old content, none is written.
func Apply(changes []Change) error {
	staged := map[string]string{}
	defer func() {
		for _, name := range staged {
			os.Remove(name)
		}
	}()
	for _, c := range changes {
		if c.New == nil {
			continue
		}
		name, err := stage(c)
		if err != nil {
			return fmt.Errorf("write %s: %w", c.File, err)
		}
		staged[c.File] = name
	}
	// Look last of all, to leave an editor the least time to save in between.
	for _, c := range changes {
		if !c.isCurrent() {
			return fmt.Errorf("%s was edited while whet ran, so no file was written; run whet fix again", c.File)
		}
	}
	for i, c := range changes {
		if err := install(staged[c.File], c.File); err != nil {
			return fmt.Errorf("write %s, after %d other files: %w", c.File, i, err)
		}
	}
	return nil
}

func (c Change) isCurrent() bool {
	if c.Old == nil {
		return !exists(c.File)
	}
	now, err := os.ReadFile(c.File)
	return err == nil && sameContent(now, c.Old)
}

// install moves a staged file to its place, or with none removes what is there.
func install(staged, file string) error {
	if staged == "" {
		return os.Remove(file)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.Rename(staged, file)
}

// stage writes the new content beside the file, with its permissions. For a file in
// a new folder, that is in the nearest one above.
func stage(c Change) (name string, err error) {
	info, err := os.Stat(c.File)
	if isNew := c.Old == nil && errors.Is(err, fs.ErrNotExist); err != nil && !isNew {
		return "", err
	}
	dir, perm := filepath.Dir(c.File), fs.FileMode(0o666)
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if info != nil {
		perm = info.Mode().Perm()
	}
	f, err := os.OpenFile(filepath.Join(dir, ".whet-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	_, err = f.Write(c.New)
	if info != nil {
		err = errors.Join(err, f.Chmod(perm)) // whatever the umask
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		os.Remove(f.Name())
	}
	return f.Name(), err
}
