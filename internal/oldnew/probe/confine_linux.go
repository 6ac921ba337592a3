//go:build linux && (amd64 || arm64)

package probe

import (
	"runtime"
	"syscall"
	"unsafe"
)

// confine has the kernel refuse one huge allocation, which polling would see too late.
// Unless the code is trusted, it also has it refuse files, sockets and new processes,
// in case the walk of the call graph has missed a way to them. A kernel may decline either.
func confine(trusted bool) {
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 2 * maxMemory, Max: 2 * maxMemory})
	if !trusted {
		forbidSystem()
	}
}

func forbidSystem() {
	const noNewPrivileges, setFilter, allThreads = 38, 1, 1
	seccomp := map[string]uintptr{"amd64": 317, "arm64": 277}[runtime.GOARCH]
	filter := callFilter()
	program := syscall.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_, _, _ = syscall.RawSyscall6(syscall.SYS_PRCTL, noNewPrivileges, 1, 0, 0, 0, 0)
	_, _, _ = syscall.RawSyscall(seccomp, setFilter, allThreads, uintptr(unsafe.Pointer(&program)))
}

// callFilter returns a seccomp program that fails the system calls by which Go reaches
// the world. It guards against accidents, and not against hostile code.
func callFilter() []syscall.SockFilter {
	const (
		load, ifEqual, ifAny, ret = 0x20, 0x15, 0x45, 0x06
		allow, refuse             = 0x7fff0000, 0x50000 | uint32(syscall.EPERM)
		number, thirdArgument     = 0, 32 // offsets in the call's description
	)
	filter := []syscall.SockFilter{{Code: load, K: number}}
	for _, call := range []uint32{
		syscall.SYS_SOCKET, syscall.SYS_EXECVE, syscall.SYS_KILL, syscall.SYS_UNLINKAT, syscall.SYS_RENAMEAT, syscall.SYS_MKDIRAT, syscall.SYS_MKNODAT,
		syscall.SYS_LINKAT, syscall.SYS_SYMLINKAT, syscall.SYS_FCHMODAT, syscall.SYS_FCHOWNAT, syscall.SYS_TRUNCATE, syscall.SYS_UTIMENSAT,
	} {
		filter = append(filter, syscall.SockFilter{Code: ifEqual, K: call, Jf: 1}, syscall.SockFilter{Code: ret, K: refuse})
	}
	// Files may still be read, as package time does for zones.
	return append(filter,
		syscall.SockFilter{Code: ifEqual, K: syscall.SYS_OPENAT, Jf: 3},
		syscall.SockFilter{Code: load, K: thirdArgument},
		syscall.SockFilter{Code: ifAny, K: syscall.O_WRONLY | syscall.O_RDWR | syscall.O_CREAT | syscall.O_TRUNC, Jf: 1},
		syscall.SockFilter{Code: ret, K: refuse},
		syscall.SockFilter{Code: ret, K: allow})
}
