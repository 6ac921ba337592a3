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
	err = t.Use(func() error {
		return other.Use(func() error {
			differing, err = t.differingOnDisk(other)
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

func (t *Tree) differingOnDisk(other *Tree) ([]string, error) {
	files := map[string]bool{}
	for _, tree := range []*Tree{t, other} {
		if err := tree.walk(func(file string) { files[tree.Twin(file, t)] = true }); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(file string) bool { return t.sameFile(file, other) }), nil
}

// walk visits the files on disk, except for git's own.
func (t *Tree) walk(visit func(file string)) error {
	return filepath.WalkDir(t.root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unlessUnreadable(err)
		case d.IsDir() && d.Name() == ".git":
			return filepath.SkipDir
		case !d.IsDir():
			visit(path)
		}
		return nil
	})
}

// sameFile reports whether a file on disk is the same in another folder.
func (t *Tree) sameFile(file string, other *Tree) bool {
	twin := t.Twin(file, other)
	if !isManifest(file) {
		return digestPath(file, false) == digestPath(twin, false)
	}
	// Each copy's absolute use and replace lines lead into that copy.
	ours, _ := os.ReadFile(file)
	theirs, _ := os.ReadFile(twin)
	return bytes.Equal(bytes.ReplaceAll(ours, []byte(t.root), []byte(other.root)), theirs)
}
