package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// A filtered file has two forms: as git stores it, such as a Git LFS pointer, and
// as the filter expands it. A working tree may hold either, and a revision must
// get the same one, or the two versions would work on different data.

// filters returns the names of the filters that the user has set up.
func (r repository) filters(ctx context.Context) (names []string) {
	// It fails if there are none.
	keys, _ := r.run(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\..+\.(smudge|process)$`)
	for _, key := range records(keys) {
		names = append(names, key[len("filter."):strings.LastIndexByte(key, '.')])
	}
	return names
}

// without returns the repository with some filters switched off.
func (r repository) without(filters []string) repository {
	for _, name := range filters {
		r = r.configured("filter."+name+".smudge=", "filter."+name+".clean=", "filter."+name+".process=",
			"filter."+name+".required=false")
	}
	return r
}

// matchForms expands the stored files that the working tree has expanded.
func (x extraction) matchForms(ctx context.Context, entries []entry, filters []string) error {
	filtered, err := x.filtered(ctx, entries, filters)
	if err != nil || len(filtered) == 0 {
		return err
	}
	stored, err := x.storedInWorkingTree(ctx, filtered)
	if err != nil {
		return err
	}
	var unexpanded []string
	for _, name := range filtered {
		// A file that only the revision has follows the others.
		followsOthers := len(stored) > 0 && !exists(x.userPath(name))
		if stored[name] || followsOthers {
			continue
		}
		if digest := lfsDigest(x.scratchPath(name)); digest == "" {
			unexpanded = append(unexpanded, name)
		} else if err := x.expandPointer(ctx, name, digest); err != nil {
			return err
		}
	}
	if len(unexpanded) > 0 {
		prefix := filepath.ToSlash(x.scratchPath(".")) + "/"
		_, err = x.private.runOn(ctx, unexpanded, "checkout-index", "--force", "--prefix="+prefix, "-z", "--stdin")
	}
	return err
}

// filtered returns the files that go through one of the filters, or through Git LFS.
func (x extraction) filtered(ctx context.Context, entries []entry, filters []string) (filtered []string, err error) {
	var names []string
	for _, e := range entries {
		if e.mode != linkMode && e.mode != submoduleMode {
			names = append(names, e.name)
		}
	}
	out, err := x.private.runOn(ctx, names, "check-attr", "--cached", "-z", "--stdin", "filter")
	for record := range slices.Chunk(records(out), 3) { // name, attribute, value
		if filter := record[len(record)-1]; filter == "lfs" || slices.Contains(filters, filter) {
			filtered = append(filtered, record[0])
		}
	}
	return filtered, err
}

// storedInWorkingTree returns those of the files that the user has in the stored form.
func (x extraction) storedInWorkingTree(ctx context.Context, names []string) (map[string]bool, error) {
	current, err := x.user.entries(ctx)
	if err != nil {
		return nil, err
	}
	objects := map[string]string{}
	for _, e := range current {
		objects[e.name] = e.object
	}
	stored := map[string]bool{}
	for _, name := range names {
		file := x.userPath(name)
		switch {
		case lfsDigest(file) != "":
			stored[name] = true
		case lfsDigest(x.scratchPath(name)) == "" && x.holdsObject(ctx, file, objects[name]):
			stored[name] = true
		}
	}
	return stored, nil
}

func (x extraction) holdsObject(ctx context.Context, file, object string) bool {
	out, err := x.user.run(ctx, "hash-object", "--no-filters", "--", file)
	return err == nil && strings.TrimSpace(out) == object
}

// maxPointerBytes is the limit in the specification of Git LFS.
const maxPointerBytes = 1024

var lfsPointer = lazy.Regexp(`\Aversion https://\S+/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\n`)

// lfsDigest returns the SHA-256 that a Git LFS pointer names, or "" for any other file.
func lfsDigest(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPointerBytes {
		return ""
	}
	data, _ := os.ReadFile(file) // what can't be read is no pointer
	if match := lfsPointer().FindSubmatch(data); match != nil {
		return string(match[1])
	}
	return ""
}

// expandPointer takes a file's content from the working tree or from the store of
// Git LFS. The filter itself would download, and write into the user's repository.
func (x extraction) expandPointer(ctx context.Context, name, digest string) error {
	source := x.userPath(name)
	if digestPath(source, false) != digest {
		gitDir, err := x.user.path(ctx, "--git-common-dir")
		if err != nil {
			return err
		}
		store, _ := x.user.run(ctx, "config", "--default=lfs", "lfs.storage")
		source = filepath.Join(resolve(gitDir, strings.TrimSpace(store)), "objects", digest[:2], digest[2:4], digest)
	}
	if !exists(source) {
		x.tree.lack(x.userPath(name), "Git LFS has not downloaded its version of "+name,
			"run `git lfs fetch origin REV` with the base for REV")
		return nil
	}
	return x.tree.overwrite(x.scratchPath(name), source)
}

// overwrite gives a scratch file the content of another, however large.
func (t *Tree) overwrite(file, source string) error {
	root, err := os.OpenRoot(t.root)
	if err != nil {
		return err
	}
	defer root.Close()
	name := rebase(file, t.root, ".")
	info, err := root.Stat(name)
	if err != nil {
		return err
	}
	if err := root.Remove(name); err != nil {
		return err
	}
	return copyFile(root, name, source, info.Mode().Perm())
}
