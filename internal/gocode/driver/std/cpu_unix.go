//go:build ignore

package testdeps

import (
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func processCPU() time.Duration {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// A peakMeter follows the most memory that the process has had resident.
type peakMeter struct {
	workload string
	longest  int // the most iterations that it has run since memory was last returned
}

// begin starts the peak afresh for a run of n iterations.
//
// The runtime is slow to return memory, so what another workload or a much longer run
// took is returned first. Doing that before every run would add page faults to each.
func (m *peakMeter) begin(workload string, n int) {
	if workload != m.workload || m.longest > 2*n {
		debug.FreeOSMemory()
		m.workload, m.longest = workload, 0
	}
	m.longest = max(m.longest, n)
	if runtime.GOOS == "linux" {
		const resetPeak = "5"                                           // see proc(5)
		_ = os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0) // on failure the peak is the process's
	}
}

// peakMemory is in bytes, and 0 where it is not known. Only Linux can start it afresh.
func peakMemory() uint64 {
	if runtime.GOOS == "linux" {
		// There ru_maxrss starts from the peak of the process that started this one.
		status, _ := os.ReadFile("/proc/self/status")
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		figure, _, _ := strings.Cut(rest, "kB")
		kibibytes, _ := strconv.ParseUint(strings.TrimSpace(figure), 10, 64)
		return kibibytes << 10
	}
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return uint64(usage.Maxrss)
	}
	return uint64(usage.Maxrss) << 10
}
