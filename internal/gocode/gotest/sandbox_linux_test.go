//go:build linux && (amd64 || arm64)

package gotest

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/whet/whet/internal/base/proc"
)

// The test runs itself in a sandboxed process.
func TestASandboxedProcessHasItsFolderAndNothingElse(t *testing.T) {
	if file := os.Getenv("SANDBOXED_FILE"); file != "" {
		tryToLeave(t, file)
		return
	}
	if !CanSandbox() {
		t.Skip("the kernel has no sandbox")
	}
	t.Setenv("SANDBOXED_SECRET", "secret")
	file := filepath.Join(t.TempDir(), "file")
	self, err := os.Executable()
	if err = errors.Join(err, os.WriteFile(file, []byte("secret"), 0o600)); err != nil {
		t.Fatal(err)
	}
	child := proc.Command(t.Context(), self, "-test.run=^"+t.Name()+"$")
	child.Dir = t.TempDir()
	child.Env = append(bareEnvironment(child), "SANDBOXED_FILE="+file)
	child.Stdin, child.Stdout, child.Stderr = strings.NewReader(""), t.Output(), t.Output()
	ended := make(chan struct{})
	defer close(ended)
	if err := errors.Join(startSandboxed(child, ended), child.Wait()); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile(file); string(text) != "secret" {
		t.Errorf("the file holds %q (%v)", text, err)
	}
}

func tryToLeave(t *testing.T, file string) {
	if os.Getenv("SANDBOXED_SECRET") != "" {
		t.Error("it has the user's environment")
	}
	if text, err := os.ReadFile("/proc/self/environ"); !strings.Contains(string(text), "SANDBOXED_FILE=") {
		t.Errorf("the race detector would not find its options: %v", err)
	}
	list, seen := os.NewFile(3, "accesses"), int64(0)
	latest := func() Access {
		text, _ := io.ReadAll(io.NewSectionReader(list, seen, 1<<20))
		seen += int64(len(text))
		accesses := append([]Access{{What: "nothing"}}, ParseAccesses(string(text))...)
		return accesses[len(accesses)-1]
	}
	read := func(name string) error {
		_, err := os.ReadFile(name)
		return err
	}
	expect := func(name string, err error, want AccessResult) {
		if got := latest(); got.Result != want || got.What == "nothing" || (err == nil) != (want == Granted) {
			t.Errorf("%s: got %v and %+v, want result %d", name, err, got, want)
		}
	}
	expect("look", read("own"), Missing)
	expect("create", os.WriteFile("own", nil, 0o600), Granted)
	expect("rename", os.Rename("own", filepath.Join(os.TempDir(), "kept")), Granted)
	expect("chmod its own", os.Chmod("kept", 0o400), Granted)
	expect("read its own", read("kept"), Granted)
	expect("read", read(file), Refused)
	expect("climb", read("../"+filepath.Base(filepath.Dir(file))+"/file"), Refused)
	expect("write", os.WriteFile(file, nil, 0o600), Refused)
	expect("truncate", os.Truncate(file, 0), Refused)
	expect("chmod", os.Chmod(file, 0o400), Refused)
	expect("remove", os.Remove(file), Refused)
	expect("replace", unix.Rename("kept", file), Refused)
	expect("link", os.Link(file, "link"), Refused)
	expect("symlink", os.Symlink(file, "link"), Refused)
	expect("fifo", unix.Mkfifo("fifo", 0o600), Refused)
	expect("signal", unix.Kill(os.Getpid(), 0), Refused)
	expect("start", exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$").Run(), Refused)
	_, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	expect("socket", err, Refused)

	// The supervisor does not see this one.
	home, _ := unix.Open(".", unix.O_RDONLY, 0)
	if _, err := unix.Openat(home, file, unix.O_RDONLY, 0); !errors.Is(err, unix.EACCES) {
		t.Errorf("through an open folder: got %v, want a refusal", err)
	}
}
