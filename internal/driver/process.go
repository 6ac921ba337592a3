package driver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/whet/whet/internal/proc"
)

// ErrMissing says that a binary has no such benchmark, or that it skips itself.
var ErrMissing = errors.New("the benchmark is missing or skipped")

// teardownTime is how long TestMain and deferred calls get to clean up.
const teardownTime = 10 * time.Second

// A Process is a running test binary. It is idle between calls. After a
// [Failure] it can only be closed.
type Process struct {
	cmd     *exec.Cmd
	timeout time.Duration
	stdin   io.WriteCloser
	replies chan reply // closed at the end of the output
	exited  chan struct{}
	output  transcript
	current string // the benchmark that ran last
}

// Start runs a test binary that was built with [Overlay]. cmd must come from
// [proc.Command]. The timeout bounds each run of a benchmark.
func Start(cmd *exec.Cmd, timeout time.Duration) (*Process, error) {
	p := &Process{cmd: cmd, timeout: timeout, replies: make(chan reply, 16), exited: make(chan struct{})}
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
			if len(line) > len(replyMark) && line[:len(replyMark)] == replyMark && json.Unmarshal([]byte(line[len(replyMark):]), &r) == nil {
				p.replies <- r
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
	r, err := p.call(ctx, request{List: true})
	return Listing{r.Names, r.Skipped, r.Files}, err
}

// Seek runs a benchmark once and holds it for Run. Seeking in the order of List
// runs each parent's set-up only once.
func (p *Process) Seek(ctx context.Context, name string) (Sample, error) {
	return p.sample(ctx, request{Seek: name})
}

// Run takes a sample of the benchmark that is held.
func (p *Process) Run(ctx context.Context, run Run) (Sample, error) {
	return p.sample(ctx, request{Run: &run})
}

// Pin confines the process to the one CPU that all pinned processes share.
func (p *Process) Pin() (unpin func() error, err error) { return proc.Pin(p.cmd.Process.Pid) }

func (p *Process) sample(ctx context.Context, req request) (Sample, error) {
	r, err := p.call(ctx, req)
	if err != nil {
		return Sample{}, err
	}
	if r.Sample == nil {
		return Sample{}, ErrMissing
	}
	return *r.Sample, nil
}

func (p *Process) call(ctx context.Context, req request) (reply, error) {
	_ = json.NewEncoder(p.stdin).Encode(req) // if the process is gone, its output says why
	deadline := time.NewTimer(p.timeout)
	defer deadline.Stop()
	for {
		select {
		case <-ctx.Done():
			return reply{}, ctx.Err()
		case <-deadline.C:
			return reply{}, p.hung()
		case r, ok := <-p.replies:
			switch {
			case ctx.Err() != nil:
				return r, ctx.Err()
			case !ok:
				return r, p.crashed()
			case r.Failed != "":
				return r, &Failure{r.Failed, "failed", r.Log}
			case r.Entered == "":
				return r, nil
			}
			p.current = r.Entered
			deadline.Reset(p.timeout)
		}
	}
}

// Close lets the binary finish as it would under `go test`, and then ends it
// and all that it started.
func (p *Process) Close() {
	p.stdin.Close()
	p.end(teardownTime)
}

func (p *Process) end(patience time.Duration) {
	kill := time.AfterFunc(patience, func() { proc.Kill(p.cmd) })
	defer kill.Stop()
	for range p.replies {
		// The output must be read for the process to go on.
	}
	<-p.exited
}
