package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/rewrite/keep"
)

const keepFlag = "keep"

// keepTakes lists the flags that mean something beside --keep, which measures nothing.
var keepTakes = []string{
	keepFlag, "tests", "exec", "stdin", "exit-status", "json", "timeout", "short", "setup",
	"tags", "gcflags", "ldflags", "asmflags", "mod", "pgo", "race", "trimpath", "benchmem", "run",
}

func addKeepFlag(cmd *cobra.Command) {
	cmd.Flags().String(keepFlag, "", "write the test or command out as a benchmark in this new `file`, or - for standard output")
}

// keep is bench --keep.
func (a *app) keep(cmd *cobra.Command, j *job) error {
	if err := checkKeepFlags(cmd, j); err != nil {
		return err
	}
	req := keep.Request{Patience: j.opts.Timeout, Short: j.opts.Short, Args: j.opts.Args}
	kept := render.Kept{}
	if path := cmd.Flag(keepFlag).Value.String(); !isStdout(path) {
		file, err := newFile(path)
		if err != nil {
			return fmt.Errorf("--keep: %w", err)
		}
		req.File, kept.File = file, path
	}
	stdin, err := resolvedInput(j.opts.Stdin)
	if err != nil {
		return fmt.Errorf("--stdin: %w", err)
	}
	kept.Benchmark, err = inWorkspace(cmd.Context(), a, j, func(ws *workspace.Workspace) (*keep.Benchmark, error) {
		req.Status = j.opts.Status
		if j.opts.Exec != "" {
			exec := keep.Exec{Line: j.opts.Exec, Stdin: stdin, Tags: j.build.Tags, Status: j.opts.ExitStatus}
			return keep.Command(cmd.Context(), ws.Head, exec, req)
		}
		return keep.Test(cmd.Context(), ws.Head, j.packages(), j.opts.Tests, req)
	})
	if err != nil {
		return err
	}
	kept.Command = goTestCommand(j, kept.Benchmark)
	return a.writeKept(kept, j.json)
}

func checkKeepFlags(cmd *cobra.Command, j *job) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains(keepTakes, f.Name) {
			err = fmt.Errorf("--keep writes a benchmark and measures nothing; leave --%s out", f.Name)
		}
	})
	if j.opts.Tests == "" && j.opts.Exec == "" {
		return errors.New("--keep writes a test or a command out as a benchmark; choose one with --tests or --exec")
	}
	return err
}

// newFile returns the real path of a file that does not exist and can be made.
func newFile(path string) (string, error) {
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s exists, and is never overwritten; give a new _test.go file in the package's folder", path)
	}
	if err := checkFile(path); err != nil {
		return "", err
	}
	dir, err := resolvedInput(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// resolvedInput returns an absolute path with no links, and "" for none.
func resolvedInput(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func goTestCommand(j *job, b *keep.Benchmark) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	words := []string{"go", "test", "-run", quote("^$"), "-bench", quote(b.Pattern)}
	if j.build.Tags != "" {
		words = append(words, "-tags", quote(j.build.Tags))
	}
	if j.opts.Short {
		words = append(words, "-short")
	}
	dir := filepath.ToSlash(b.Dir)
	if filepath.IsLocal(dir) && dir != "." {
		dir = "./" + dir
	}
	if strings.ContainsAny(dir, " '\"$") {
		dir = quote(dir)
	}
	if words = append(words, dir); len(j.opts.Args) > 0 {
		words = append(words, "-args")
	}
	for _, arg := range j.opts.Args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

func (a *app) writeKept(kept render.Kept, asJSON bool) error {
	if kept.File != "" {
		if err := saveNewFile(kept.File, kept.Source); err != nil {
			return fmt.Errorf("--keep: %w", err)
		}
	}
	switch {
	case asJSON:
		return render.JSON(a.stdout, kept)
	case kept.File != "":
		return render.KeptText(a.stdout, kept)
	}
	if _, err := io.WriteString(a.stdout, kept.Source); err != nil {
		return err
	}
	return render.KeptText(a.stderr, kept)
}

// saveNewFile fails if the file has come to exist, and leaves none that it can't finish.
func saveNewFile(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
