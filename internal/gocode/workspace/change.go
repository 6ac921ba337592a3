package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A Change is an edit to one of the user's files.
type Change struct {
	File     string // the user's own path
	Old, New []byte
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
	var staged []string
	defer func() {
		for _, name := range staged {
			os.Remove(name)
		}
	}()
	for _, c := range changes {
		name, err := stage(c)
		if err != nil {
			return fmt.Errorf("write %s: %w", c.File, err)
		}
		staged = append(staged, name)
	}
	// Look last of all, to leave an editor the least time to save in between.
	for _, c := range changes {
		if now, err := os.ReadFile(c.File); err != nil || !bytes.Equal(now, c.Old) {
			return fmt.Errorf("%s was edited while whet ran, so no file was written; run whet fix again", c.File)
		}
	}
	for i, c := range changes {
		if err := os.Rename(staged[i], c.File); err != nil {
			return fmt.Errorf("write %s, after %d other files: %w", c.File, i, err)
		}
	}
	return nil
}

// stage writes the new content beside the file, with its permissions.
func stage(c Change) (name string, err error) {
	info, err := os.Stat(c.File)
	if err != nil {
		return "", err
	}
	f, err := os.CreateTemp(filepath.Dir(c.File), ".whet-*")
	if err != nil {
		return "", err
	}
	_, err = f.Write(c.New)
	if err = errors.Join(err, f.Chmod(info.Mode().Perm()), f.Sync(), f.Close()); err != nil {
		os.Remove(f.Name())
	}
	return f.Name(), err
}
