//go:build !linux

package proc

// IsRunnable returns false, as only Linux tells.
func IsRunnable(int) bool { return false }

// ComputingThreads is not known, as only Linux tells.
func ComputingThreads(int) (n int, isKnown bool) { return 0, false }

func readCPUTimes(int) cpuTimes { return cpuTimes{} }
