package gotest

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/symbol"
)

const (
	// eventMark starts the lines that -test.v=test2json writes for programs to read.
	eventMark = '\x16'
	// longestOutput is what is kept of one test's: room for the stacks of a crash.
	longestOutput = 1 << 16
)

// A testLog reads the output of one process of a test binary, as it is written.
type testLog struct {
	ended    map[string]Status
	running  map[string]bool // begun, and neither ended nor waiting to run in parallel
	complete bool            // the binary got past its last test

	onEvent func()
	partial []byte // of a line
	current string // the test that is printing, or ""
	output  map[string][]byte
}

// newTestLog takes what to call whenever a test starts, pauses or ends.
func newTestLog(onEvent func()) *testLog {
	return &testLog{
		ended: map[string]Status{}, running: map[string]bool{}, output: map[string][]byte{}, onEvent: onEvent,
	}
}

func (l *testLog) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		l.partial = append(l.partial, line...)
		// A test's own output may leave a line open before an event.
		mark := bytes.LastIndexByte(l.partial, eventMark)
		if mark < 0 || len(l.partial)-mark > longestOutput {
			mark = len(l.partial)
		}
		l.keep(l.partial[:mark])
		l.partial = l.partial[mark:]
		if bytes.HasSuffix(l.partial, []byte("\n")) {
			l.read(strings.Fields(string(l.partial[1:])))
			l.partial = nil
		}
	}
	return len(data), nil
}

// keep adds to the current test's output. Of one that is too long it keeps the
// start, or else a crash's report.
func (l *testLog) keep(text []byte) {
	kept := l.output[l.current]
	if len(kept) > longestOutput/2 && symbol.StartsCrash(string(text)) {
		kept = nil
	}
	l.output[l.current] = append(kept, text[:min(len(text), longestOutput-len(kept))]...)
}

func (l *testLog) outputOf(name string) string { return string(l.output[name]) }

// allOutput returns what was kept, in the order of the names.
func (l *testLog) allOutput() string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(l.output)) {
		all.Write(l.output[name])
	}
	return all.String()
}

// read takes an event such as "=== RUN TestA" or "--- PASS: TestA (0.00s)".
func (l *testLog) read(fields []string) {
	if len(fields) == 1 && (fields[0] == "PASS" || fields[0] == "FAIL") {
		l.complete, l.current = true, ""
	}
	if len(fields) < 3 {
		return
	}
	switch event, name := fields[1], fields[2]; event {
	case "RUN", "CONT":
		l.running[name], l.current = true, name
		l.complete = false // a test may run its own binary
	case "NAME":
		l.current = name
		return
	case "PAUSE":
		delete(l.running, name)
	case "PASS:":
		l.endWell(name, Passed)
	case "SKIP:":
		l.endWell(name, Skipped)
	case "FAIL:":
		delete(l.running, name)
		l.ended[name] = Failed
		// A subtest's panic is printed after its parents have failed.
		if !IsSubtestOf(l.current, name) {
			l.current = name
		}
	default:
		return
	}
	l.onEvent()
}

func (l *testLog) endWell(name string, status Status) {
	delete(l.running, name)
	delete(l.output, name)
	l.ended[name], l.current = status, ""
}

// end fails the tests that the binary was in when it died. Where it is not clear that
// they killed it, and it got past others, they get another run instead.
func (l *testLog) end(hung bool) {
	l.keep(l.partial)
	running := slices.Sorted(maps.Keys(l.running))
	innermost := Innermost(running)
	// A test that panics reports its own failure.
	mayBeAnothers := len(innermost) > 1 || l.anyFailed()
	if !hung && mayBeAnothers && l.anySettled() {
		return
	}
	for _, name := range running {
		l.ended[name] = Failed
	}
	for _, name := range innermost {
		if hung {
			l.ended[name] = Hung
		}
		if name != l.current {
			l.output[name] = append(l.output[name], l.output[l.current]...)
		}
	}
}

func (l *testLog) anyFailed() bool {
	return slices.Contains(slices.Collect(maps.Values(l.ended)), Failed)
}

// isCrash reports whether a test's own code ended the binary, by a crash or a hang.
func isCrash(status Status, output string) bool {
	hasReport := status == Failed && symbol.ParseCrash(output).Cause != symbol.NoCrash
	return hasReport || status == Hung
}

// settled returns the tests that need not run again. The finished ones are whole tests that
// came to their end. The culprits failed within the tests that the binary died in: the
// innermost, since the rest may have more to run, and any parent that itself crashed or hung.
func (l *testLog) settled() (finished, culprits []string) {
	interrupted := l.interrupted()
	for name := range l.ended {
		if name == TopLevel(name) && !interrupted[name] {
			finished = append(finished, name)
		}
	}
	failed := subset.Where(failedTests(l.ended), func(name string) bool { return interrupted[TopLevel(name)] })
	crashed := subset.Where(failed, func(name string) bool { return isCrash(l.ended[name], l.outputOf(name)) })
	return finished, union(Innermost(failed), crashed)
}

func (l *testLog) anySettled() bool {
	finished, culprits := l.settled()
	return len(finished)+len(culprits) > 0
}

// interrupted holds the top-level tests that the binary died in.
func (l *testLog) interrupted() map[string]bool {
	tests := map[string]bool{}
	for name := range l.running {
		tests[TopLevel(name)] = true
	}
	for name, status := range l.ended {
		if isCrash(status, l.outputOf(name)) {
			tests[TopLevel(name)] = true
		}
	}
	return tests
}
