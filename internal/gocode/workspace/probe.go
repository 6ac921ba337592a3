package workspace

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/symbol"
)

// BuildInstead links a package's test binary with some files replaced or added,
// and without the package's own tests. With race it has the detector. Nothing changes on disk.
func (t *Tree) BuildInstead(ctx context.Context, pkg *Package, files map[string][]byte, race bool) (binary string, err error) {
	replace := map[string]string{}
	for _, file := range pkg.TestFiles() {
		replace[file] = ""
	}
	overlay, err := t.ws.writeOverlay(replace, files)
	if err != nil {
		return "", err
	}
	err = t.Use(func(disk OnDisk) (err error) {
		binary, err = disk.compileTests(ctx, pkg, fmt.Sprint("-race=", race), "-cover=false", "-pgo=off",
			"-overlay="+string(overlay), "-ldflags="+t.ws.linkerFlags(Build{}))
		return err
	})
	return binary, err
}

// writeOverlay stores files, and an index of them and of other replacements.
func (w *Workspace) writeOverlay(replace map[string]string, files map[string][]byte) (Overlay, error) {
	for path, content := range files {
		replace[path] = w.TempFile(filepath.Base(path))
		if err := os.WriteFile(replace[path], content, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	file := w.TempFile("overlay.json")
	return Overlay(file), os.WriteFile(file, index, 0o600)
}

// A Child is a program that runs in an empty folder of its own, and is spoken to
// through its standard input and output.
type Child struct {
	io.Writer
	io.Reader
	cmd    *exec.Cmd
	stderr errorLog
	ended  chan struct{}
}

// ChildOptions say how to start a child.
type ChildOptions struct {
	Env []string // more variables
	// Confined has the kernel refuse the child every way to change a file, and to reach the
	// network or another process. It needs [CanConfine].
	Confined bool
}

// StartChild runs a binary. The caller must wait for it.
func (t *Tree) StartChild(ctx context.Context, binary string, opts ChildOptions) (c *Child, err error) {
	dir := t.ws.TempFile("empty")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	c = &Child{cmd: t.command(ctx, dir, binary), ended: make(chan struct{})}
	c.cmd.Env, c.cmd.Stderr = append(c.cmd.Env, opts.Env...), &c.stderr
	if c.Writer, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if c.Reader, err = c.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	withholdDescriptors(c.cmd)
	if opts.Confined {
		return c, startConfined(c.cmd, c.ended)
	}
	return c, c.cmd.Start()
}

// Kill ends the child, and may be called while it is being read.
func (c *Child) Kill() { proc.Kill(c.cmd) }

// Wait returns the child's exit status, -1 after a signal, and the Go runtime's
// report of a crash, if it made one. Call it once.
func (c *Child) Wait() (status int, crash string) {
	_ = c.cmd.Wait() // the status says it
	proc.Kill(c.cmd)
	close(c.ended)
	_ = os.RemoveAll(c.cmd.Dir) // or else with the scratch folder
	c.stderr.endLine()
	return c.cmd.ProcessState.ExitCode(), c.stderr.crash
}

// RaceLog returns, after Wait, the race detector's first report, if it made one.
func (c *Child) RaceLog() string { return string(c.stderr.race) }

// An errorLog keeps the first line of a crash's report, and the first report of a race, out
// of all that a program logs.
type errorLog struct {
	crash string
	race  []byte
	line  []byte // the start of the one being written; the runtime writes each in many pieces
}

const (
	maxRaceReport = 64 << 10 // room for four deep stacks
	maxCrashLine  = 512      // more than a report would quote
)

func (l *errorLog) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if l.race != nil {
			l.race = appendUpTo(maxRaceReport, l.race, piece)
		}
		l.line = appendUpTo(maxCrashLine, l.line, piece)
		if bytes.HasSuffix(piece, []byte("\n")) {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *errorLog) endLine() {
	if crash := symbol.ParseCrash(string(l.line)); crash.Cause == symbol.Panic || crash.Cause == symbol.Deadlock {
		l.crash = crash.Message
	}
	if l.race == nil && bytes.HasPrefix(l.line, []byte("WARNING: DATA RACE")) {
		l.race = bytes.Clone(l.line)
	}
	l.line = l.line[:0]
}

func appendUpTo(limit int, kept, more []byte) []byte {
	return append(kept, more[:min(len(more), limit-len(kept))]...)
}

// IsStandard reports whether a package that was loaded is of the standard library.
func (c *Checker) IsStandard(importPath string) bool {
	return c.loaded[importPath] != nil && c.loaded[importPath].Module == nil
}
