package proc

import "time"

// Queued returns how long a process's threads have waited for a CPU. Only Linux tells.
func Queued(pid int) time.Duration { return readCPUTimes(pid).waiting }
