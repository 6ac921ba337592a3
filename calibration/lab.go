package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed subject
var subject embed.FS

// knobs are the values of subject/knobs.go.
type knobs struct {
	computing, others int
	hidden            bool
	// restated words the knobs differently, so that every benchmark reads changed code.
	restated bool
}

// A lab is a git repository of the subject, with a copy of its one commit for
// the rivals to build.
type lab struct {
	dir, head, base string
	whet, benchstat string
	pace            pace
	hyperfineTime   time.Duration
}

func newLab(ctx context.Context, c config) (*lab, error) {
	dir, err := os.MkdirTemp("", "calibration")
	if err != nil {
		return nil, err
	}
	l := &lab{dir: dir, head: filepath.Join(dir, "head"), base: filepath.Join(dir, "base"), benchstat: filepath.Join(dir, "benchstat")}
	l.whet, l.hyperfineTime = c.whet, c.hyperfineTime
	err = l.prepare(ctx)
	if err == nil && c.has(commands) {
		err = l.prepareCommand(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return l, nil
}

func (l *lab) prepare(ctx context.Context) error {
	files, err := fs.Sub(subject, "subject")
	if err != nil {
		return err
	}
	if err := os.CopyFS(l.head, files); err != nil {
		return err
	}
	steps := [][]string{
		{".", "go", "build", "-o", l.benchstat, "golang.org/x/perf/cmd/benchstat"},
		{l.head, "go", "mod", "init", "github.com/whet/whet/calibration/subject"},
		{l.head, "git", "init", "-q"},
		{l.head, "git", "add", "."},
		{l.head, "git", "-c", "user.name=calibration", "-c", "user.email=calibration@example.com", "commit", "-qm", "base"},
		{l.head, "git", "clone", "-q", ".", l.base},
	}
	if l.whet == "" {
		l.whet = filepath.Join(l.dir, "whet")
		steps = append(steps, []string{".", "go", "build", "-o", l.whet, "github.com/whet/whet/cmd/whet"})
	}
	// The first run of each tool fills the build cache.
	steps = append(steps, []string{l.head, l.whet, "bench", "--bench=Hash"}, []string{l.base, "go", "test", "-run=^$"})
	for _, step := range steps {
		if _, err := command(ctx, step[0], step[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// prepareCommand sizes the command's work, and has whet fill the build cache for it.
func (l *lab) prepareCommand(ctx context.Context) error {
	if _, err := command(ctx, l.head, l.whet, "bench", "--budget=100ms", "--exec="+commandPackage); err != nil {
		return err
	}
	return l.learnPace(ctx)
}

// change sets the head's knobs, and gives it unrelated code of a random size,
// which moves the subject's functions and data as any real change would.
func (l *lab) change(k knobs, seed uint64) error {
	r := rand.New(rand.NewPCG(seed, 1))
	var src strings.Builder
	declaration := "var (\n\tcomputing = %d\n\tothers = %d\n\thidden = %v\n)\n"
	if k.restated {
		declaration = "var computing, others, hidden = %d, %d, %v\n"
	}
	fmt.Fprintf(&src, "package subject\n\n"+declaration, k.computing, k.others, k.hidden)
	fmt.Fprintf(&src, "\nvar table = [%d]uint64{1}\n\nfunc init() { unrelated(1) }\n\nfunc unrelated(x uint64) {\n", 1+r.IntN(500))
	for range 1 + r.IntN(200) {
		fmt.Fprintf(&src, "\ttable[x%%uint64(len(table))] += x * %d\n", r.Uint32())
	}
	return os.WriteFile(filepath.Join(l.head, "knobs.go"), []byte(src.String()+"}\n"), 0o600)
}

// command returns the standard output. Status 1 is no error for whet, which
// gives it for a regression.
func command(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil && (len(args) < 2 || args[1] != "bench" || cmd.ProcessState.ExitCode() != 1) {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}
