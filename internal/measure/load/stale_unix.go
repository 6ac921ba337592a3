//go:build unix

package load

import (
	"errors"
	"net"
	"syscall"
	"time"
)

// isStale reports whether the server has closed an idle socket, or has written to
// it unasked, as some do before they close it. It does not wait.
func isStale(socket net.Conn, _ time.Duration) bool {
	raw, err := socket.(syscall.Conn).SyscallConn()
	if err != nil {
		return true
	}
	var readErr error
	err = raw.Control(func(fd uintptr) {
		var one [1]byte
		_, readErr = syscall.Read(int(fd), one[:]) // Go's sockets don't block
	})
	return err != nil || !errors.Is(readErr, syscall.EAGAIN)
}
