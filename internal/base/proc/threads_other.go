//go:build !linux

package proc

// IsRunnable returns false, as only Linux tells.
func IsRunnable(int) bool { return false }

func readCPUTimes(int) cpuTimes { return cpuTimes{} }
