package proc

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// The death signal covers the one exit that runs no clean-up: SIGKILL.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// threadHasChildren neither waits for one nor reaps it.
func threadHasChildren() bool {
	var info unix.Siginfo
	err := unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WNOTHREAD, nil)
	return err == nil
}
