package proc

import (
	"errors"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Kill ends a started command and all that it started.
func Kill(cmd *exec.Cmd) {
	// Once the child has been waited for, its id may be another process's.
	if cmd.Process != nil && cmd.Process.WithHandle(func(uintptr) {}) == nil {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() // fails only if none is left
	}
}

// DumpStacks asks a Go program to print its goroutines and exit.
func DumpStacks(*exec.Cmd) error { return errors.ErrUnsupported }

// detached keeps a child from the console's Ctrl-C.
func detached() *syscall.SysProcAttr { return ownGroup() }
