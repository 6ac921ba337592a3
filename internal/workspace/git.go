package workspace

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/proc"
)

// A Revision is a commit, and how the user's name for it was understood.
type Revision struct {
	Name      string `json:"name"`
	Commit    string `json:"commit"`
	MergeBase bool   `json:"merge_base"` // Name is a branch that has moved on, and Commit is where HEAD left it
}

// Checkout copies a revision, and leaves the user's repository as it is.
//
// A branch stands for its merge base with HEAD, so that later work on it is not
// taken for the user's change. As in a real checkout, ignored files stay.
func (w *Workspace) Checkout(ctx context.Context, name string) (*Tree, Revision, error) {
	rev, err := w.resolveRevision(ctx, name)
	if err != nil {
		return nil, rev, err
	}
	native := ""
	if w.hasC {
		native = rev.Commit + digestNative(w.ignored)
	}
	tree := w.newTree("base", native)
	if err := tree.extract(ctx, w.project.gitRoot, rev.Commit); err != nil {
		return nil, rev, fmt.Errorf("check out %s: %w", name, err)
	}
	if err := tree.copyIn(ctx, w.ignored); err != nil {
		return nil, rev, err
	}
	return tree, rev, errors.Join(tree.standInForGit(ctx, rev.Commit), tree.relocate())
}

func (w *Workspace) resolveRevision(ctx context.Context, name string) (Revision, error) {
	rev := Revision{Name: name}
	if _, err := git(ctx, w.Dir, nil, "rev-parse", "--show-toplevel"); err != nil {
		return rev, fmt.Errorf("--base needs a git repository; without one, save two runs of go test -bench for `whet compare`\n%w", err)
	}
	ask := func(args ...string) string {
		out, _ := git(ctx, w.Dir, nil, args...) // a failure prints nothing
		return strings.TrimSpace(out)
	}
	commitOf := func(name string) string {
		return ask("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	}
	// A clone made for CI often has no local branch.
	if commitOf(name) == "" && commitOf("refs/remotes/origin/"+name) != "" {
		rev.Name = "origin/" + name
	}
	rev.Commit = commitOf(rev.Name)
	fork, ref := rev.Commit, ask("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", rev.Name)
	if name != "HEAD" && (strings.HasPrefix(ref, "refs/heads/") || strings.HasPrefix(ref, "refs/remotes/")) {
		fork = ask("merge-base", rev.Commit, "HEAD")
	}
	const deepen = "this clone is shallow: deepen it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or in GitHub Actions check out with `fetch-depth: 0`"
	switch shallow := fork == "" && ask("rev-parse", "--is-shallow-repository") == "true"; {
	case ctx.Err() != nil:
		return rev, ctx.Err()
	case rev.Commit == "" && shallow:
		return rev, fmt.Errorf("unknown revision %q; %s", name, deepen)
	case rev.Commit == "" && commitOf("HEAD") == "":
		return rev, fmt.Errorf("unknown revision %q: the repository has no commits yet; commit the code to compare with", name)
	case rev.Commit == "":
		return rev, fmt.Errorf("unknown revision %q in %s; give a branch, tag or commit that `git log --all` shows, or fetch it", name, w.project.gitRoot)
	case shallow:
		return rev, fmt.Errorf("cannot find where HEAD left %s; %s", rev.Name, deepen)
	case fork != "" && fork != rev.Commit:
		rev.Commit, rev.MergeBase = fork, true
	}
	return rev, nil
}

// extract writes a commit's files into the tree, with those of its submodules. It
// goes through a private index, as `git archive` drops export-ignore files.
func (t *Tree) extract(ctx context.Context, repo, commit string) error {
	private, err := t.ws.privateState(ctx, repo)
	if err != nil {
		return err
	}
	var entries string
	for _, args := range [][]string{
		{"read-tree", commit},
		{"checkout-index", "--all", "--prefix=" + filepath.ToSlash(t.scratchPath(repo)) + "/"},
		{"ls-files", "-z", "--stage"},
	} {
		if entries, err = git(ctx, repo, private, args...); err != nil {
			return err
		}
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		meta, name, _ := strings.Cut(entry, "\t")
		switch fields, path := strings.Split(meta, " "), filepath.Join(repo, name); { // mode, object, stage
		case fields[0] == "120000":
			err = t.redirectLink(path)
		case fields[0] == "160000" && exists(filepath.Join(path, ".git")):
			err = t.extract(ctx, path, fields[1])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// privateState returns the environment under which git keeps its index in the
// scratch folder, and also the objects that a partial clone has yet to fetch.
func (w *Workspace) privateState(ctx context.Context, repo string) ([]string, error) {
	objects := w.TempFile("objects")
	return []string{"GIT_INDEX_FILE=" + w.TempFile("index"), "GIT_OBJECT_DIRECTORY=" + objects}, borrowObjects(ctx, repo, objects)
}

// borrowObjects makes an object folder that reads the repository's, and takes all writes.
func borrowObjects(ctx context.Context, repo, dir string) error {
	objects, err := git(ctx, repo, nil, "rev-parse", "--git-path", "objects")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return err
	}
	alternate := filepath.ToSlash(resolve(repo, strings.TrimSuffix(objects, "\n"))) + "\n"
	return os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(alternate), 0o600)
}

// standInForGit gives the copy a repository of its own, with only a HEAD, since
// tests often find their files by the git root.
func (t *Tree) standInForGit(ctx context.Context, commit string) error {
	repo := t.ws.project.gitRoot
	dir := filepath.Join(t.scratchPath(repo), ".git")
	head, err := git(ctx, repo, nil, "rev-parse", "--verify", commit)
	if err != nil || len(head) != len("\n")+2*sha1.Size {
		head = "ref: refs/heads/main\n"
	}
	return errors.Join(
		borrowObjects(ctx, repo, filepath.Join(dir, "objects")),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte(head), 0o600),
	)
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

func findGitRoot(ctx context.Context, dir string) string {
	out, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return ""
	}
	root, err := realPath(strings.TrimSuffix(out, "\n"))
	if err != nil {
		return ""
	}
	return root
}

// gitFiles returns the files that git would commit outside the modules, and
// the files and folders that it ignores.
func (p *project) gitFiles(ctx context.Context) (listed []string, ignored map[string]bool, err error) {
	if p.gitRoot == "" {
		return nil, nil, nil
	}
	list := func(args ...string) (paths []string) {
		out, listErr := git(ctx, p.gitRoot, nil, append([]string{"ls-files", "-z"}, args...)...)
		err = errors.Join(err, listErr)
		for path := range strings.SplitSeq(out, "\x00") {
			if path != "" {
				paths = append(paths, filepath.Join(p.gitRoot, path))
			}
		}
		return paths
	}
	// A repository that tracks none of the module, such as a home folder's, is
	// not the project's.
	if listed = list("--cached"); !slices.ContainsFunc(listed, p.inModule) {
		return nil, nil, err
	}
	listed = append(listed, list("--others", "--exclude-standard")...)
	ignored = map[string]bool{}
	for _, path := range list("--others", "--ignored", "--exclude-standard", "--directory") {
		ignored[path] = true
	}
	return slices.DeleteFunc(listed, p.inModule), ignored, err
}

// git runs a command that writes nothing in the repository and runs no hook.
// private is from privateState, or nil.
func git(ctx context.Context, dir string, private []string, args ...string) (string, error) {
	settings := []string{"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.splitIndex=false", "gc.auto=0", "maintenance.auto=false"}
	if private != nil {
		settings = append(settings, "core.sparseCheckout=false")
	}
	for _, setting := range settings {
		args = append([]string{"-c", setting}, args...)
	}
	cmd := proc.Command(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), []string{"GIT_OPTIONAL_LOCKS=0"}, private)
	out, err := output(ctx, cmd)
	return string(out), err
}
