package proc

import "syscall"

// The death signal covers the one exit that runs no clean-up: SIGKILL.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
