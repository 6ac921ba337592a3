package proc

import (
	"os/exec"
	"time"
)

// A Family is a command and all that it starts. Linux knows a member by its process group
// or, if it has left that, by a mark in its environment. Other Unix systems know only the
// group, and Windows knows none once the command has ended.
type Family struct {
	cmd   *exec.Cmd
	mark  string
	older map[int]bool // than the command, and so of no interest
}

// NewFamily marks a [Command] that has yet to start. No two that are alive at once may have
// the same name, on the whole machine.
func NewFamily(cmd *exec.Cmd, name string) *Family {
	f := &Family{cmd: cmd, mark: "WHET_RUN=" + name, older: processes()}
	cmd.Env = append(cmd.Environ(), f.mark)
	return f
}

const (
	familyPoll = time.Millisecond
	// A process that is only exiting, as at the end of its input, uses less CPU time than
	// this and is seen asleep less often. Neither depends on how busy the machine is.
	exitCPU    = 2 * time.Millisecond
	exitSleeps = 20
	// mostFamilyPolls bounds a wait for processes that get no CPU, or that a signal does not end.
	mostFamilyPolls = 2000
)

// A member is a process that is alive, and its program's name if that is known.
type member struct {
	pid  int
	name string
}

// Outlives is for when the command has been waited for. It reports whether a member goes on
// running, and is not just exiting too.
func (f *Family) Outlives() (name string, outlives bool) {
	firstCPU, sleeps := map[int]time.Duration{}, map[int]int{}
	for polls := 0; ; polls++ {
		members := f.members()
		if len(members) == 0 {
			return "", false
		}
		for _, m := range members {
			cpu := readCPUTimes(m.pid).running
			if _, isKnown := firstCPU[m.pid]; !isKnown {
				firstCPU[m.pid] = cpu
			}
			if !IsRunnable(m.pid) {
				sleeps[m.pid]++
			}
			if cpu-firstCPU[m.pid] > exitCPU || sleeps[m.pid] > exitSleeps || polls == mostFamilyPolls {
				return m.name, true
			}
		}
		time.Sleep(familyPoll)
	}
}

// Kill ends all members, and those that they start meanwhile.
func (f *Family) Kill() {
	Kill(f.cmd)
	for range mostFamilyPolls {
		members := f.members()
		if len(members) == 0 {
			return
		}
		for _, m := range members {
			m.kill()
		}
		time.Sleep(familyPoll)
	}
}
