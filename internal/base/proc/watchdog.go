package proc

import "time"

const (
	// A Watchdog is asked looksPerLimit times within its limit, and so is at most a tenth
	// late. It reads nothing of the process for the first tenth, which most waits end in.
	looksPerLimit = 10
	// longestStretch bounds how many times its limit a process gets on a busy machine, so
	// that one which is hung, and only wakes to find that, is still ended.
	longestStretch = 5
)

// A Watchdog says when a process has had long enough to make progress. On Linux it leaves
// out the time that the process waited for a CPU, so that a busy machine does not make it
// look hung. Use a new one after each sign of progress.
type Watchdog struct {
	limit time.Duration
	read  func() cpuTimes

	firstLook time.Duration // or 0 before it
	first     cpuTimes
}

// cpuTimes are summed over a process's threads.
type cpuTimes struct{ running, waiting time.Duration }

// NewWatchdog returns one that has yet to look at the process.
func NewWatchdog(pid int, limit time.Duration) *Watchdog {
	return &Watchdog{limit: limit, read: func() cpuTimes { return readCPUTimes(pid) }}
}

// Interval returns how often, at least, to call IsUp.
func (w *Watchdog) Interval() time.Duration { return w.limit / looksPerLimit }

// IsUp takes how long the process has gone without progress, and without being paused.
func (w *Watchdog) IsUp(elapsed time.Duration) bool {
	if w.firstLook == 0 && elapsed >= w.Interval() {
		w.firstLook, w.first = elapsed, w.read()
	}
	switch {
	case elapsed < w.limit:
		return false
	case elapsed/longestStretch >= w.limit:
		return true
	}
	now := w.read()
	running, waiting := now.running-w.first.running, now.waiting-w.first.waiting
	// Threads that wait for each other are no excuse, so all of the running counts.
	return elapsed-waiting >= w.limit || w.firstLook+running >= w.limit
}
