//go:build ignore

// This file joins every command, in a package of its own. As the program exits, whether
// by returning from main or by os.Exit, it writes down what the program has used.

package whet

import (
	"fmt"
	"internal/runtime/exithook"
	"os"
	"runtime"
	"time"
)

// finishProfile is set in a binary that can be profiled, while it is.
var finishProfile func()

func init() {
	file := os.Getenv(envCounts)
	if file == "" {
		return
	}
	os.Unsetenv(envCounts) // a command that starts itself must run as usual
	exithook.Add(exithook.Hook{RunOnFailure: true, F: func() {
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		peak := peakMemory()
		if finishProfile != nil {
			finishProfile()
		}
		// whet reports a file that is missing.
		_ = os.WriteFile(file, fmt.Appendln(nil, m.Mallocs, m.TotalAlloc, m.NumGC, peak, time.Now().UnixNano(), reapChildren()), 0o600)
	}})
}
