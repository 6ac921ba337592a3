//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Kill ends a started command and all that it started.
func Kill(cmd *exec.Cmd) {
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails only if none is left
	}
}

// DumpStacks asks a Go program to print its goroutines and exit.
func DumpStacks(cmd *exec.Cmd) error {
	return cmd.Process.Signal(syscall.SIGQUIT)
}

// detached keeps a child from the terminal's Ctrl-C and hang-up.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
