//go:build unix && !linux

package proc

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// awaitStop need not wait: only Linux reads the clocks of a paused process.
func awaitStop(int) {}
