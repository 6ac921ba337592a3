package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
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
// taken for the user's change. As in a real checkout, ignored files stay, unless
// the set-up command makes them anew. [Tree.Doubts] says where that may mislead.
func (w *Workspace) Checkout(ctx context.Context, name string) (*Tree, Revision, error) {
	rev, err := w.resolveRevision(ctx, name)
	if err != nil {
		return nil, rev, err
	}
	if !w.tracked && w.project.git.ignores(ctx, w.Dir) {
		return nil, rev, fmt.Errorf("git ignores %s, so no revision has a version of it; commit the module, "+
			"or give it a repository of its own", w.Dir)
	}
	native := ""
	if w.hasC {
		native = rev.Commit + digestNative(w.shared)
	}
	tree := w.newTree("base", native)
	if err := tree.extract(ctx, w.project.git, w.project.gitRoot, rev.Commit); err != nil {
		return nil, rev, fmt.Errorf("check out %s: %w", name, err)
	}
	if err := errors.Join(tree.standInForGit(ctx, rev.Commit), tree.addUnversioned(ctx)); err != nil {
		return nil, rev, fmt.Errorf("prepare the copy of %s: %w", name, err)
	}
	return tree, rev, nil
}

func (r repository) ignores(ctx context.Context, path string) bool {
	_, err := r.run(ctx, "check-ignore", "--quiet", path)
	return err == nil
}

func (w *Workspace) resolveRevision(ctx context.Context, name string) (Revision, error) {
	rev := Revision{Name: name}
	if _, err := w.project.git.run(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return rev, fmt.Errorf("--base needs a git repository; without one, "+
			"save two runs of go test -bench for `whet compare`\n%w", err)
	}
	ask := func(args ...string) string {
		out, _ := w.project.git.run(ctx, args...) // a failure prints nothing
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
	isBranch := strings.HasPrefix(ref, "refs/heads/") || strings.HasPrefix(ref, "refs/remotes/")
	if isBranch && name != "HEAD" {
		fork = ask("merge-base", rev.Commit, "HEAD")
	}
	const deepen = "this clone is shallow: " +
		"deepen it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, " +
		"or in GitHub Actions check out with `fetch-depth: 0`"
	switch shallow := fork == "" && ask("rev-parse", "--is-shallow-repository") == "true"; {
	case ctx.Err() != nil:
		return rev, ctx.Err()
	case rev.Commit == "" && shallow:
		return rev, fmt.Errorf("unknown revision %q; %s", name, deepen)
	case rev.Commit == "" && commitOf("HEAD") == "":
		return rev, fmt.Errorf("unknown revision %q: the repository has no commits yet; "+
			"commit the code to compare with", name)
	case rev.Commit == "":
		return rev, fmt.Errorf("unknown revision %q in %s; give a branch, tag or commit that `git log --all` shows, "+
			"or fetch it", name, w.project.gitRoot)
	case shallow:
		return rev, fmt.Errorf("cannot find where HEAD left %s; %s", rev.Name, deepen)
	case fork != "" && fork != rev.Commit:
		rev.Commit, rev.MergeBase = fork, true
	}
	return rev, nil
}
