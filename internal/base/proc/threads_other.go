//go:build !linux

package proc

// IsRunnable returns false, as only Linux tells.
func IsRunnable(int) bool { return false }

// ComputingThreads returns 0, as only Linux tells.
func ComputingThreads(int) int { return 0 }

func readCPUTimes(int) cpuTimes { return cpuTimes{} }
