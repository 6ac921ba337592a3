package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/proc"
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

func (p *Process) crashed() error {
	p.end(time.Second)
	output := p.output.String()
	at := max(strings.LastIndex(output, "\npanic: "), strings.LastIndex(output, "\nfatal error: "))
	if at < 0 {
		output, _, _ = strings.Cut(output, "\nUsage of ") // a bad flag is named before a page of usage
		return &Failure{p.current, "ended the process (" + p.cmd.ProcessState.String() + ")", lastLines(output, 15)}
	}
	message, stacks, _ := strings.Cut(output[at+1:], "\ngoroutine ")
	message, _, _ = strings.Cut(message, "\nruntime stack:")
	what := "panicked"
	if strings.Contains(message, "deadlock!") {
		what = "hangs"
	}
	return &Failure{p.current, what, strings.TrimSpace(message) + "\n" + userFrames(stacks)}
}

func (p *Process) hung() error {
	patience := 2 * time.Second
	if proc.DumpStacks(p.cmd) != nil {
		patience = 0
	}
	p.end(patience)
	_, stacks, _ := strings.Cut(p.output.String(), "SIGQUIT")
	what := fmt.Sprintf("hangs: one run took over %v (if it is only slow, raise --timeout)", p.timeout)
	return &Failure{p.current, what, userFrames(stacks)}
}

// userFrames returns the first stack of a goroutine dump that is in a test file
// and not waiting for a sub-benchmark, or else the first, less the frames of
// the runtime and the harness.
func userFrames(dump string) string {
	stacks := strings.Split(dump, "\ngoroutine ")
	chosen := stacks[0]
	for _, stack := range stacks {
		if strings.Contains(stacks[0], "\npanic(") || strings.Contains(stacks[0], "[running]") {
			break
		}
		if strings.Contains(stack, "_test.go:") && !strings.Contains(stack, "testing.(*B).Run(") && !strings.Contains(stack, "testing.(*M).Run(") {
			chosen = stack
			break
		}
	}
	var frames []string
	lines := strings.Split(chosen, "\n")
	for i := 1; i < len(lines) && len(frames) < 10; i++ {
		place, isPlace := strings.CutPrefix(lines[i], "\t")
		function := lines[i-1][:max(strings.LastIndexByte(lines[i-1], '('), 0)]
		if pkg, _, _ := strings.Cut(function, "."); isPlace && pkg != "" && pkg != "runtime" && pkg != "panic" && !strings.HasSuffix(pkg, "testing") && !strings.HasPrefix(pkg, "testing/") {
			place, _, _ = strings.Cut(place, " +0x")
			frames = append(frames, place+": "+function[strings.LastIndexByte(function, '/')+1:])
		}
	}
	return strings.Join(frames, "\n")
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
