package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The modes of an index entry that is no plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// An entry is a file in a git index.
type entry struct {
	name, mode, object string
	sparse             bool // a sparse checkout leaves it out
}

func (r repository) entries(ctx context.Context) (entries []entry, err error) {
	listed, err := r.listFiles(ctx, "-t", "--stage")
	for _, record := range listed {
		meta, name, _ := strings.Cut(record, "\t")
		fields := strings.Split(meta, " ") // tag, mode, object, stage
		entries = append(entries, entry{name, fields[1], fields[2], fields[0] == "S"})
	}
	return entries, err
}

// An extraction writes one commit of one repository into a tree.
type extraction struct {
	tree    *Tree
	dir     string     // the user's path at which the commit has its root
	user    repository // with the user's index
	private repository // with the commit's
}

// extract writes a commit's files into the tree, with those of its submodules. It
// goes through a private index, as `git archive` drops export-ignore files.
//
// A sparse checkout stays sparse, so a partial clone fetches only the changed
// files that the user has checked out, and those at one go.
func (t *Tree) extract(ctx context.Context, repo repository, dir, commit string) error {
	private, err := t.ws.private(ctx, repo)
	if err != nil {
		return err
	}
	x := extraction{t, dir, repo, private}
	filters := repo.filters(ctx)
	entries, err := x.writeStored(ctx, commit, filters)
	if err != nil {
		return err
	}
	if err := x.matchForms(ctx, entries, filters); err != nil {
		return err
	}
	for _, e := range entries {
		switch e.mode {
		case linkMode:
			err = t.redirectLink(x.userPath(e.name))
		case submoduleMode:
			err = x.extractSubmodule(ctx, e)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
	}
	return nil
}

func (x extraction) userPath(name string) string { return filepath.Join(x.dir, name) }

func (x extraction) scratchPath(name string) string { return x.tree.scratchPath(x.userPath(name)) }

// writeStored writes the commit's files as git stores them, past no filter, and
// returns those that it wrote.
func (x extraction) writeStored(ctx context.Context, commit string, filters []string) ([]entry, error) {
	gitDir, err := x.user.path(ctx, "--git-dir")
	if err = errors.Join(err, os.MkdirAll(x.scratchPath("."), 0o777)); err != nil {
		return nil, err
	}
	repo := x.private.with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+x.scratchPath(".")).without(filters)
	if _, err := repo.run(ctx, "read-tree", "--reset", "-u", commit); err != nil {
		return nil, err
	}
	entries, err := repo.entries(ctx)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.sparse && !exists(x.userPath(e.name)) })
	var present []string // in the working tree, in spite of its patterns
	for _, e := range entries {
		if e.sparse {
			present = append(present, e.name)
		}
	}
	if err != nil || len(present) == 0 {
		return entries, err
	}
	if _, err := repo.runOn(ctx, present, "update-index", "--no-skip-worktree", "-z", "--stdin"); err != nil {
		return nil, err
	}
	_, err = repo.runOn(ctx, present, "checkout-index", "--force", "-z", "--stdin")
	return entries, err
}

// extractSubmodule looks for the commit where the submodule is now, and then where
// git keeps one that has been moved or removed.
func (x extraction) extractSubmodule(ctx context.Context, e entry) error {
	dir := x.userPath(e.name)
	if files, err := os.ReadDir(dir); err == nil && len(files) == 0 {
		return nil // the user has not checked it out either
	}
	for _, repo := range x.submoduleHomes(ctx, e) {
		private, err := x.tree.ws.private(ctx, repo)
		if err != nil {
			continue
		}
		if _, err := private.run(ctx, "cat-file", "-e", e.object); err == nil {
			return x.tree.extract(ctx, repo, dir, e.object)
		}
	}
	x.tree.lack(dir, fmt.Sprintf("commit %.10s of the submodule %s is not in this clone", e.object, e.name),
		"fetch it in the submodule, or check the base out once with `git submodule update --init`")
	return ctx.Err()
}

func (x extraction) submoduleHomes(ctx context.Context, e entry) (homes []repository) {
	if dir := x.userPath(e.name); exists(filepath.Join(dir, ".git")) {
		homes = append(homes, repository{dir: dir})
	}
	// Git names a submodule's folder as .gitmodules does. A failure lists none.
	paths, _ := x.user.run(ctx, "config", "-z", "--file", x.scratchPath(".gitmodules"), "--get-regexp",
		`^submodule\..*\.path$`)
	for _, record := range records(paths) {
		key, path, _ := strings.Cut(record, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if path != e.name || !filepath.IsLocal(name) {
			continue
		}
		if gitDir, err := x.user.path(ctx, "--git-path", "modules/"+name); err == nil && exists(gitDir) {
			dir := x.scratchPath(e.name)
			homes = append(homes, repository{dir: dir}.with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+dir))
		}
	}
	current, _ := x.user.entries(ctx)
	for _, other := range current {
		dir := x.userPath(other.name)
		if other.mode == submoduleMode && other.name != e.name && exists(filepath.Join(dir, ".git")) {
			homes = append(homes, repository{dir: dir})
		}
	}
	return homes
}

// redirectLink treats a link that git has checked out as a copied one is treated.
func (t *Tree) redirectLink(path string) error {
	link := t.scratchPath(path)
	target, err := os.Readlink(link)
	if err != nil {
		return nil //nolint:nilerr // without core.symlinks it is a plain file
	}
	return errors.Join(os.Remove(link), os.Symlink(t.linkTarget(path, target), link))
}
