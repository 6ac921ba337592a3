package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/symbol"
)

// TestMain stands for the benchmark in a [Failure] that came after the last one.
const TestMain = "TestMain"

// A Failure is a benchmark that failed, crashed or hung.
type Failure struct {
	Benchmark string // "" before the first: in package initialisation or TestMain
	What      string // "failed", "panicked"
	Output    string // the part of the output that says why
}

func (f *Failure) Error() string {
	message := cmp.Or(f.Benchmark, "the test binary, before any benchmark,") + " " + f.What
	for line := range strings.Lines(strings.TrimRight(f.Output, "\n")) {
		message += "\n    " + strings.TrimSuffix(strings.TrimPrefix(line, "    "), "\n")
	}
	return message
}

// Gist says in one line what went wrong.
func (f *Failure) Gist() string {
	what, _, _ := strings.Cut(f.What, ":")
	for line := range strings.Lines(f.Output) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "--- FAIL") && what != "hangs" {
			return line
		}
	}
	return "it " + what
}

func (p *Process) crashed() error {
	p.end(time.Second)
	output := p.output.String()
	crash := symbol.ParseCrash(output)
	details := crash.Message + "\n" + userFrames(culprit(crash))
	switch crash.Cause {
	case symbol.Panic:
		return &Failure{p.current, "panicked", details}
	case symbol.Deadlock:
		return &Failure{p.current, "hangs", details}
	}
	output, _, _ = strings.Cut(output, "\nUsage of ") // a bad flag is named before a page of usage
	return &Failure{p.current, "ended the process (" + p.cmd.ProcessState.String() + ")", lastLines(output, 15)}
}

func (p *Process) hung() error {
	patience := 2 * time.Second
	if proc.DumpStacks(p.cmd) != nil {
		patience = 0
	}
	p.end(patience)
	failure := &Failure{Benchmark: p.current}
	failure.What = fmt.Sprintf("hangs: one run took over %v (if it is only slow, raise --timeout)", p.timeout)
	if crash := symbol.ParseCrash(p.output.String()); crash.Cause == symbol.Quit {
		failure.Output = userFrames(culprit(crash))
	}
	return failure
}

// culprit returns the stack that best explains a crash, or nil. The first is only that
// of whichever thread took the signal, if there was one.
func culprit(crash symbol.Crash) []symbol.Frame {
	var first symbol.Goroutine
	if crash.Cause != symbol.Quit && len(crash.Goroutines) > 0 {
		first = crash.Goroutines[0]
	}
	if first.State == "running" || first.IsPanicking() {
		return first.Stack
	}
	if i := slices.IndexFunc(crash.Goroutines, isBenchmarking); i >= 0 {
		return crash.Goroutines[i].Stack
	}
	return first.Stack
}

// isBenchmarking reports whether a goroutine is in a test file, and not waiting for a benchmark.
func isBenchmarking(g symbol.Goroutine) bool {
	inTestFile := func(f symbol.Frame) bool { return strings.HasSuffix(f.File, "_test.go") }
	isWaiting := g.Calls("testing.(*B).Run") || g.Calls("testing.(*T).Run") || g.Calls("testing.(*M).Run") ||
		g.Calls("testing.(*B).WhetSample")
	return !isWaiting && (slices.ContainsFunc(g.Stack, inTestFile) || inTestFile(g.CreatedBy))
}

// userFrames describes the start of a stack, less the frames of the runtime and the harness.
func userFrames(stack []symbol.Frame) string {
	const most = 10 // a recursion would fill the screen
	var lines []string
	for _, f := range stack {
		if len(lines) < most && !symbol.IsRuntime(f.Function) && !symbol.IsTesting(f.Function) {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", f.File, f.Line, symbol.Short(f.Function)))
		}
	}
	return strings.Join(lines, "\n")
}

func lastLines(text string, n int) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}

// A transcript keeps the end of a process's output.
type transcript struct{ text []byte }

const transcriptBytes = 1 << 20

func (t *transcript) add(line []byte) {
	isExtraBlankLine := len(line) == 1 && bytes.HasSuffix(t.text, []byte("\n\n"))
	isDriversWarning := bytes.HasPrefix(line, []byte("runtime: cannot set cpu profile rate"))
	if isExtraBlankLine || isDriversWarning {
		return // the driver's own
	}
	t.text = append(t.text, line...)
	if len(t.text) > 2*transcriptBytes {
		t.text = append(t.text[:0], t.text[len(t.text)-transcriptBytes:]...)
	}
}

func (t *transcript) String() string { return "\n" + string(t.text) }
