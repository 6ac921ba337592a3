package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/proc"
)

// A testLog follows the output of one run of a test binary.
type testLog struct {
	ended   map[string]TestStatus
	running map[string]bool // begun, and neither ended nor waiting to run in parallel
	// complete says that the binary got past its last test, and succeeded that it
	// then exited with status 0.
	complete, succeeded bool

	onEvent func()
	partial []byte // of a line
}

// eventMark starts the lines that -test.v=test2json writes for programs to read.
const eventMark = '\x16'

// runBinary runs a test binary once. Call it within Use.
func (t *Tester) runBinary(ctx context.Context, pkg *Package, binary string, skip []string) (*testLog, error) {
	patient, giveUp := context.WithCancel(ctx)
	defer giveUp()
	watchdog := time.AfterFunc(t.opts.Patience, giveUp)
	defer watchdog.Stop()
	log := &testLog{ended: map[string]TestStatus{}, running: map[string]bool{}, onEvent: func() { watchdog.Reset(t.opts.Patience) }}
	cmd := t.tree.Command(patient, pkg.Dir, binary,
		"-test.v=test2json", "-test.paniconexit0", fmt.Sprint("-test.short=", t.opts.Short), "-test.skip="+exactly(skip...))
	// The race detector would otherwise wait a second at each exit.
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the tests of %s: %w", pkg.ImportPath, err)
	}
	err := cmd.Wait()
	proc.Kill(cmd)
	log.succeeded = err == nil || errors.Is(err, exec.ErrWaitDelay)
	log.blameRunning(patient.Err() != nil)
	return log, ctx.Err()
}

func (l *testLog) Write(data []byte) (int, error) {
	const longestEvent = 1 << 16
	for line := range bytes.Lines(data) {
		l.partial = append(l.partial, line...)
		// A test's own output may leave a line open before an event.
		if mark := bytes.LastIndexByte(l.partial, eventMark); mark < 0 || len(l.partial)-mark > longestEvent {
			l.partial = l.partial[:0]
		} else if line[len(line)-1] == '\n' {
			l.read(strings.Fields(string(l.partial[mark+1:])))
			l.partial = l.partial[:0]
		}
	}
	return len(data), nil
}

// read takes an event such as "=== RUN TestA" or "--- PASS: TestA (0.00s)".
func (l *testLog) read(fields []string) {
	if len(fields) == 1 && (fields[0] == "PASS" || fields[0] == "FAIL") {
		l.complete = true
	}
	if len(fields) < 3 {
		return
	}
	switch event, name := fields[1], fields[2]; event {
	case "RUN", "CONT":
		l.running[name], l.complete = true, false // a test may run its own binary
	case "PAUSE":
		delete(l.running, name)
	case "PASS:", "SKIP:", "FAIL:":
		delete(l.running, name)
		l.ended[name] = map[string]TestStatus{"PASS:": Passed, "SKIP:": Skipped, "FAIL:": Failed}[event]
	default:
		return
	}
	l.onEvent()
}

// blameRunning fails the tests that the binary was in when it died. Where several
// were, and it got past others, they get another run instead.
func (l *testLog) blameRunning(hung bool) {
	running := slices.Collect(maps.Keys(l.running))
	suspects := slices.DeleteFunc(slices.Clone(running), func(name string) bool { return hasSubtest(name, running) })
	// A test that panics reports its own failure.
	if !hung && (len(suspects) > 1 || l.anyFailed()) && len(l.settled()) > 0 {
		return
	}
	for _, name := range running {
		if l.ended[name] = Failed; hung && slices.Contains(suspects, name) {
			l.ended[name] = Hung
		}
	}
}

func (l *testLog) anyFailed() bool {
	return slices.Contains(slices.Collect(maps.Values(l.ended)), Failed)
}

// settled returns the tests that need not run again: whole tests that ended well,
// and of those that failed the innermost, since the rest may have more to run.
func (l *testLog) settled() (names []string) {
	var failed []string
	for name, status := range l.ended {
		if status >= Failed {
			failed = append(failed, name)
		} else if !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	for _, name := range failed {
		if !hasSubtest(name, failed) {
			names = append(names, name)
		}
	}
	return names
}

func hasSubtest(name string, among []string) bool {
	return slices.ContainsFunc(among, func(other string) bool { return strings.HasPrefix(other, name+"/") })
}
