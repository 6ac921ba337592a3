//go:build ignore

package whet

import "syscall"

// reapChildren collects the children that have ended and that nothing waited for, so that
// their CPU time counts as the program's. It reports whether the program has had any child.
func reapChildren() bool {
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if err != nil {
			break
		}
		if pid == 0 {
			return true // one has yet to end
		}
	}
	var used syscall.Rusage
	return syscall.Getrusage(syscall.RUSAGE_CHILDREN, &used) == nil && used != syscall.Rusage{}
}
