package gotest

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/proc"
)

// CanConfine reports whether the kernel will hold a child to [ChildOptions.Confined].
func CanConfine() bool { return worksOnAThread(confineThread) }

// CanSandbox reports whether the kernel will hold a child to [ChildOptions.Sandboxed].
func CanSandbox() bool { return worksOnAThread(trySandbox) }

func worksOnAThread(confine func() error) bool {
	result := make(chan error)
	proc.OnLastThread(func() { result <- confine() })
	return <-result == nil
}

// startConfined starts a command from a confined thread. The child inherits the filter, which
// is thus in place before any of its code runs, be that a package initialiser or a constructor
// in C. The thread lasts until ended is closed, as a child may be set to die with it.
func startConfined(cmd *exec.Cmd, confine func() error, ended <-chan struct{}) error {
	started := make(chan error)
	proc.OnLastThread(func() {
		err := confine()
		if err == nil {
			err = cmd.Start()
		}
		if started <- err; err == nil {
			<-ended
		}
	})
	return <-started
}

// bareEnvironment keeps of a command's variables only those that hold no secret, since what a
// child reads may end up in a report. Its home and its temporary files are in its own folder.
func bareEnvironment(cmd *exec.Cmd) []string {
	kept := slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains([]string{"GOROOT", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "TZ"}, name)
	})
	return append(kept, "PATH=/usr/bin:/bin", "HOME="+cmd.Dir, "TMPDIR="+cmd.Dir)
}

// withholdDescriptors keeps from a command those that whet itself inherited, as from `3>file`
// in a shell. Windows has no /dev/fd, and passes on only the handles that are listed.
func withholdDescriptors(cmd *exec.Cmd) {
	const standard = 3
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		// The descriptor of a nil file is closed in the child.
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd >= standard+len(cmd.ExtraFiles) {
			cmd.ExtraFiles = append(cmd.ExtraFiles, make([]*os.File, fd+1-standard-len(cmd.ExtraFiles))...)
		}
	}
}
