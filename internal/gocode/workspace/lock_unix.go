//go:build unix

package workspace

import (
	"os"

	"golang.org/x/sys/unix"
)

// tryLock locks a file until the result is closed or the process ends. It
// returns nil if the file is missing or locked.
func tryLock(path string) *os.File {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	if unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		f.Close()
		return nil
	}
	return f
}
