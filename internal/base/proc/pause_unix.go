//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Pause stops a started command and all that it started, until [Resume].
func Pause(cmd *exec.Cmd) {
	if syscall.Kill(-cmd.Process.Pid, syscall.SIGSTOP) == nil { // fails only if none is left
		awaitStop(cmd.Process.Pid)
	}
}

// Resume undoes [Pause].
func Resume(cmd *exec.Cmd) { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGCONT) } // fails only if none is left
