//go:build linux && (amd64 || arm64)

package gotest

import (
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A sandbox has three parts. Landlock keeps the child to its folder. A seccomp filter keeps it from
// sockets, signals and new processes, and hands whatever it does not allow to a supervisor in whet.
// That one keeps the list of accesses, so that a refusal is known even if the child ignores it.
//
// Landlock is called directly, as its Go library restricts all the threads of a process, and here
// only the one that starts the child may be.

// maxFileSize keeps a child from filling the disk with one call.
const maxFileSize = 64 << 20

// ownFork marks the one fork that the filter allows, which starts the child. The flag only keeps
// a debugger from following by force.
const ownFork = unix.CLONE_UNTRACED

// workingFolder is AT_FDCWD, as the lower half of an argument.
const workingFolder = 1<<32 + unix.AT_FDCWD

// Landlock's rights. allRights are those of its third version, the first that covers truncation.
const (
	allRights  = unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1
	readRights = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	runRights  = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE
	fileRights = runRights | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	homeRights = readRights | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR
)

// systemFiles lists what the loader, the C library and the runtime read. None is the user's own.
func systemFiles() []string {
	libraries := slices.DeleteFunc(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir)
	})
	return append(libraries,
		"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/etc/ld.so.cache",
		"/etc/localtime", "/usr/share/zoneinfo", "/proc/cpuinfo", "/proc/sys/vm/overcommit_memory",
		"/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage")
}

// trySandbox puts the calling thread in one, to see whether it can.
func trySandbox() error {
	// The supervisor reads paths from the child's memory, which Yama forbids from this level up.
	const adminOnly = '2'
	if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) > 0 && scope[0] >= adminOnly {
		return errors.ErrUnsupported
	}
	if _, err := os.Stat("/proc/self/mem"); err != nil {
		return err
	}
	listener, err := sandboxThread(nil)
	if err != nil {
		return err
	}
	return unix.Close(listener)
}

// startSandboxed is like [startConfined], for [ChildOptions.Sandboxed].
func startSandboxed(cmd *exec.Cmd, ended <-chan struct{}) error {
	home, err := filepath.EvalSymlinks(cmd.Dir)
	if err != nil {
		return err
	}
	fd, err := unix.MemfdCreate("accesses", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	s := &supervisor{home: home, readable: append(systemFiles(), cmd.Path), list: os.NewFile(uintptr(fd), "accesses")}
	rights := map[string]uint64{}
	for _, path := range s.readable {
		rights[path] = readRights
	}
	rights[home], rights[os.DevNull] = homeRights, homeRights
	rights[cmd.Path], rights[loaderOf(cmd.Path)] = runRights, runRights
	cmd.ExtraFiles = []*os.File{s.list}
	withholdDescriptors(cmd)
	cmd.SysProcAttr.Cloneflags |= ownFork
	err = startConfined(cmd, func() error {
		listener, err := sandboxThread(rights)
		if err == nil {
			go s.serve(listener)
		}
		return err
	}, ended)
	if err == nil {
		limit := unix.Rlimit{Cur: maxFileSize, Max: maxFileSize}
		_ = unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil) // fails only if it has ended
	}
	return err
}

// loaderOf returns the dynamic loader that a binary names, or "".
func loaderOf(binary string) string {
	file, err := elf.Open(binary)
	if err != nil {
		return ""
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			path, _ := io.ReadAll(segment.Open()) // without it the binary does not start, and says so
			return string(bytes.TrimRight(path, "\x00"))
		}
	}
	return ""
}

// sandboxThread is like [confineThread]. It leaves the thread some rights, by path, and returns the
// descriptor on which a supervisor must listen.
func sandboxThread(rights map[string]uint64) (listener int, _ error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	handled := unix.LandlockRulesetAttr{Handled_access_fs: allRights}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return 0, errno
	}
	defer unix.Close(int(ruleset))
	for path, allowed := range rights {
		grant(ruleset, path, allowed)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return 0, errno
	}
	return installFilter(sandboxFilter(), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
}

// grant adds a rule for a file, or for all below a folder. Where it fails, access stays refused.
func grant(ruleset uintptr, path string, rights uint64) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var info unix.Stat_t
	if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	_, _, _ = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
}

// sandboxFilter hands the supervisor every call that names a file or is not known to be harmless.
// It hands over none of those between fork and exec, as whet's runtime may stand still until then.
func sandboxFilter() []unix.SockFilter {
	ask := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF}
	rules := [][]unix.SockFilter{
		when(unix.SYS_CLONE, load(firstArgument), ifAnyBit(unix.CLONE_THREAD|ownFork), allow(), ask),
		// The runtime preempts its own threads with this signal, which other programs ignore.
		when(unix.SYS_TGKILL, allowOnly(thirdArgument, ask, uint32(unix.SIGURG))...),
	}
	// A name in a folder that is open already is left to Landlock alone.
	for _, call := range slices.Concat(lookingCalls(), []uint32{unix.SYS_OPENAT, unix.SYS_MKDIRAT, unix.SYS_UNLINKAT}) {
		rules = append(rules, when(call, slices.Concat([]unix.SockFilter{load(firstArgument)}, when(workingFolder, ask), []unix.SockFilter{allow()})...))
	}
	answers := []struct {
		answer unix.SockFilter
		calls  []uint32
	}{
		// Callers do without these.
		{failWith(unix.ENOSYS), []uint32{unix.SYS_CLONE3, unix.SYS_PIDFD_OPEN, unix.SYS_COPY_FILE_RANGE, unix.SYS_SENDFILE, unix.SYS_SPLICE}},
		{failWith(unix.ENOTTY), []uint32{unix.SYS_IOCTL}},
		// Nothing in the folder has to last, so these succeed at once.
		{failWith(0), []uint32{unix.SYS_FSYNC, unix.SYS_FDATASYNC}},
		{allow(), []uint32{unix.SYS_UMASK}},
	}
	for _, a := range answers {
		for _, call := range a.calls {
			rules = append(rules, when(call, a.answer))
		}
	}
	return filterOf(ask, rules...)
}

// lookingCalls take a folder and a name in it, and only ask about that file.
func lookingCalls() []uint32 {
	return []uint32{unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINKAT}
}
