//go:build unix

package replay

import (
	"syscall"
	"time"
)

const hasFineClock = true

// processorTime returns how much the process has used.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// limitMemory has the kernel refuse what a varied size may ask for.
func limitMemory() {
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 2 * maxMemory, Max: 2 * maxMemory}) // the limit on time remains
}
