//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Pause stops a started command and all that it started, until [Resume].
func Pause(cmd *exec.Cmd) {
	// The command goes first. While it starts a program it cannot stop before that is
	// loaded, and so it never would if its child were stopped too.
	if cmd.Process.Signal(syscall.SIGSTOP) == nil { // fails only if it has ended
		awaitStop(cmd.Process.Pid)
	}
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGSTOP) // fails only if none is left
}

// Resume undoes [Pause].
func Resume(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGCONT) } // fails only if none is left
