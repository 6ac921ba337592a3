//go:build linux && (amd64 || arm64)

package gotest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// The test runs itself in a confined process.
func TestAConfinedProcessReadsFilesAndChangesNone(t *testing.T) {
	if file := os.Getenv("CONFINED_FILE"); file != "" {
		tryToChange(t, file)
		return
	}
	if !CanConfine() {
		t.Skip("the kernel takes no filter")
	}
	file := filepath.Join(t.TempDir(), "file")
	// Without O_CLOEXEC it is as if a shell had opened it for whet.
	inherited, err := unix.Open(file, unix.O_CREAT|unix.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(inherited)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "CONFINED_FILE="+file, "CONFINED_FD="+strconv.Itoa(inherited))
	child.Stdin, child.Stdout, child.Stderr = strings.NewReader(""), t.Output(), t.Output()
	withholdDescriptors(child)
	ended := make(chan struct{})
	defer close(ended)
	if err := errors.Join(startConfined(child, confineThread, ended), child.Wait()); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Errorf("the parent is confined too: %v", err)
	}
}

func tryToChange(t *testing.T, file string) {
	fd, err := unix.Open(file, unix.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	target, _ := os.Readlink("/proc/self/fd/" + os.Getenv("CONFINED_FD"))
	if target == file && os.Getenv("CONFINED_FD") != strconv.Itoa(fd) {
		t.Error("it inherited a descriptor of the file")
	}
	second := func(_ int, err error) error { return err }
	_, _, ring := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, 0, 0)
	for name, err := range map[string]error{
		"write":    os.WriteFile(file, nil, 0o600),
		"openat2":  second(unix.Openat2(unix.AT_FDCWD, file, &unix.OpenHow{Flags: unix.O_WRONLY})),
		"truncate": os.Truncate(file, 0),
		"mkdir":    os.Mkdir(file+".d", 0o700),
		"link":     os.Symlink(file, file+".link"),
		"chmod":    os.Chmod(file, 0o400),
		"fchmod":   unix.Fchmod(fd, 0o400),
		"xattr":    unix.Fsetxattr(fd, "user.note", nil, 0),
		"lock":     unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &unix.Flock_t{Type: unix.F_RDLCK}),
		"socket":   second(unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)),
		"io_uring": ring,
		"rename":   unix.Renameat2(unix.AT_FDCWD, file, unix.AT_FDCWD, file+".1", 0),
		"remove":   os.Remove(file),
	} {
		if !errors.Is(err, unix.EPERM) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}
