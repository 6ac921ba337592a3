//go:build !unix

package workspace

import "os"

// tryLock locks nothing here, so abandoned folders are left to the system.
func tryLock(string) *os.File { return nil }
