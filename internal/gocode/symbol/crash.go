package symbol

import (
	"slices"
	"strings"
)

// A Crash is the report that the runtime prints as it ends a program.
type Crash struct {
	Cause   Cause
	Before  string // what the program had printed
	Message string // the report up to its stacks: "panic: oops"
	// Goroutines start with the one that crashed, if any one did.
	Goroutines []Goroutine
}

// A Cause is why the runtime ended a program.
type Cause int

// The causes.
const (
	NoCrash  Cause = iota
	Panic          // or any fatal error but a deadlock
	Deadlock       // no goroutine can run
	Quit           // SIGQUIT, which asks for the stacks
)

// A Goroutine is one of those in a dump.
type Goroutine struct {
	State string  // "running", "chan receive"
	Stack []Frame // innermost first
	// CreatedBy is the go statement, and zero for the main goroutine.
	CreatedBy Frame
}

// Calls reports whether a function is in the goroutine's stack.
func (g Goroutine) Calls(symbol string) bool {
	return slices.ContainsFunc(g.Stack, func(f Frame) bool { return f.Function == symbol })
}

// IsPanicking reports whether the goroutine is running deferred calls after a panic.
func (g Goroutine) IsPanicking() bool { return g.Calls(gopanic) }

// The words that start a report.
const (
	panicHeading    = "panic: "
	fatalHeading    = "fatal error: "
	deadlockHeading = fatalHeading + "all goroutines are asleep"
	quitHeading     = "SIGQUIT: quit"
)

// ParseCrash reads the report in a program's output, which may be cut short. Only
// the last counts, since the program outlived any other: it may have logged a panic
// that it recovered from, or a child's. With none, all the output is Before.
func ParseCrash(output string) Crash {
	crash, start, offset := Crash{}, len(output), 0
	for line := range strings.Lines(output) {
		if cause, column := findHeading(line); cause != NoCrash {
			crash.Cause, start = cause, offset+column
		}
		offset += len(line)
	}
	crash.Before = output[:start]
	message, goroutines := parseDump(output[start:])
	// A fault in the runtime has the stack of a thread first.
	message, _, _ = strings.Cut(message, "\nruntime stack:")
	crash.Message, crash.Goroutines = strings.TrimSpace(message), goroutines
	return crash
}

// StartsCrash reports whether a report starts in a line, for a reader that takes a line at a time.
func StartsCrash(line string) bool {
	cause, _ := findHeading(line)
	return cause != NoCrash
}

// findHeading looks for the start of a report. The runtime does not end a line that the
// program left open, but only two headings are distinct enough to be known within one.
func findHeading(line string) (cause Cause, column int) {
	isFatal := strings.HasPrefix(line, fatalHeading)
	switch {
	case isFatal && strings.Contains(line, "deadlock!"):
		return Deadlock, 0
	case isFatal, strings.HasPrefix(line, panicHeading):
		return Panic, 0
	case strings.Contains(line, deadlockHeading):
		return Deadlock, strings.Index(line, deadlockHeading)
	case strings.Contains(line, quitHeading):
		return Quit, strings.Index(line, quitHeading)
	}
	return NoCrash, 0
}

// IsDump reports whether text starts as a dump of goroutines does.
func IsDump(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	_, ok := parseHeader(line)
	return ok
}

// parseDump returns the goroutines in some text, and what comes before the first.
func parseDump(text string) (before string, goroutines []Goroutine) {
	var starts []int
	offset := 0
	for line := range strings.Lines(text) {
		if state, ok := parseHeader(line); ok {
			goroutines, starts = append(goroutines, Goroutine{State: state}), append(starts, offset)
		}
		offset += len(line)
	}
	starts = append(starts, len(text))
	for i := range goroutines {
		stack, creator, _ := strings.Cut(text[starts[i]:starts[i+1]], "\ncreated by ")
		goroutines[i].Stack, goroutines[i].CreatedBy = ParseFrames(stack), parseCreator(creator)
	}
	return text[:starts[0]], goroutines
}

// parseCreator reads "p.F in goroutine 1", and the place on the next line.
func parseCreator(text string) Frame {
	function, rest, _ := strings.Cut(text, "\n")
	function, _, _ = strings.Cut(strings.TrimSpace(function), " in goroutine ")
	place, _, _ := strings.Cut(rest, "\n")
	if file, line, ok := parsePlace(place); ok {
		return Frame{function, file, line}
	}
	return Frame{}
}

// parseHeader reads "goroutine 7 gp=0xc0 m=nil [select, 2 minutes]:".
func parseHeader(line string) (state string, ok bool) {
	rest, isGoroutine := strings.CutPrefix(line, "goroutine ")
	id, rest, _ := strings.Cut(rest, " ")
	_, state, hasState := strings.Cut(rest, "[")
	if !isGoroutine || !isNumber(id) || !hasState {
		return "", false
	}
	state, _, _ = strings.Cut(state, " labels:{")
	if end := strings.IndexAny(state, ",]"); end >= 0 {
		state = state[:end]
	}
	return state, true
}

// ParseDump returns the goroutines in what runtime.Stack gives.
func ParseDump(text string) []Goroutine {
	_, goroutines := parseDump(text)
	return goroutines
}
