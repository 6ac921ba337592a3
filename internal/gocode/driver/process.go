package driver

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/proc"
)

// ErrMissing says that a binary has no such benchmark, or that it skips itself.
var ErrMissing = errors.New("the benchmark is missing or skipped")

// ErrNoBenchmarks says that a binary ended well without coming to its benchmarks.
var ErrNoBenchmarks = errors.New("TestMain ends without running the benchmarks")

// PeakEnv gives a Peak to the samples of a binary that has it in its environment.
const PeakEnv = envPeak + "=1"

// teardownTime is how long TestMain and deferred calls get to clean up.
const teardownTime = 10 * time.Second

// A Process is a running test binary. It is paused between calls, so that its
// goroutines take nothing from another's. After a [Failure] it can only be closed.
type Process struct {
	cmd     *exec.Cmd
	timeout time.Duration
	stdin   io.WriteCloser
	replies chan message // closed at the end of the output
	exited  chan struct{}
	output  transcript
	current string // the benchmark that ran last
	paused  bool
	effects []Effect
	onStep  func(Step)
}

// A message is a reply, or else an effect.
type message struct {
	reply
	effect *Effect
}

// Start runs a test binary that was built with [Overlay]. cmd must come from
// [proc.Command]. The timeout bounds each run of a benchmark, as a [proc.Watchdog] counts it.
func Start(cmd *exec.Cmd, timeout time.Duration) (*Process, error) {
	p := &Process{cmd: cmd, timeout: timeout, replies: make(chan message, 16), exited: make(chan struct{})}
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()
	cmd.Stdout, cmd.Stderr = childOut, childOut
	cmd.Env = append(cmd.Environ(), envActive+"=1")
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	go p.read(stdout)
	go func() {
		_ = cmd.Wait() // the exit is judged by when it comes
		proc.Kill(cmd)
		// A child that left the process group may still hold the pipe.
		_ = stdout.SetReadDeadline(time.Now().Add(time.Second))
		close(p.exited)
	}()
	return p, nil
}

func (p *Process) read(stdout *os.File) {
	defer close(p.replies)
	defer stdout.Close()
	for lines := bufio.NewReader(stdout); ; {
		var r reply
		if mark, _ := lines.Peek(1); string(mark) == replyMark[:1] {
			line, _ := lines.ReadString('\n')
			text, isReply := strings.CutPrefix(line, replyMark)
			if isReply && json.Unmarshal([]byte(text), &r) == nil {
				p.replies <- message{reply: r}
			} else if effect, ok := parseEffect(line); ok {
				p.replies <- message{effect: &effect}
			}
			continue
		}
		text, err := lines.ReadSlice('\n')
		p.output.add(text)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// A Listing is what a run of each benchmark shows.
type Listing struct {
	Names   []string          // of the benchmarks that have no subs
	Skipped map[string]string // what each that skips itself logged
	Files   map[string]bool   // the paths looked at, true where they were opened
}

// List runs each benchmark once.
func (p *Process) List(ctx context.Context) (Listing, error) {
	return p.list(ctx, request{List: true})
}

func (p *Process) list(ctx context.Context, req request) (Listing, error) {
	r, err := p.call(ctx, req)
	if _, failed := errors.AsType[*Failure](err); failed && p.current == "" && p.endedWell() {
		err = ErrNoBenchmarks
	}
	return Listing{r.Names, r.Skipped, r.Files}, err
}

// Seek runs a benchmark once and holds it for Run. On the way it runs those of via
// that it passes. Seeking in the order of List runs each of those, and each
// parent's set-up, only once.
func (p *Process) Seek(ctx context.Context, name string, via []string) (Sample, error) {
	return sampleOf(p.call(ctx, request{Seek: name, Via: via}))
}

// Function returns the name of the function that holds a listed benchmark.
func Function(name string) string {
	name, _, _ = strings.Cut(name, "/")
	name, _, _ = strings.Cut(name, namesakeMark)
	return name
}

// WithoutNamesakeMark returns a listed name as the names of its subs begin with it.
func WithoutNamesakeMark(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	return Function(name)
}

// Run takes a sample of the benchmark that is held.
func (p *Process) Run(ctx context.Context, run Run) (Sample, error) {
	return sampleOf(p.call(ctx, request{Run: &run}))
}

// Pin confines the process to the one CPU that all pinned processes share.
func (p *Process) Pin() (unpin func() error, err error) { return proc.Pin(p.cmd.Process.Pid) }

func sampleOf(r reply, err error) (Sample, error) {
	if err != nil {
		return Sample{}, err
	}
	if r.Sample == nil {
		return Sample{}, ErrMissing
	}
	return *r.Sample, nil
}

func (p *Process) call(ctx context.Context, req request) (reply, error) {
	p.send(req)
	p.resume()
	defer p.pause()
	for {
		r, err := p.awaitUnlessHung(ctx)
		switch {
		case err == nil && r.Entered != "":
			p.current = r.Entered
		case err == nil && r.Step != nil:
			p.onStep(*r.Step)
		default:
			return r, err
		}
	}
}

func (p *Process) awaitUnlessHung(ctx context.Context) (reply, error) {
	watchdog, start := p.newWatchdog(), time.Now()
	for {
		if r, err := p.await(ctx, watchdog.Interval()); !errors.Is(err, errNoReply) {
			return r, err
		}
		if watchdog.IsUp(time.Since(start)) {
			return reply{}, p.hung()
		}
	}
}

func (p *Process) newWatchdog() *proc.Watchdog { return proc.NewWatchdog(p.cmd.Process.Pid, p.timeout) }

// send does not wait for a paused process to read, so it may hold more than the pipe does.
func (p *Process) send(req request) {
	go func() { _ = json.NewEncoder(p.stdin).Encode(req) }() // if the process is gone, its output says why
}

var errNoReply = errors.New("no reply yet")

// await returns the next reply, or errNoReply if none comes within the limit.
func (p *Process) await(ctx context.Context, limit time.Duration) (reply, error) {
	select {
	case <-ctx.Done():
		return reply{}, ctx.Err()
	case <-time.After(limit):
		return reply{}, errNoReply
	case m, ok := <-p.replies:
		r := m.reply
		switch {
		case ctx.Err() != nil:
			return r, ctx.Err()
		case !ok:
			return r, p.crashed()
		case m.effect != nil:
			p.effects = append(p.effects, *m.effect)
			return r, errNoReply
		case r.Failed != "":
			return r, &Failure{r.Failed, "failed", r.Log}
		}
		return r, nil
	}
}

func (p *Process) pause() {
	if !p.paused && !p.hasExited() {
		proc.Pause(p.cmd)
		p.paused = true
	}
}

func (p *Process) resume() {
	if p.paused && !p.hasExited() {
		proc.Resume(p.cmd)
	}
	p.paused = false
}

// hasExited keeps signals from a process that has since been given the same id.
func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *Process) endedWell() bool { return p.hasExited() && p.cmd.ProcessState.Success() }

// Close lets the binary finish as it would under `go test`, and then ends it
// and all that it started.
func (p *Process) Close() {
	p.stdin.Close()
	p.resume()
	p.end(teardownTime)
}

// Finish is like Close, but returns a [Failure] if the binary then fails, as one
// does whose TestMain checks for leaks.
func (p *Process) Finish() error {
	p.Close()
	if state := p.cmd.ProcessState; state.ExitCode() > 0 {
		_, afterwards, _ := strings.Cut(p.output.String(), "\nPASS\n")
		output := lastLines(cmp.Or(afterwards, p.output.String()), 15)
		return &Failure{TestMain, "failed after the benchmarks (" + state.String() + ")", output}
	}
	return nil
}

func (p *Process) end(patience time.Duration) {
	kill := time.AfterFunc(patience, func() { proc.Kill(p.cmd) })
	defer kill.Stop()
	for m := range p.replies { // the output must be read for the process to go on
		if m.effect != nil {
			p.effects = append(p.effects, *m.effect)
		}
	}
	<-p.exited
}
