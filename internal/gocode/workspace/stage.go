package workspace

// This file gives a command a place to run.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/workspace/replica"
)

// A Stage is where a command runs: a copy of the working tree's files, and of any others
// that its links or the command's arguments name. Each run finds it the same, whichever version runs.
//
// Each of the user's paths is at the same path below the stage's root, so that a relative
// path that leaves the project stays on the stage.
type Stage struct {
	// Output is a folder for what a run prints.
	Output string

	head      *Tree
	dir       string
	files     *replica.Replica
	args      []string
	words     []string          // in the arguments: they look like absolute paths, and were taken for none
	isAdded   map[string]bool   // the user's paths that are on the stage with all that they hold
	links     map[string]string // the user's links that are on the stage, and the places that they lead to
	addedSize int64             // of the files that are not the project's
}

// NewStage prepares one for a command with these arguments. Its files are copied on first use.
func (w *Workspace) NewStage(args []string) (*Stage, error) {
	s := &Stage{Output: w.TempFile("output"), head: w.Head, dir: w.TempFile("stage")}
	s.files, s.isAdded, s.links = replica.New(s.dir), map[string]bool{}, map[string]string{}
	for _, folder := range []string{s.tmp(), s.cache(), s.pathOf(w.Dir)} {
		s.files.AddFolder(folder)
	}
	err := s.head.Use(func(OnDisk) error { return s.addProject() })
	if err := errors.Join(err, os.Mkdir(s.Output, 0o700)); err != nil {
		return nil, err
	}
	for _, arg := range args {
		staged, err := s.addArgument(arg)
		if errors.Is(err, errTooMuch) {
			err = fmt.Errorf("%w; name fewer", err)
		}
		if err != nil {
			return nil, fmt.Errorf("copy %s for the command: %w", arg, err)
		}
		s.args = append(s.args, staged)
	}
	return s, nil
}

func (s *Stage) root() string  { return filepath.Join(s.dir, "root") }
func (s *Stage) tmp() string   { return filepath.Join(s.dir, "tmp") }
func (s *Stage) cache() string { return filepath.Join(s.dir, "cache") }

// pathOf returns where an absolute path of the user's is on the stage.
func (s *Stage) pathOf(path string) string {
	volume := filepath.VolumeName(path)
	return filepath.Join(s.root(), strings.TrimSuffix(volume, ":"), path[len(volume):])
}

// UserText turns the stage's paths in a message into the user's.
func (s *Stage) UserText(text string) string { return strings.ReplaceAll(text, s.root(), "") }

// Command puts the stage back as it was, and prepares a binary of a version's main package to run on it.
func (s *Stage) Command(ctx context.Context, version *Tree, pkg *Package, binary Binary) (*exec.Cmd, error) {
	if i := slices.IndexFunc(s.words, exists); i >= 0 {
		return nil, fmt.Errorf("the command made the real %s, which was not taken for a path; remove it, and name a place in a folder that exists", s.words[i])
	}
	if err := s.restore(); err != nil {
		return nil, fmt.Errorf("put the command's files back as they were: %w", err)
	}
	// Every version gets the same path, as a program may print its own.
	program := filepath.Join(s.Output, "bin", programName(pkg))
	if err := errors.Join(os.RemoveAll(program), os.MkdirAll(filepath.Dir(program), 0o700), os.Link(binary.Path, program)); err != nil {
		return nil, err
	}
	ws := s.head.ws
	cmd := version.command(ctx, s.pathOf(ws.Dir), program, s.args...)
	cmd.Args[0] = programName(pkg)
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
		cmd.Env = append(cmd.Env, name+"="+s.tmp())
	}
	// A cache would make later runs unlike the first. That of the go command is no part of the program.
	cmd.Env = append(cmd.Env, "XDG_CACHE_HOME="+s.cache(), "GOCACHE="+ws.tool.GOCACHE)
	if ws.project.work != "" {
		cmd.Env = append(cmd.Env, "GOWORK="+s.pathOf(ws.project.work))
	}
	return cmd, nil
}

func (s *Stage) restore() error {
	changed := s.files.Changed()
	if len(changed) == 0 {
		return s.files.Restore(nil)
	}
	return s.head.Use(func(OnDisk) error { return s.files.Restore(changed) })
}

// Written returns a digest of each file that the last run changed, made or removed, by the
// path that the user would type. It leaves out temporary files and caches.
func (s *Stage) Written() map[string]string {
	digests := map[string]string{}
	for _, changed := range s.files.Changed() {
		if !within(changed, s.root()) {
			continue
		}
		_ = filepath.WalkDir(changed, func(path string, _ fs.DirEntry, _ error) error {
			name, _ := filepath.Rel(s.pathOf(s.head.ws.Dir), path) // both are absolute
			digests[name] = digestEntry(path)
			return nil
		})
	}
	return digests
}

// WrittenPath returns where a file that [Stage.Written] names is.
func (s *Stage) WrittenPath(name string) string { return filepath.Join(s.pathOf(s.head.ws.Dir), name) }

// digestEntry digests a file's mode and content, a link's target, or that there is nothing.
func digestEntry(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "gone"
	case info.Mode().IsRegular():
		return fmt.Sprint(info.Mode(), DigestFile(path))
	}
	target, _ := os.Readlink(path) // only a link has one
	return fmt.Sprint(info.Mode(), target)
}

// DigestFile returns a digest of a file's content.
func DigestFile(path string) string { return digestPath(path, false) }

// KeepInput copies a file of the user's, or all that a pipe gives, and returns the copy's path.
func (w *Workspace) KeepInput(name string) (string, error) {
	from, err := os.Open(resolve(w.Dir, name))
	if err != nil {
		return "", err
	}
	defer from.Close()
	kept := w.TempFile("input")
	to, err := os.Create(kept)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(to, io.LimitReader(from, maxNamedBytes))
	if size == maxNamedBytes {
		err = fmt.Errorf("%s holds over %d GiB; give a smaller file", name, maxNamedBytes>>30)
	}
	return kept, errors.Join(err, to.Close())
}
