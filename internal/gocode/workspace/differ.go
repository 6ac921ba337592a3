package workspace

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Twin returns the path that one of the tree's files has in another tree.
func (t *Tree) Twin(file string, other *Tree) string { return rebase(file, t.root, other.root) }

// Differing returns the files that only one of two trees has, or that they have
// with other content. The paths are this tree's, sorted.
func (t *Tree) Differing(other *Tree) (differing []string, err error) {
	if t.folder == other.folder {
		return t.differingEdits(other)
	}
	err = t.Use(func(ours OnDisk) error {
		return other.Use(func(theirs OnDisk) error {
			differing, err = ours.differing(theirs)
			return err
		})
	})
	return differing, err
}

func (t *Tree) differingEdits(other *Tree) (differing []string, err error) {
	for _, file := range t.withEdits(other.edits).Edited() {
		var contents [2][]byte
		for i, tree := range []*Tree{t, other} {
			if contents[i], err = tree.ReadFile(file); unlessUnreadable(err) != nil {
				return nil, err
			}
		}
		if !sameContent(contents[0], contents[1]) {
			differing = append(differing, file)
		}
	}
	return differing, nil
}

func (d OnDisk) differing(other OnDisk) ([]string, error) {
	files := map[string]bool{}
	for _, disk := range []OnDisk{d, other} {
		if err := disk.walk(func(file string) { files[disk.tree.Twin(file, d.tree)] = true }); err != nil {
			return nil, err
		}
	}
	isSame := func(file string) bool { return d.sameFile(file, other) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), isSame), nil
}

// walk visits the files on disk, except for git's own.
func (d OnDisk) walk(visit func(file string)) error {
	return filepath.WalkDir(d.tree.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unlessUnreadable(err)
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case !entry.IsDir():
			visit(path)
		}
		return nil
	})
}

// sameFile reports whether a file on disk is the same in another folder.
func (d OnDisk) sameFile(file string, other OnDisk) bool {
	twin := d.tree.Twin(file, other.tree)
	if !isManifest(file) {
		return digestPath(file, false) == digestPath(twin, false)
	}
	// Each copy's absolute use and replace lines lead into that copy.
	ours, _ := os.ReadFile(file)
	theirs, _ := os.ReadFile(twin)
	return bytes.Equal(bytes.ReplaceAll(ours, []byte(d.tree.root), []byte(other.tree.root)), theirs)
}
