//go:build linux && (amd64 || arm64)

package gotest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A supervisor answers the system calls that a sandbox's filter hands over, and lists them.
// See seccomp_unotify(2).
type supervisor struct {
	home     string   // the child's folder, in which it can make no symbolic link
	readable []string // the files and folders outside that it may read
	list     *os.File
}

// A systemCall is a struct seccomp_notif.
type systemCall struct {
	id     uint64
	thread uint32
	_      uint32
	number uint32
	_      [3]uint32
	args   [6]uint64
}

// A callAnswer is a struct seccomp_notif_resp.
type callAnswer struct {
	id    uint64
	_     int64
	errno int32 // negated
	flags uint32
}

// A loan is a struct seccomp_notif_addfd.
type loan struct {
	id                      uint64
	flags, source, _, opens uint32
}

// lendEnvironment answers a call that opens the caller's own environment, as the race detector does
// for its options. No rule of Landlock can name that file before there is a process.
func (c systemCall) lendEnvironment(listener int) (answered bool) {
	if c.number != unix.SYS_OPENAT || c.path(c.args[0], c.args[1]) != "/proc/self/environ" {
		return false
	}
	fd, err := unix.Open(fmt.Sprintf("/proc/%d/environ", c.thread), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	request := loan{id: c.id, flags: unix.SECCOMP_ADDFD_FLAG_SEND, source: uint32(fd), opens: unix.O_CLOEXEC}
	// A signal would leave the request half made, and the caller with a descriptor that it did not get.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all, before unix.Sigset_t
	for i := range all.Val {
		all.Val[i] = ^all.Val[i]
	}
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &all, &before) // it fails only on bad arguments
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_ADDFD, uintptr(unsafe.Pointer(&request)))
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil)
	return errno == 0
}

// serve returns once no thread is left under the filter.
func (s *supervisor) serve(listener int) {
	defer s.list.Close()
	defer unix.Close(listener)
	for {
		state := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(state, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if state[0].Revents&unix.POLLIN == 0 {
			return
		}
		// Either request fails if a signal has interrupted the call, which is then made again.
		var call systemCall
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call))); errno == 0 && !call.lendEnvironment(listener) {
			answer := s.answer(call)
			_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
		}
	}
}

func (s *supervisor) answer(call systemCall) callAnswer {
	for _, access := range s.accessesOf(call) {
		_, _ = s.list.WriteString(access.line()) // it is in memory
		if access.Result == Refused {
			return callAnswer{id: call.id, errno: -int32(unix.EPERM)}
		}
	}
	return callAnswer{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
}

// accessesOf returns none for a call that is allowed and of no interest.
func (s *supervisor) accessesOf(call systemCall) []Access {
	refuse := func(what string) []Access { return []Access{{Result: Refused, Changes: true, What: what}} }
	args := call.args
	if slices.Contains(lookingCalls(), call.number) {
		return s.lookAt(call.path(args[0], args[1]))
	}
	switch call.number {
	case unix.SYS_OPENAT:
		path := call.path(args[0], args[1])
		if args[2]&writingFlags == 0 || path == os.DevNull {
			return s.read(path)
		}
		return s.change(path)
	case unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_UTIMENSAT:
		return s.change(call.path(args[0], args[1]))
	case unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT:
		return slices.Concat(s.change(call.path(args[0], args[1])), s.change(call.path(args[2], args[3])))
	case unix.SYS_TRUNCATE:
		return s.change(call.path(workingFolder, args[0]))
	case unix.SYS_FCHMOD, unix.SYS_FLOCK:
		return s.change(call.openFile(args[0]))
	case unix.SYS_SOCKET, unix.SYS_SOCKETPAIR:
		return refuse("use the network")
	case unix.SYS_CLONE:
		return refuse("start a program")
	case unix.SYS_KILL, unix.SYS_TGKILL, unix.SYS_PIDFD_SEND_SIGNAL:
		return refuse("send a signal")
	}
	return refuse(fmt.Sprint("make system call ", call.number))
}

// lookAt also lets the child find its own binary, and the way down to its folder.
func (s *supervisor) lookAt(path string) []Access {
	_, isAbove := below(path, s.home)
	if isAbove || path == "/proc/self/exe" {
		return nil
	}
	return s.read(path)
}

func (s *supervisor) read(path string) []Access {
	if name, ok := below(s.home, path); ok {
		if _, err := os.Lstat(path); err != nil || name == "." {
			return []Access{{Result: Missing, What: name}} // the folder itself holds nothing that it was meant to find
		}
		return []Access{{What: name}}
	}
	holdsIt := func(dir string) bool {
		_, ok := below(dir, path)
		return ok
	}
	if path == os.DevNull || slices.ContainsFunc(s.readable, holdsIt) {
		return nil
	}
	return []Access{{Result: Refused, What: fmt.Sprintf("read %q", s.shorten(path))}}
}

func (s *supervisor) change(path string) []Access {
	if name, ok := below(s.home, path); ok {
		return []Access{{Changes: true, What: name}}
	}
	return []Access{{Result: Refused, Changes: true, What: fmt.Sprintf("write %q", s.shorten(path))}}
}

// shorten spells a path beside the child's folder as the child is likely to have.
func (s *supervisor) shorten(path string) string {
	if name, ok := below(filepath.Dir(s.home), path); ok {
		return filepath.Join("..", name)
	}
	return path
}

// below returns a path's name within a folder, if it is there.
func below(dir, path string) (name string, ok bool) {
	name, err := filepath.Rel(dir, path)
	return name, err == nil && filepath.IsAbs(path) && filepath.IsLocal(name)
}

// path returns the clean, absolute path for a name in the caller's memory and the descriptor of a
// folder. It is "" if that cannot be told.
func (c systemCall) path(folder, address uint64) string {
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", c.thread))
	if err != nil {
		return ""
	}
	defer memory.Close()
	text := make([]byte, unix.PathMax)
	n, _ := memory.ReadAt(text, int64(address)) // the memory may end soon after the name
	name, _, _ := bytes.Cut(text[:n], []byte{0})
	if filepath.IsAbs(string(name)) {
		return filepath.Clean(string(name))
	}
	if dir := c.openFile(folder); dir != "" && n > 0 {
		return filepath.Join(dir, string(name))
	}
	return ""
}

// openFile returns the path of one of the caller's descriptors, or "".
func (c systemCall) openFile(descriptor uint64) string {
	link := fmt.Sprintf("/proc/%d/fd/%d", c.thread, uint32(descriptor))
	if uint32(descriptor) == workingFolder {
		link = fmt.Sprintf("/proc/%d/cwd", c.thread)
	}
	path, _ := os.Readlink(link) // there may be no such descriptor
	return path
}
