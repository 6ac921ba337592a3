package replica

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func contents(t *testing.T, root string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		text, _ := os.ReadFile(path) // a folder has none
		found[path] = info.Mode().String() + string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWhatARunDidIsUndone(t *testing.T) {
	dir := t.TempDir()
	root, source, outside := filepath.Join(dir, "root"), filepath.Join(dir, "source"), filepath.Join(dir, "outside")
	folder := filepath.Join(root, "a", "b")
	file := filepath.Join(folder, "file")
	if err := errors.Join(os.WriteFile(source, []byte("old"), 0o600), os.MkdirAll(filepath.Join(outside, "kept"), 0o700)); err != nil {
		t.Fatal(err)
	}
	r := New(root)
	r.AddFile(file, source)
	if err := r.Restore(r.Changed()); err != nil {
		t.Fatal(err)
	}
	want := contents(t, dir)
	write := func(path string) error { return os.WriteFile(path, []byte("new"), 0o600) }
	runs := map[string]func() error{
		"a write of the same size": func() error { return write(file) },
		"a new file":               func() error { return write(file + "2") },
		"a change of mode":         func() error { return os.Chmod(folder, 0o500) },
		"a move":                   func() error { return os.Rename(folder, filepath.Join(root, "c")) },
		"a folder made anew":       func() error { return errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777)) },
		"a link for a folder":      func() error { return errors.Join(os.RemoveAll(folder), os.Symlink(outside, folder)) },
		"the removal of all":       func() error { return os.RemoveAll(root) },
	}
	// Each follows each, as one may leave the next unwatched.
	for first := range runs {
		for second := range runs {
			for _, name := range []string{first, second} {
				if err := errors.Join(runs[name](), r.Restore(r.Changed())); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				if got := contents(t, dir); !maps.Equal(got, want) || len(r.Changed()) > 0 {
					t.Fatalf("after %s and %s: got %v, want %v", first, second, got, want)
				}
			}
		}
	}
}
