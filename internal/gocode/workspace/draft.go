package workspace

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/workspace/replica"
)

// A Draft is a copy for someone else's command to edit. No link in it leads outside, and
// its git repository shares nothing with the user's. It does not confine the command.
type Draft struct {
	tree     *Tree
	snapshot *Snapshot
	changes  []Change
	start    map[string]string // the state of each file and folder before the command
}

// The states of a path that is not a plain file, whose state is its digest.
const (
	folderState  = "folder"
	specialState = "special"
)

// Draft sets out a version, and commits it, so that `git diff` there shows what a command did.
func (s *Snapshot) Draft(ctx context.Context, changes []Change) (*Draft, error) {
	tree, err := s.setOut(ctx, s.tree.ws, "draft", changes)
	if err != nil {
		return nil, err
	}
	d := &Draft{tree: tree, snapshot: s, changes: changes}
	if err := errors.Join(d.cutOutwardLinks(), d.startRepository(ctx)); err != nil {
		return nil, err
	}
	d.start, err = d.states()
	return d, err
}

// cutOutwardLinks turns a link to a file outside into a copy, and removes one to anything else.
func (d *Draft) cutOutwardLinks() error {
	var outward []string
	err := d.tree.unedited().walk(func(file string) {
		if target, err := os.Readlink(file); err == nil && !within(resolve(filepath.Dir(file), target), d.tree.root) {
			outward = append(outward, file)
		}
	})
	for _, link := range outward {
		var content []byte
		info, statErr := os.Stat(link)
		if statErr == nil && info.Mode().IsRegular() && info.Size() <= maxIgnoredBytes {
			content, _ = os.ReadFile(link) // what cannot be read is left out
		}
		err = errors.Join(err, os.Remove(link))
		if content != nil && err == nil {
			err = os.WriteFile(link, content, info.Mode().Perm()|0o600)
		}
	}
	return err
}

// startRepository replaces the stand-in, which borrows the user's objects.
func (d *Draft) startRepository(ctx context.Context) error {
	root := d.tree.scratchPath(d.tree.ws.PatchRoot())
	if err := replica.RemoveAll(filepath.Join(root, ".git")); err != nil {
		return err
	}
	repo := repository{dir: root}.configured("commit.gpgSign=false", "core.safecrlf=false").with(d.gitCeiling(),
		"GIT_AUTHOR_NAME=whet", "GIT_AUTHOR_EMAIL=whet@localhost", "GIT_COMMITTER_NAME=whet", "GIT_COMMITTER_EMAIL=whet@localhost")
	for _, step := range [][]string{{"init", "--quiet", "--template="}, {"add", "--all"}, {"commit", "--quiet", "--message=The code so far"}} {
		if _, err := repo.run(ctx, step...); err != nil {
			break // a command can edit files without git
		}
	}
	return ctx.Err()
}

// gitCeiling keeps git from finding a repository above the copy.
func (d *Draft) gitCeiling() string { return "GIT_CEILING_DIRECTORIES=" + filepath.Dir(d.tree.root) }

func (d *Draft) states() (map[string]string, error) {
	states := map[string]string{}
	err := filepath.WalkDir(d.tree.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unlessUnreadable(err)
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case entry.IsDir():
			states[path] = folderState
		case entry.Type().IsRegular():
			states[path] = digestPath(path, false)
		default:
			states[path] = specialState
		}
		return nil
	})
	return states, err
}

// Run runs a shell command in the copy of the working directory. Both of its outputs go to one
// writer. When it ends, or ctx does, so does all that it started.
func (d *Draft) Run(ctx context.Context, line, input string, output io.Writer) error {
	// Unlike a pipe, a file needs no reader.
	name := d.tree.ws.TempFile("input")
	if err := os.WriteFile(name, []byte(input), 0o600); err != nil {
		return err
	}
	stdin, err := os.Open(name)
	if err != nil {
		return err
	}
	defer stdin.Close()
	cmd := d.tree.shell(ctx, line)
	cmd.Env = append(cmd.Env, d.gitCeiling())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, output, output
	family := proc.NewFamily(cmd, name)
	err = cmd.Run()
	if cmd.Process != nil {
		family.Kill()
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// A Stray is something that a command changed in a draft, and that is no [Change].
type Stray struct {
	Path  string // the user's, of a file or of a new folder
	IsNew bool
}

// Edits returns what has changed in the draft, sorted. The changes are of the plain files
// below the patch's root that isWanted picks by the user's path, and the rest are strays.
func (d *Draft) Edits(isWanted func(file string) bool) (changes []Change, strays []Stray, _ error) {
	now, err := d.states()
	if err != nil {
		return nil, nil, err
	}
	all := maps.Clone(now)
	maps.Copy(all, d.start)
	var others []string
	for _, path := range slices.Sorted(maps.Keys(all)) {
		before, after, file := d.start[path], now[path], d.tree.UserPath(path)
		switch isFolder := before == folderState || after == folderState; {
		case before == after, isFolder && (before == "" || after == ""):
		case isFolder || after == specialState || !isWanted(file) || !d.snapshot.mayChange(file):
			others = append(others, path)
		default:
			c := Change{File: file, Old: d.snapshot.ReadFile(d.changes, file)}
			if after != "" {
				if c.New, err = os.ReadFile(path); err != nil {
					return nil, nil, d.tree.userError(err)
				}
			}
			changes = append(changes, c)
		}
	}
	for _, path := range others {
		strays = append(strays, d.strayAt(path, changes))
	}
	return changes, slices.Compact(strays), nil
}

// mayChange is like [Tree.Editable], for the user's path of a file that need not exist.
func (s *Snapshot) mayChange(file string) bool {
	path := s.tree.scratchPath(file)
	for !exists(path) && within(path, s.tree.root) {
		path = filepath.Dir(path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && resolved == path && within(path, s.tree.root) && within(file, s.tree.ws.PatchRoot())
}

// strayAt names a file by the outermost new folder that holds it and none of the changes.
func (d *Draft) strayAt(path string, changes []Change) Stray {
	for {
		dir := filepath.Dir(path)
		holdsChange := slices.ContainsFunc(changes, func(c Change) bool { return within(c.File, d.tree.UserPath(dir)) })
		if d.start[dir] != "" || holdsChange || !within(dir, d.tree.root) {
			return Stray{Path: d.tree.UserPath(path), IsNew: d.start[path] == ""}
		}
		path = dir
	}
}

// shell prepares a command line to run in the copy of the working directory.
func (t *Tree) shell(ctx context.Context, line string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return t.command(ctx, t.Dir(), "cmd", "/C", line)
	}
	return t.command(ctx, t.Dir(), "sh", "-c", line)
}

var plainFirstWord = lazy.Regexp(`^\s*([\w./+@-]+)(\s|$)`)

// MissingProgram returns the first word of a shell command, if the shell would find no such
// program to run in a draft. Where it cannot tell, it returns "".
func (s *Snapshot) MissingProgram(ctx context.Context, line string) string {
	match := plainFirstWord().FindStringSubmatch(line)
	if match == nil || runtime.GOOS == "windows" || strings.ContainsAny(line, "(\n") || strings.Contains(line, "||") {
		return ""
	}
	test := "command -v -- "
	if strings.Contains(match[1], "/") {
		test = "test -x "
	}
	if _, failed := errors.AsType[*exec.ExitError](s.tree.shell(ctx, test+match[1]).Run()); failed && ctx.Err() == nil {
		return match[1]
	}
	return ""
}
