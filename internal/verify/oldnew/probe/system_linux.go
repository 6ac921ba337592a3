//go:build linux && (amd64 || arm64)

package probe

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"
)

// limitMemory has the kernel refuse one huge allocation, which polling would see too late.
func limitMemory() {
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 2 * maxMemory, Max: 2 * maxMemory}) // polling remains
}

// newOutput returns a file in memory, as a confined process may create no other.
func newOutput() (*os.File, error) {
	memfdCreate := map[string]uintptr{"amd64": 319, "arm64": 279}[runtime.GOARCH]
	name := []byte("stdout\x00")
	fd, _, errno := syscall.Syscall(memfdCreate, uintptr(unsafe.Pointer(&name[0])), 0, 0)
	if errno != 0 {
		return os.CreateTemp(".", "stdout")
	}
	return os.NewFile(fd, "stdout"), nil
}
