//go:build linux && (amd64 || arm64)

package gotest

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confineThread puts the calling thread, and every process that it goes on to start, under
// a seccomp filter for good. The caller must be locked to the thread.
func confineThread() error {
	_, err := installFilter(callFilter(), 0)
	return err
}

// installFilter returns a descriptor to listen on, if the flags ask for one.
func installFilter(filter []unix.SockFilter, flags uintptr) (listener int, _ error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	fd, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, errno
	}
	return int(fd), nil
}

// harmlessCalls lists what a process needs to start, compute and read. Writes and mappings
// are harmless because it can get no descriptor that is open for writing, but for its own
// pipes and memory. A program that it starts is under the same filter.
func harmlessCalls() []uint32 {
	return slices.Concat(olderCalls(), []uint32{
		// Memory.
		unix.SYS_BRK, unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE,
		unix.SYS_MINCORE, unix.SYS_MEMBARRIER, unix.SYS_MEMFD_CREATE,
		// Threads and processes.
		unix.SYS_CLONE, unix.SYS_CLONE3, unix.SYS_EXECVE, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_WAIT4,
		unix.SYS_WAITID, unix.SYS_FUTEX, unix.SYS_SCHED_YIELD, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST,
		unix.SYS_RSEQ, unix.SYS_SETPGID, unix.SYS_CHDIR, unix.SYS_PRCTL, unix.SYS_SECCOMP, unix.SYS_PERSONALITY,
		unix.SYS_SETRLIMIT,
		// Signals and time.
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK,
		unix.SYS_TGKILL, unix.SYS_RESTART_SYSCALL, unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP,
		unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY,
		// Descriptors that it has.
		unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64,
		unix.SYS_LSEEK, unix.SYS_FTRUNCATE, unix.SYS_CLOSE, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2,
		unix.SYS_EVENTFD2, unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL,
		unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2,
		// Questions.
		unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FSTATFS, unix.SYS_FACCESSAT,
		unix.SYS_FACCESSAT2, unix.SYS_READLINKAT, unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_UNAME,
		unix.SYS_SYSINFO, unix.SYS_GETRANDOM, unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETUID,
		unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETGROUPS, unix.SYS_GETRLIMIT,
		unix.SYS_GETRUSAGE, unix.SYS_SCHED_GETAFFINITY,
	})
}

// callFilter returns a seccomp program that fails every system call that is not known to be
// harmless, so one that a later kernel adds is refused too. It guards against accidents,
// and not against hostile code.
func callFilter() []unix.SockFilter {
	refuse := failWith(unix.EPERM)
	return filterOf(refuse, when(unix.SYS_OPENAT, load(thirdArgument), ifAnyBit(writingFlags), refuse, allow()))
}

// filterOf returns a program that follows some rules, then allows the harmless calls, and does
// otherwise with the rest.
func filterOf(otherwise unix.SockFilter, rules ...[]unix.SockFilter) []unix.SockFilter {
	ifNative := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: auditArch, Jt: 1}
	return slices.Concat(
		[]unix.SockFilter{load(architecture), ifNative, failWith(unix.EPERM), load(callNumber)},
		slices.Concat(rules...),
		// Not locks or leases, which other processes would feel.
		when(unix.SYS_FCNTL, allowOnly(secondArgument, otherwise, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL,
			unix.F_SETFL, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC)...),
		// Only its own limits.
		when(unix.SYS_PRLIMIT64, allowOnly(firstArgument, otherwise, 0)...),
		allowOnly(callNumber, otherwise, harmlessCalls()...),
	)
}

// writingFlags are those with which to open a file is to change it, or to be able to.
const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// Offsets in struct seccomp_data. An argument's lower half comes first.
const callNumber, architecture, firstArgument, secondArgument, thirdArgument = 0, 4, 16, 24, 32

func allow() unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW} }

func failWith(errno unix.Errno) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

// ifAnyBit skips the next step unless the loaded value has one of some bits.
func ifAnyBit(bits uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JSET, K: bits, Jf: 1}
}

// when takes some steps if the loaded value is a certain one.
func when(value uint32, then ...unix.SockFilter) []unix.SockFilter {
	return append([]unix.SockFilter{{Code: unix.BPF_JMP | unix.BPF_JEQ, K: value, Jf: uint8(len(then))}}, then...)
}

func allowOnly(offset uint32, otherwise unix.SockFilter, values ...uint32) []unix.SockFilter {
	steps := []unix.SockFilter{load(offset)}
	for _, value := range values {
		steps = append(steps, when(value, allow())...)
	}
	return append(steps, otherwise)
}
