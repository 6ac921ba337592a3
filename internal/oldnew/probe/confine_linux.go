package probe

import "syscall"

// confine has the kernel refuse one huge allocation, which polling would see too late.
func confine(bool) {
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 2 * maxMemory, Max: 2 * maxMemory}) // polling remains
}
