package fresh

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/fresh/replay"
)

// scout is the third process, after those of the two sides. It runs the old version.
const scout = 2

const (
	// A benchmark runs for this long while its calls are captured, and at most maxIterations times.
	captureTime   = 20 * time.Millisecond
	maxIterations = 64
	// A second iteration shows what the workload reuses, unless one takes longer than this.
	slowOperation = 200 * time.Millisecond
	// grace is how long a process may be silent beyond its limit, which a busy machine may stretch by maxSlowdown.
	grace, maxSlowdown = 20 * time.Second, 10
	// maxFailures bounds how often variants may end a rig's processes.
	maxFailures = 8
)

// errOverran says that a process passed a request's limit.
var errOverran = errors.New("a call took too long")

// A rig is the processes that replay one workload. One that ends is started again when it is needed.
type rig struct {
	*examination
	ctx       context.Context
	gain      bench.Comparison
	level     replay.Level
	build     *build
	processes [3]*process
	failures  int
	quote     string // a part of the workload's input that the change spells out
}

type process struct {
	child    *gotest.Child
	requests *gob.Encoder
	replies  *gob.Decoder
	taps     []replay.Tap
	served   time.Duration // its processor time for requests
}

func (e *examination) newRig(ctx context.Context, gain bench.Comparison, level replay.Level) (*rig, error) {
	b, err := e.buildFor(ctx, e.suites[gain.Package], gain.Name, level)
	return &rig{examination: e, ctx: ctx, gain: gain, level: level, build: b}, err
}

// iterations is how many a benchmark is asked for. A test runs once.
func (r *rig) iterations() int {
	const unknown = 8 // where the gain is in another unit than time
	switch {
	case r.gain.Kind() == bench.TestKind:
		return 1
	case r.gain.Unit != unit.Time:
		return unknown
	case r.gain.Base > float64(slowOperation):
		return 1
	}
	return int(math.Max(2, math.Min(float64(captureTime)/r.gain.Base, maxIterations)))
}

func (r *rig) flags() []string {
	flags := []string{"-test.run=" + gotest.Exactly(r.gain.Name), "-test.bench=" + gotest.Exactly(serveBenchmark)}
	if r.gain.Kind() == bench.BenchmarkKind {
		flags = []string{"-test.run=^$", "-test.bench=" + gotest.Exactly(r.gain.Name, serveBenchmark), fmt.Sprintf("-test.benchtime=%dx", r.iterations())}
	}
	// With one thread, a parallel workload makes its calls in the same order on both sides.
	return slices.Concat([]string{fmt.Sprint("-test.short=", r.opts.Short)}, r.opts.Args, flags, []string{"-test.cpu=1"})
}

// process returns one that has run the workload.
func (r *rig) process(role int) (_ *process, err error) {
	if r.processes[role] != nil {
		return r.processes[role], nil
	}
	if r.failures > maxFailures {
		return nil, errors.New("its replays keep crashing")
	}
	// The workload reads its data from the donor's folder.
	err = r.trees[r.build.donor].Use(func(workspace.OnDisk) error {
		r.processes[role], err = r.start(role % scout)
		return err
	})
	if err != nil {
		r.failures++
	}
	return r.processes[role], err
}

func (r *rig) start(side int) (*process, error) {
	child, err := gotest.StartChild(r.ctx, r.trees[side], r.build.binaries[side], gotest.ChildOptions{
		Env: append(slices.Clone(r.opts.Env), replay.EnvLevel+"="+string(r.level)),
		Dir: r.build.dir, Args: r.flags(), Confined: r.confined,
	})
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(max(r.opts.Timeout, grace), child.Kill).Stop()
	output := bufio.NewReader(child)
	p := &process{child: child, requests: gob.NewEncoder(child), replies: gob.NewDecoder(output)}
	for line := ""; err == nil && line != replay.Greeting[1:]; {
		line, err = output.ReadString('\n')
	}
	if err != nil || p.replies.Decode(&p.taps) != nil {
		return nil, fmt.Errorf("it does not run while its calls are captured (%w)", p.stop())
	}
	child.Pin() // two processors need not be equally fast
	return p, nil
}

// stop ends the process, and returns why it had ended by itself.
func (p *process) stop() error {
	p.child.Kill()
	status, crash := p.child.Wait()
	if status == replay.ExitLimit {
		return errOverran
	}
	return errors.New(cmp.Or(crash, "the process ended"))
}

func (r *rig) ask(role int, req replay.Request) (reply replay.Reply, _ error) {
	p, err := r.process(role)
	if err != nil {
		return reply, err
	}
	defer time.AfterFunc(grace+maxSlowdown*req.Limit, p.child.Kill).Stop()
	_ = p.requests.Encode(req) // if the process is gone, its exit says why
	if p.replies.Decode(&reply) != nil {
		r.failures++
		return reply, r.end(role)
	}
	r.used, p.served = r.used+reply.Used, p.served+reply.Used
	return reply, nil
}

// end stops a process, and counts the time that it took outside its replies.
func (r *rig) end(role int) error {
	p := r.processes[role]
	err := p.stop()
	r.used, r.processes[role] = r.used+max(p.child.Used()-p.served, 0), nil
	return err
}

// forget has the next reading taken in new processes, whose caches and heaps owe nothing to earlier ones.
func (r *rig) forget() { r.stop(oldSide, newSide) }

func (r *rig) stop(roles ...int) {
	for _, role := range roles {
		if r.processes[role] != nil {
			_ = r.end(role) // it was running
		}
	}
}
