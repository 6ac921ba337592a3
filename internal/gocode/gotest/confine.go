package gotest

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
)

// CanConfine reports whether the kernel will hold a child to [ChildOptions.Confined].
func CanConfine() bool {
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // and so the thread ends with the goroutine
		result <- confineThread()
	}()
	return <-result == nil
}

// startConfined starts a command from a confined thread. The child inherits the filter, which
// is thus in place before any of its code runs, be that a package initialiser or a constructor
// in C. The thread lasts until ended is closed, as a child may be set to die with it.
func startConfined(cmd *exec.Cmd, ended <-chan struct{}) error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // and so the thread ends with the goroutine
		err := confineThread()
		if err == nil {
			err = cmd.Start()
		}
		if started <- err; err == nil {
			<-ended
		}
	}()
	return <-started
}

// withholdDescriptors keeps from a command those that whet itself inherited, as from `3>file`
// in a shell. Windows has no /dev/fd, and passes on only the handles that are listed.
func withholdDescriptors(cmd *exec.Cmd) {
	const standard = 3
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		// The descriptor of a nil file is closed in the child.
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd >= standard+len(cmd.ExtraFiles) {
			cmd.ExtraFiles = make([]*os.File, fd+1-standard)
		}
	}
}
