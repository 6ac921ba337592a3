package proc

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Pin confines every thread of a process to one CPU, the same for all
// processes. The function that it returns lifts that again.
func Pin(pid int) (unpin func() error, err error) {
	var allowed, one unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, err
	}
	// The last CPU, as the first takes most interrupts.
	for cpu, left := 0, allowed.Count(); left > 0; cpu++ {
		if allowed.IsSet(cpu) {
			left--
			one.Zero()
			one.Set(cpu)
		}
	}
	if err := setAffinity(pid, &one); err != nil {
		return nil, err
	}
	return func() error { return setAffinity(pid, &allowed) }, nil
}

func setAffinity(pid int, cpus *unix.CPUSet) error {
	threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	if err != nil {
		return err
	}
	for _, thread := range threads {
		tid, err := strconv.Atoi(thread.Name())
		if err == nil {
			err = unix.SchedSetaffinity(tid, cpus)
		}
		if err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
	return nil
}
