//go:build unix && !linux

package proc

import "syscall"

func processes() map[int]bool { return nil }

// members gives the whole group as one, by the negative id that signals it.
func (f *Family) members() []member {
	if syscall.Kill(-f.cmd.Process.Pid, 0) != nil {
		return nil
	}
	return []member{{pid: -f.cmd.Process.Pid}}
}

func (m member) kill() { _ = syscall.Kill(m.pid, syscall.SIGKILL) } // fails only if none is left
