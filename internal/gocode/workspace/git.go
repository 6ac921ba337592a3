package workspace

import (
	"context"
	"crypto/sha1"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/proc"
)

// A repository says how to run git on one.
type repository struct {
	dir      string   // the working directory
	env      []string // added to the user's, less the variables that name a repository
	settings []string // for -c
}

// findRepository returns the repository around dir, and its root or "".
//
// A hook's GIT_DIR makes git take any working directory for the root, so the
// environment is asked only where the folders lead to no repository.
func findRepository(ctx context.Context, dir string) (_ repository, root string) {
	candidates := []repository{{dir: dir}}
	if gitDir, work := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE"); gitDir != "" {
		named := repository{dir: dir}.with("GIT_DIR="+resolve(dir, gitDir), "GIT_WORK_TREE="+resolve(dir, work))
		candidates = append(candidates, named)
	}
	for _, repo := range candidates {
		if out, err := repo.run(ctx, "rev-parse", "--show-toplevel"); err == nil {
			if repo.dir, err = realPath(strings.TrimSuffix(out, "\n")); err == nil {
				return repo, repo.dir
			}
		}
	}
	return candidates[0], ""
}

func (r repository) with(env ...string) repository {
	r.env = slices.Concat(r.env, env)
	return r
}

func (r repository) configured(settings ...string) repository {
	r.settings = slices.Concat(r.settings, settings)
	return r
}

// run runs a command with hooks off, and none of git's optional writes.
func (r repository) run(ctx context.Context, args ...string) (string, error) {
	return r.runOn(ctx, nil, args...)
}

// runOn is like run, for a command that reads names under -z --stdin.
func (r repository) runOn(ctx context.Context, names []string, args ...string) (string, error) {
	readOnly := []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.splitIndex=false", "gc.auto=0",
		"maintenance.auto=false",
	}
	for _, setting := range slices.Concat(readOnly, r.settings) {
		args = append([]string{"-c", setting}, args...)
	}
	cmd := proc.Command(ctx, "git", args...)
	cmd.Dir = r.dir
	cmd.Env = slices.Concat(withoutRepository(cmd.Environ()), []string{"GIT_OPTIONAL_LOCKS=0"}, r.env)
	if len(names) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(names, "\x00") + "\x00")
	}
	out, err := output(ctx, cmd)
	return string(out), err
}

// path returns the absolute path of one of git's own files.
func (r repository) path(ctx context.Context, option ...string) (string, error) {
	out, err := r.run(ctx, append([]string{"rev-parse"}, option...)...)
	return resolve(r.dir, strings.TrimSuffix(out, "\n")), err
}

// listFiles runs ls-files. It keeps a sparse index sparse, since to expand one git
// writes trees, and so touches the packs that hold them.
func (r repository) listFiles(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, append([]string{"ls-files", "-z", "--sparse"}, args...)...)
	if err != nil { // the flag is new in git 2.35
		out, err = r.run(ctx, append([]string{"ls-files", "-z"}, args...)...)
	}
	return records(out), err
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// withoutRepository drops the variables by which git tells a hook of its
// repository: those of `git rev-parse --local-env-vars`, and of a push. Settings
// given with -c stay, as they do when git enters a submodule.
func withoutRepository(env []string) []string {
	local := strings.Fields(`GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_COMMON_DIR GIT_CONFIG GIT_DIR GIT_GRAFT_FILE
		GIT_IMPLICIT_WORK_TREE GIT_INDEX_FILE GIT_INTERNAL_SUPER_PREFIX GIT_NAMESPACE GIT_NO_REPLACE_OBJECTS
		GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_QUARANTINE_PATH GIT_REPLACE_REF_BASE GIT_SHALLOW_FILE GIT_WORK_TREE`)
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(local, name)
	})
}

// private returns the repository with an empty index in the scratch folder, which
// also takes the objects that a partial clone has yet to fetch, and those of Git LFS.
func (w *Workspace) private(ctx context.Context, repo repository) (repository, error) {
	objects := w.TempFile("objects")
	private := repo.with("GIT_INDEX_FILE="+w.TempFile("index"), "GIT_OBJECT_DIRECTORY="+objects)
	private = private.configured("index.sparse=false", "submodule.recurse=false", "lfs.storage="+w.TempFile("lfs"))
	return private, repo.lendObjects(ctx, objects)
}

// lendObjects makes an object folder that reads the repository's, and takes all writes.
func (r repository) lendObjects(ctx context.Context, dir string) error {
	objects, err := r.path(ctx, "--git-path", "objects")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, "info"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(filepath.ToSlash(objects)+"\n"), 0o600)
}

// standInForGit gives the copy a repository of its own, with only a HEAD, since
// tests often find their files by the git root.
func (t *Tree) standInForGit(ctx context.Context, commit string) error {
	repo := t.ws.project.git
	dir := filepath.Join(t.scratchPath(repo.dir), ".git")
	head, err := repo.run(ctx, "rev-parse", "--verify", commit)
	if err != nil || len(head) != len("\n")+2*sha1.Size {
		head = "ref: refs/heads/main\n"
	}
	return errors.Join(
		repo.lendObjects(ctx, filepath.Join(dir, "objects")),
		os.MkdirAll(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte(head), 0o600),
	)
}

// gitFiles returns the files that git would commit outside the modules, and
// the files and folders that it ignores.
func (p *project) gitFiles(ctx context.Context) (listed []string, ignored map[string]bool, err error) {
	if p.gitRoot == "" {
		return nil, nil, nil
	}
	list := func(args ...string) (paths []string) {
		names, listErr := p.git.listFiles(ctx, args...)
		err = errors.Join(err, listErr)
		for _, path := range names {
			paths = append(paths, filepath.Join(p.gitRoot, path))
		}
		return paths
	}
	// A repository that tracks none of the module, such as a home folder's, is
	// not the project's.
	listed = list("--cached")
	if !slices.ContainsFunc(listed, p.inModule) {
		return nil, nil, err
	}
	listed = append(listed, list("--others", "--exclude-standard")...)
	ignored = map[string]bool{}
	for _, path := range list("--others", "--ignored", "--exclude-standard", "--directory") {
		ignored[path] = true
	}
	return slices.DeleteFunc(listed, p.inModule), ignored, err
}
