package proc

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// processes returns the ids of all that there are.
func processes() map[int]bool {
	ids := map[int]bool{}
	entries, _ := os.ReadDir("/proc") // without it, only the group can be ended
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			ids[pid] = true
		}
	}
	return ids
}

func (f *Family) members() (members []member) {
	for pid := range processes() {
		if f.older[pid] {
			continue
		}
		if s := readStatus(pid); s.isAlive && (s.group == f.cmd.Process.Pid || f.hasMarked(pid)) {
			members = append(members, member{pid, s.name})
		}
	}
	return members
}

// hasMarked waits for a process that is loading a program, as that has no environment for a moment.
func (f *Family) hasMarked(pid int) bool {
	for range mostFamilyPolls {
		before := readStatus(pid)
		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
		if err != nil || !before.isAlive {
			return false
		}
		if len(environment) > 0 || before.isLoaded && readStatus(pid) == before {
			return slices.Contains(strings.Split(string(environment), "\x00"), f.mark)
		}
		time.Sleep(familyPoll)
	}
	return false
}

func (m member) kill() { _ = syscall.Kill(m.pid, syscall.SIGKILL) } // fails only if it has ended

type status struct {
	name     string
	group    int
	isAlive  bool // a program, and neither exiting nor a zombie
	isLoaded bool
}

func readStatus(pid int) status {
	// These are places after the name, which is in brackets and may hold any text. See proc_pid_stat(5).
	const groupField, flagsField, codeField = 2, 6, 23
	const exiting, kernelThread = 0x4, 0x200000
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // it may have ended
	from, to := bytes.IndexByte(text, '('), bytes.LastIndexByte(text, ')')
	fields := strings.Fields(string(text[to+1:]))
	if len(fields) <= codeField {
		return status{}
	}
	group, _ := strconv.Atoi(fields[groupField])
	flags, _ := strconv.ParseUint(fields[flagsField], 10, 64)
	return status{
		name: string(text[from+1 : to]), group: group,
		isAlive: flags&(exiting|kernelThread) == 0, isLoaded: fields[codeField] != "0",
	}
}
