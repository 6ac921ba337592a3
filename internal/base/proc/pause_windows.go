package proc

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// Pause stops a started command until [Resume]. What it started runs on.
func Pause(cmd *exec.Cmd) { callOnProcess("NtSuspendProcess", cmd) }

// Resume undoes one [Pause].
func Resume(cmd *exec.Cmd) { callOnProcess("NtResumeProcess", cmd) }

func callOnProcess(name string, cmd *exec.Cmd) {
	if call := windows.NewLazySystemDLL("ntdll.dll").NewProc(name); call.Find() == nil {
		_ = cmd.Process.WithHandle(func(handle uintptr) { _, _, _ = call.Call(handle) }) // fails only if it has ended
	}
}
