package workspace

import (
	"context"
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
	tree := w.newTree("base")
	if err := w.extract(ctx, w.project.gitRoot, rev.Commit, tree.scratchPath(w.project.gitRoot)); err != nil {
		return nil, rev, fmt.Errorf("check out %s: %w", name, err)
	}
	if err := tree.copyIn(ctx, w.ignored); err != nil {
		return nil, rev, err
	}
	return tree, rev, tree.relocate()
}

func (w *Workspace) resolveRevision(ctx context.Context, name string) (Revision, error) {
	rev := Revision{Name: name}
	if _, err := git(ctx, w.Dir, "", "rev-parse", "--show-toplevel"); err != nil {
		return rev, fmt.Errorf("--base needs a git repository: %w", err)
	}
	ask := func(args ...string) string {
		out, _ := git(ctx, w.Dir, "", args...) // a failure prints nothing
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
	case rev.Commit == "":
		return rev, fmt.Errorf("unknown revision %q in %s; give a branch, tag or commit that `git log --all` shows, or fetch it", name, w.project.gitRoot)
	case shallow:
		return rev, fmt.Errorf("cannot find where HEAD left %s; %s", rev.Name, deepen)
	case fork != "" && fork != rev.Commit:
		rev.Commit, rev.MergeBase = fork, true
	}
	return rev, nil
}

// extract writes a commit's files below dest, with those of its submodules. It
// goes through a private index, as `git archive` drops export-ignore files.
func (w *Workspace) extract(ctx context.Context, repo, commit, dest string) error {
	index := w.TempFile("index")
	if _, err := git(ctx, repo, index, "read-tree", commit); err != nil {
		return err
	}
	if _, err := git(ctx, repo, index, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dest)+"/"); err != nil {
		return err
	}
	entries, err := git(ctx, repo, index, "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		meta, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(meta) // mode, object, stage
		if len(fields) == 3 && fields[0] == "160000" && exists(filepath.Join(repo, path, ".git")) {
			if err := w.extract(ctx, filepath.Join(repo, path), fields[1], filepath.Join(dest, path)); err != nil {
				return fmt.Errorf("submodule %s: %w", path, err)
			}
		}
	}
	return nil
}

func findGitRoot(ctx context.Context, dir string) string {
	out, err := git(ctx, dir, "", "rev-parse", "--show-toplevel")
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
		out, listErr := git(ctx, p.gitRoot, "", append([]string{"ls-files", "-z"}, args...)...)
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
// With an index, that file stands in for the repository's own.
func git(ctx context.Context, dir, index string, args ...string) (string, error) {
	quiet := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false"}
	if index != "" {
		quiet = append(quiet, "-c", "core.sparseCheckout=false")
	}
	cmd := proc.Command(ctx, "git", append(quiet, args...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GIT_OPTIONAL_LOCKS=0")
	if index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	}
	out, err := output(ctx, cmd)
	return string(out), err
}
