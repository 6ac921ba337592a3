//go:build !linux

package proc

// RunnableThreads returns 0, as only Linux tells.
func RunnableThreads(int) int { return 0 }

func readCPUTimes(int) cpuTimes { return cpuTimes{} }
