package driver

// This file runs a command that was built with a hook.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/symbol"
)

// A Command is one run of a program that imports [HookPackage].
type Command struct {
	Name    string    // for messages
	Cmd     *exec.Cmd // from [proc.Command], with its standard input
	Folder  string    // for what it prints, which replaces what an earlier run left there
	Timeout time.Duration
	Status  int // with which it may exit, besides 0

	family   *proc.Family
	leftover error // if a process outlived it
	exited   chan struct{}
	ended    time.Time
	exiting  int64 // when its exit hook ran, in Unix nanoseconds
	// The pauses at which its computing threads were counted, and their sum, with at least one each time.
	pauses, threadsSeen int
}

const (
	// lookInterval is how often a command that runs undisturbed is looked at.
	lookInterval = 100 * time.Millisecond
	// mostOutput keeps a command that prints for ever from filling the disk.
	mostOutput = 2 << 30
)

// Stdout returns the file that holds the standard output.
func (c *Command) Stdout() string { return filepath.Join(c.Folder, "stdout") }

// Stderr returns the file that holds the standard error.
func (c *Command) Stderr() string { return filepath.Join(c.Folder, "stderr") }

func (c *Command) countsFile() string { return filepath.Join(c.Folder, "counts") }

// Profile makes the run write a profile, which needs [ProfilingHook]. The rate is in the
// runtime's unit for that kind.
func (c *Command) Profile(kind Profile, rate int, file string) {
	c.Cmd.Env = append(c.Cmd.Environ(), envProfileFile+"="+file, envProfileKind+"="+string(kind), envProfileRate+"="+strconv.Itoa(rate))
}

// Run runs the command to its end, and then ends all that it started.
func (c *Command) Run(ctx context.Context) (Sample, error) {
	defer c.close()
	if err := c.prepare(); err != nil {
		return Sample{}, err
	}
	start := time.Now()
	if err := c.goOn(); err != nil {
		return Sample{}, err
	}
	for watchdog := proc.NewWatchdog(c.pid(), c.Timeout); ; {
		switch isDone, err := c.poll(ctx, lookInterval); {
		case err != nil:
			return Sample{}, err
		case isDone:
			return c.sample(c.ended.Sub(start))
		case watchdog.IsUp(time.Since(start)):
			return Sample{}, c.hung()
		}
	}
}

// prepare does all that a start needs and that is no part of the command's time.
func (c *Command) prepare() error {
	// A new file, since a file system may flush one that was truncated as it is closed.
	for _, file := range []string{c.Stdout(), c.Stderr(), c.countsFile()} {
		if err := os.Remove(file); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	c.Cmd.Env = append(c.Cmd.Environ(), envCounts+"="+c.countsFile())
	c.family = proc.NewFamily(c.Cmd, c.Folder)
	stdout, outErr := os.Create(c.Stdout())
	stderr, errErr := os.Create(c.Stderr())
	c.Cmd.Stdout, c.Cmd.Stderr = stdout, stderr
	return errors.Join(outErr, errErr)
}

// goOn starts the command, or resumes it.
func (c *Command) goOn() error {
	if c.exited != nil {
		if c.isRunning() { // or its id may be another's
			proc.Resume(c.Cmd)
		}
		return nil
	}
	if err := c.Cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", c.Name, err)
	}
	c.exited = make(chan struct{})
	go func() {
		_ = c.Cmd.Wait() // the state says how it ended
		c.ended = time.Now()
		c.leftover = c.findLeftover()
		c.family.Kill()
		close(c.exited)
	}()
	return nil
}

// findLeftover fails a run that has left work to another process, as that would be in no figure.
func (c *Command) findLeftover() error {
	name, outlives := c.family.Outlives()
	if !outlives {
		return nil
	}
	if name != "" {
		name = " (" + name + ")"
	}
	what := fmt.Sprintf("left a process running%s as it exited, so its work cannot be measured; make it wait for what it starts", name)
	return &Failure{Benchmark: c.Name, What: what}
}

func (c *Command) pause() {
	if c.isRunning() {
		proc.Pause(c.Cmd)
	}
}

// countThreads looks at a command that is paused.
func (c *Command) countThreads() {
	if threads, isKnown := proc.ComputingThreads(c.pid()); isKnown {
		c.pauses, c.threadsSeen = c.pauses+1, c.threadsSeen+max(threads, 1)
	}
}

func (c *Command) pid() int { return c.Cmd.Process.Pid }

func (c *Command) isRunning() bool {
	select {
	case <-c.exited:
		return false
	default:
		return c.exited != nil
	}
}

func (c *Command) poll(ctx context.Context, limit time.Duration) (isDone bool, _ error) {
	select {
	case <-c.exited:
		return true, ctx.Err()
	case <-ctx.Done():
		return false, ctx.Err()
	case <-time.After(limit):
	}
	for _, file := range []string{c.Stdout(), c.Stderr()} {
		if info, err := os.Stat(file); err == nil && info.Size() > mostOutput {
			return false, &Failure{Benchmark: c.Name, What: fmt.Sprintf("printed over %d GiB; give it less to do", mostOutput>>30)}
		}
	}
	return false, nil
}

func (c *Command) close() {
	if c.isRunning() {
		proc.Kill(c.Cmd)
		<-c.exited
	}
	for _, output := range []io.Writer{c.Cmd.Stdout, c.Cmd.Stderr} {
		if file, ok := output.(*os.File); ok {
			file.Close()
		}
	}
}

// sample describes a run that has ended, and that took so long.
func (c *Command) sample(took time.Duration) (Sample, error) {
	state := c.Cmd.ProcessState
	s := Sample{N: 1, Time: took, Elapsed: took, CPU: state.UserTime() + state.SystemTime()}
	counts, _ := os.ReadFile(c.countsFile()) // then there is nothing to scan
	if _, err := fmt.Sscan(string(counts), &s.Allocs, &s.Bytes, &s.GCs, &s.Peak, &c.exiting, &s.HadChildren); err != nil {
		return s, c.crashed()
	}
	if status := state.ExitCode(); status != 0 && status != c.Status {
		what := fmt.Sprintf("failed (%v); if it is meant to end so, add --exit-status %d", state, status)
		return s, &Failure{Benchmark: c.Name, What: what, Output: c.lastWords()}
	}
	return s, c.leftover
}

// crashed explains a run in which the exit hook did not run.
func (c *Command) crashed() error {
	failure := &Failure{Benchmark: c.Name, What: fmt.Sprintf("failed (%v)", c.Cmd.ProcessState), Output: c.lastWords()}
	crash := symbol.ParseCrash("\n" + endOf(c.Stderr()))
	details := crash.Message + "\n" + userFrames(culprit(crash))
	switch {
	case crash.Cause == symbol.Panic:
		failure.What, failure.Output = "panicked", details
	case crash.Cause == symbol.Deadlock:
		failure.What, failure.Output = "hangs", details
	case c.Cmd.ProcessState.Success():
		failure.What = "ended by neither os.Exit nor a return from main, so it cannot be measured; if it hands over to another program, name that"
	}
	return failure
}

func (c *Command) hung() error {
	if proc.DumpStacks(c.Cmd) == nil {
		select {
		case <-c.exited:
		case <-time.After(2 * time.Second):
		}
	}
	failure := &Failure{Benchmark: c.Name}
	failure.What = fmt.Sprintf("hangs: one run took over %v (a command must end by itself; if it is only slow, raise --timeout)", c.Timeout)
	goroutines := symbol.ParseCrash("\n" + endOf(c.Stderr())).Goroutines
	if i := slices.IndexFunc(goroutines, func(g symbol.Goroutine) bool { return g.Calls("main.main") }); i >= 0 {
		failure.Output = userFrames(goroutines[i].Stack)
	}
	return failure
}

// lastWords returns the end of the standard error, or else of the standard output.
func (c *Command) lastWords() string {
	const lines, mostBytes = 15, 2000 // a line of data may be very long
	for _, file := range []string{c.Stderr(), c.Stdout()} {
		if text := lastLines(endOf(file), lines); text != "" {
			return text[max(len(text)-mostBytes, 0):]
		}
	}
	return ""
}

// endOf returns what it can read of the end of a file.
func endOf(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-transcriptBytes, io.SeekEnd) // a shorter file is read from its start
	text, _ := io.ReadAll(file)
	return string(text)
}
