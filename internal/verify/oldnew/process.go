package oldnew

import (
	"bufio"
	"context"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// grace is how long a process may be silent beyond a program's own limit. It covers start-up.
const grace = 10 * time.Second

// maxSlowdown bounds how many times longer a budget may last on a busy machine.
const maxSlowdown = 10

// A run is what one version did with one program.
type run struct {
	probe.Trace
	end   ending
	crash string // for crashed
	race  string // the detector's report, if that is what ended it
	// blocked is whether it was outOfTime only in that it could never have gone on.
	blocked bool
}

// hitLimit reports whether the run used up its fuel, time or memory.
func (r run) hitLimit() bool { return r.end != returned && r.end != crashed }

func (r run) isCostly() bool { return r.hitLimit() || r.Took > costlyRun }

// An ending says how a run ended. All but returned end the process too. A panic that the probe
// recovers is an event of a run that returned.
type ending int

const (
	returned ending = iota
	outOfFuel
	outOfTime
	outOfMemory
	crashed
)

// A process is one version's binary, which runs the programs that it is sent.
type process struct {
	child    *gotest.Child
	requests *gob.Encoder
	replies  *gob.Decoder
	ended    bool
	used     time.Duration // its processor time at its last reply
}

// A startError says that a version's package cannot be loaded as it should in an empty folder.
type startError struct{ reason string }

func (e *startError) Error() string { return e.reason }

// startProcess starts a binary, and reads past whatever its initialisers print.
func startProcess(ctx context.Context, tree *workspace.Tree, binary string, opts gotest.ChildOptions) (*process, error) {
	child, err := gotest.StartChild(ctx, tree, binary, opts)
	if err != nil {
		return nil, err
	}
	defer time.AfterFunc(grace, child.Kill).Stop()
	output := bufio.NewReader(child)
	p := &process{child: child, requests: gob.NewEncoder(child), replies: gob.NewDecoder(output)}
	for line := ""; line != probe.Greeting[1:]; {
		if line, err = output.ReadString('\n'); err != nil {
			return nil, &startError{"its package does not start outside its tests: " + p.stop().crash}
		}
	}
	return p, nil
}

// run returns a run for each program, as far as the first that ends the process.
// cost is the processor time that they took, and any that they spent waiting.
func (p *process) run(req probe.Request) (runs []run, cost time.Duration) {
	silence := time.AfterFunc(req.Timeout+grace, p.child.Kill)
	defer silence.Stop()
	_ = p.requests.Encode(req) // if the process is gone, its exit says why
	for range len(req.Programs) + len(req.Pairs) {
		var r run
		start := time.Now()
		if err := p.replies.Decode(&r.Trace); err != nil {
			last := p.wait()
			return append(runs, last), cost + p.costOfEnd(last, time.Since(start))
		}
		runs = append(runs, r)
		cost += max(r.Used-p.used, r.Took)
		p.used = r.Used
		silence.Reset(req.Timeout + grace)
	}
	return runs, cost
}

// costOfEnd returns what the run that ended the process would have cost on an idle machine.
func (p *process) costOfEnd(last run, took time.Duration) time.Duration {
	used := max(p.child.Used()-p.used, 0)
	switch {
	case last.blocked:
		return used + probe.TimeToSeeDeadlock
	case last.end == outOfTime:
		return took
	}
	return used
}

func (p *process) stop() run {
	if p == nil || p.ended {
		return run{}
	}
	p.child.Kill()
	return p.wait()
}

// wait returns a run that says how the process ended.
func (p *process) wait() (r run) {
	p.ended = true
	defer time.AfterFunc(time.Second, p.child.Kill).Stop()
	status, crash := p.child.Wait()
	_, _ = fmt.Sscanf(crash, probe.LimitFormat, &r.Slowest) // only a limit names an op
	runtimeLackedMemory := strings.HasPrefix(crash, "fatal") && strings.Contains(crash, "memory")
	switch {
	case status == raceStatus && p.child.RaceLog() != "":
		r.end, r.crash, r.race = crashed, "a data race", p.child.RaceLog()
	case status == probe.ExitFuel || strings.Contains(crash, "stack overflow"):
		r.end = outOfFuel
	case status == probe.ExitMemory || runtimeLackedMemory:
		r.end = outOfMemory
	case status == probe.ExitTime || status == probe.ExitBlocked || status < 0:
		r.end, r.crash, r.blocked = outOfTime, "it was stopped", status == probe.ExitBlocked
	case crash != "":
		r.end, r.crash = crashed, "a crash ("+oneLine(crash)+")"
	default:
		r.end, r.crash = crashed, fmt.Sprintf("an exit with status %d", status)
	}
	return r
}

// A processPair is a process of each version. They get the same programs in the same order, so
// their package variables go through the same history.
type processPair struct {
	*fuzzTarget
	processes [2]*process
	history   []probe.Program // what the latest processes have run
	repeater  *processPair    // for repeats that are to stay out of that history; nil until needed
}

// send returns the runs of each program, by side. After a program that ends either
// process it returns early, and the next call starts both afresh.
func (pp *processPair) send(ctx context.Context, req probe.Request) ([][2]run, error) {
	runs, err := pp.exchange(ctx, req)
	if err != nil || len(runs) == 0 {
		return runs, err
	}
	if loading := [2]*probe.Loading{runs[0][oldSide].Loading, runs[0][newSide].Loading}; !slices.Contains(loading[:], nil) {
		pp.noteLoaded(loading)
		if err := pp.checkLoading(loading); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(runs, pp.noteAccesses) {
		pp.supplyFiles()
		pp.stop()
		return pp.send(ctx, req)
	}
	if last := len(runs) - 1; runs[last][oldSide].blocked {
		pp.noteBlocked(req.Programs[last])
	}
	return runs, nil
}

// noteBlocked bans the raw literals of programs that block again and again. They mostly lack a
// channel that a constructor would have made.
func (t *fuzzTarget) noteBlocked(program probe.Program) {
	if !t.hasRawLiteral(program) {
		return
	}
	if t.blockedLiterals++; t.blockedLiterals <= maxStrikes {
		return
	}
	for v := range input.Walk(program) {
		if v.Op != 0 && t.catalog.Op(v.Op).RawLiteral {
			t.plan.Ban(t.catalog.Op(v.Op))
		}
	}
}

func (pp *processPair) exchange(ctx context.Context, req probe.Request) (runs [][2]run, _ error) {
	if !pp.system.withholdsFiles {
		req.Files = pp.system.files
	}
	req.Vars = pp.watched
	req.Size = pp.namedSize
	req.Output = pp.traits()&code.Prints != 0
	req.Waits = pp.traits()&code.Waits != 0
	req.Background = pp.traits()&(code.Concurrent|code.Waits) != 0
	if pp.namedSize >= hugeSize {
		req.Timeout *= largeTimeoutFactor
	}
	if pp.processes[oldSide] == nil {
		pp.history = nil
	}
	opts := pp.childOptions(false)
	// A divergence is confirmed with the real clock and randomness, as a printed test will have.
	// Code that waits needs the real clock too.
	if !req.Detail && !req.Waits {
		opts.Env = append(opts.Env, probe.EnvSteady+"=1")
	}
	var sides [2][]run
	var costs [2]time.Duration
	start := time.Now()
	err := onBothSides(func(side int) (err error) {
		if pp.processes[side] == nil {
			pp.processes[side], err = startProcess(ctx, pp.trees[side], pp.binaries[side], opts)
			if err != nil {
				return err
			}
		}
		sides[side], costs[side] = pp.processes[side].run(req)
		return nil
	})
	pp.spent += max(costs[oldSide]+costs[newSide], time.Since(start)/maxSlowdown)
	for i := range min(len(sides[oldSide]), len(sides[newSide])) {
		runs = append(runs, [2]run{sides[oldSide][i], sides[newSide][i]})
		pp.history = append(pp.history, req.Programs[i])
	}
	if err != nil || pp.processes[oldSide].ended || pp.processes[newSide].ended {
		pp.stop()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return runs, err
}

// stop ends both processes. The history stays until the next send starts new ones.
func (pp *processPair) stop() {
	for side, p := range pp.processes {
		p.stop()
		pp.processes[side] = nil
	}
	if pp.repeater != nil {
		pp.repeater.stop()
	}
}

// runFresh runs programs in processes of their own.
func (t *fuzzTarget) runFresh(ctx context.Context, req probe.Request) ([][2]run, error) {
	pp := processPair{fuzzTarget: t}
	defer pp.stop()
	return pp.send(ctx, req)
}

func (t *fuzzTarget) childOptions(detector bool) gotest.ChildOptions {
	// With one processor a sync.Pool gives back what it was given, every time. Code that starts
	// goroutines gets several, so that their order can vary.
	procs := 1
	if t.traits()&code.Concurrent != 0 {
		procs = 4
	}
	env := []string{
		fmt.Sprint("GOMAXPROCS=", procs),
		"GODEBUG=randautoseed=1", // an old go line would make math/rand look repeatable
		"GOTRACEBACK=none",       // only a crash's message is read
		"GOGC=400",               // the probe makes much garbage, and has a memory limit
	}
	if detector {
		env = append(env, probe.EnvDetector+"=1", fmt.Sprint("GORACE=halt_on_error=1 atexit_sleep_ms=0 exitcode=", raceStatus))
	}
	if t.isSandboxed() {
		return gotest.ChildOptions{Env: append(env, probe.EnvSandbox+"=1"), Sandboxed: true}
	}
	return gotest.ChildOptions{Env: env, Confined: t.opts.guard == byFilter && !t.isTrusted(t.decl)}
}
