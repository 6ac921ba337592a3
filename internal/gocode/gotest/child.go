package gotest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A Child is a program that runs in an empty folder of its own, and is spoken to
// through its standard input and output.
type Child struct {
	io.Writer
	io.Reader
	cmd    *exec.Cmd
	folder string // the empty one
	stderr errorLog
	ended  chan struct{}
}

// ChildOptions say how to start a child.
type ChildOptions struct {
	Env []string // more variables
	// Dir replaces the empty folder, and Args are flags, for a binary that keeps its tests.
	Dir  string
	Args []string
	// Confined has the kernel refuse the child every way to change a file, and to reach the
	// network or another process. It needs [CanConfine].
	Confined bool
	// Sandboxed is in place of Confined and Dir, and needs [CanSandbox]. The child may do what it likes
	// with the files in its folder. It can read no others but the system's libraries and time
	// zones, and can start no program. Its descriptor 3 is a file that lists what it has tried so
	// far, for [ParseAccesses].
	Sandboxed bool
}

// StartChild runs a test binary from [workspace.Tree.BuildInstead]. It takes no [Launch], as
// a TestMain of whet's own runs in place of any test. The caller must wait for it.
func StartChild(ctx context.Context, tree *workspace.Tree, binary string, opts ChildOptions) (*Child, error) {
	cmd, err := tree.CommandInEmptyFolder(ctx, binary)
	if err != nil {
		return nil, err
	}
	c := &Child{cmd: cmd, folder: cmd.Dir, ended: make(chan struct{})}
	if opts.Sandboxed || opts.Confined && opts.Dir == "" {
		cmd.Env = bareEnvironment(cmd)
	}
	cmd.Dir, cmd.Args = cmp.Or(opts.Dir, cmd.Dir), append(cmd.Args, opts.Args...)
	c.cmd.Env, c.cmd.Stderr = append(c.cmd.Env, opts.Env...), &c.stderr
	if c.Writer, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if c.Reader, err = c.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if opts.Sandboxed {
		return c, startSandboxed(c.cmd, c.ended)
	}
	withholdDescriptors(c.cmd)
	if opts.Confined {
		return c, startConfined(c.cmd, confineThread, c.ended)
	}
	return c, c.cmd.Start()
}

// Kill ends the child, and may be called while it is being read.
func (c *Child) Kill() { proc.Kill(c.cmd) }

// Pin keeps the child to the processor that [proc.Pin] gives every process, where the system allows that.
func (c *Child) Pin() {
	_, _ = proc.Pin(c.cmd.Process.Pid) // without it, times are only noisier
}

// Wait returns the child's exit status, -1 after a signal, and the Go runtime's
// report of a crash, if it made one. Call it once.
func (c *Child) Wait() (status int, crash string) {
	_ = c.cmd.Wait() // the status says it
	proc.Kill(c.cmd)
	close(c.ended)
	_ = os.RemoveAll(c.folder) // or else with the scratch folder
	c.stderr.endLine()
	return c.cmd.ProcessState.ExitCode(), c.stderr.crash
}

// Used returns, after Wait, the processor time that the child took.
func (c *Child) Used() time.Duration {
	return c.cmd.ProcessState.UserTime() + c.cmd.ProcessState.SystemTime()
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
