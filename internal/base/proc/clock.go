package proc

import "runtime"

// HasFineCPUClock says whether a process's CPU time is precise enough for a short
// sample. Windows counts it in steps of 16 ms.
const HasFineCPUClock = runtime.GOOS != "windows"
