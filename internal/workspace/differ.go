package workspace

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
)

// Twin returns the path that one of the tree's files has in another tree.
func (t *Tree) Twin(file string, other *Tree) string { return rebase(file, t.root, other.root) }

// Differing returns the files that only one of two unedited trees has, or that
// they have with other content. The paths are this tree's, sorted.
func (t *Tree) Differing(other *Tree) ([]string, error) {
	files := map[string]bool{}
	for _, tree := range []*Tree{t, other} {
		err := filepath.WalkDir(tree.root, func(path string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return unlessUnreadable(err)
			case d.IsDir() && d.Name() == ".git":
				return filepath.SkipDir
			case !d.IsDir():
				files[tree.Twin(path, t)] = true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(file string) bool {
		return digestPath(file, false) == digestPath(t.Twin(file, other), false)
	}), nil
}
