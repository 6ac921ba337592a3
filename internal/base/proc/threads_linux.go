package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// IsRunnable reports whether a Go process has a thread that is on a CPU or waits
// for one, other than the runtime's monitor.
func IsRunnable(pid int) bool {
	ids, _ := threads(pid)
	for i, id := range ids {
		// The state follows the name, which is in brackets and may hold any text.
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/stat", pid, id))
		if i != monitorThread && bytes.HasPrefix(text[bytes.LastIndexByte(text, ')')+1:], []byte(" R")) {
			return true
		}
	}
	return false
}

// ComputingThreads counts the threads of a paused process that were in no system call as it
// stopped. Unlike their use of the CPUs, that does not depend on how busy the machine is.
func ComputingThreads(pid int) (n int, isKnown bool) {
	ids, _ := threads(pid)
	for _, id := range ids {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/syscall", pid, id))
		isKnown = isKnown || err == nil // some systems forbid it
		if bytes.HasPrefix(text, []byte("-1 ")) {
			n++
		}
	}
	return n, isKnown
}

// readCPUTimes gives zeros where the kernel keeps no such figures.
func readCPUTimes(pid int) (sum cpuTimes) {
	ids, _ := threads(pid)
	for _, id := range ids {
		var running, waiting time.Duration
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/schedstat", pid, id))
		_, _ = fmt.Sscan(string(text), &running, &waiting) // the thread may have ended
		sum.running += running
		sum.waiting += waiting
	}
	return sum
}

// monitorThread is its place among a process's threads, which the kernel lists
// in the order of their birth.
const monitorThread = 1

// threads returns the ids of a process's threads.
func threads(pid int) ([]string, error) {
	dir, err := os.Open(fmt.Sprintf("/proc/%d/task", pid))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

// longestStop is far more than a process needs to stop, unless a system call holds it. It then
// stops as that returns.
const longestStop = 2 * time.Second

// awaitStop returns once all of a child's threads have stopped, or it has ended.
func awaitStop(pid int) {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		var info unix.Siginfo
		for errors.Is(unix.Waitid(unix.P_PID, pid, &info, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		}
	}()
	select {
	case <-stopped:
	case <-time.After(longestStop):
	}
}
