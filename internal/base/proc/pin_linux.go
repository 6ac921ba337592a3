package proc

import (
	"errors"
	"strconv"

	"golang.org/x/sys/unix"
)

// Pin confines a Go process to one CPU, the same for all processes. The function
// that it returns lifts that again.
//
// The runtime's monitor thread goes to the other CPUs. It wakes every few dozen
// microseconds after an idle spell, and so would interrupt each short sample.
func Pin(pid int) (unpin func() error, err error) {
	var allowed, one unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, err
	}
	// The last CPU, as the first takes most interrupts.
	last := -1
	for left := allowed.Count(); left > 0; {
		if last++; allowed.IsSet(last) {
			left--
		}
	}
	one.Set(last)
	others := allowed
	if others.Count() > 1 {
		others.Clear(last)
	}
	if err := setAffinity(pid, &one, &others); err != nil {
		return nil, err
	}
	return func() error { return setAffinity(pid, &allowed, &allowed) }, nil
}

func setAffinity(pid int, cpus, monitorCPUs *unix.CPUSet) error {
	ids, err := threads(pid)
	if err != nil {
		return err
	}
	for i, thread := range ids {
		set := cpus
		if i == monitorThread {
			set = monitorCPUs
		}
		tid, err := strconv.Atoi(thread)
		if err == nil {
			err = unix.SchedSetaffinity(tid, set)
		}
		if err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
	return nil
}
