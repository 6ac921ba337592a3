package probe

import (
	"runtime"
	"slices"
	"strings"
	"time"
)

// One look is not enough: a goroutine may wait briefly for one of the runtime's, which no dump shows.
const blockedLooks = 2

// TimeToSeeDeadlock is about how long a blocked program lasts on an idle machine.
const TimeToSeeDeadlock = (blockedLooks + 1) * tick

// A deadlockDetector spares a blocked program the wait for its deadline. The runtime's own sees
// nothing, as the probe has a ticker.
type deadlockDetector struct {
	program *allowance
	used    time.Duration // by the process, at the last look
	blocked int           // looks in a row
}

// sees is called at each tick, with the program that is running, if any.
func (d *deadlockDetector) sees(program *allowance) bool {
	isIdle := program == d.program && processorTime()-d.used < tick/10
	if isIdle && program != nil && !program.mayWait && allAreBlocked() {
		d.blocked++
	} else {
		d.blocked = 0
	}
	d.program, d.used = program, processorTime()
	return d.blocked >= blockedLooks
}

// allAreBlocked reports whether every other goroutine waits for a channel or a lock.
func allAreBlocked() bool {
	dump := make([]byte, 64<<10)
	n := runtime.Stack(dump, true)
	others := strings.Split(string(dump[:n]), "\n\ngoroutine ")[1:]
	mayGoOn := func(stack string) bool {
		_, state, _ := strings.Cut(stack, "[")
		return !strings.HasPrefix(state, "chan ") && !strings.HasPrefix(state, "select") && !strings.HasPrefix(state, "sync.")
	}
	return n < len(dump) && !slices.ContainsFunc(others, mayGoOn)
}
