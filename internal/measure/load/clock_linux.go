package load

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/whet/whet/internal/base/interrupt"
)

// timerGrain is how late Go's timers may fire, as epoll counts in milliseconds.
const timerGrain = 1500 * time.Microsecond

// sleepExactly leaves the last of the wait to the kernel, since any lateness
// would be charged to the server.
func sleepExactly(ctx context.Context, t time.Time) {
	interrupt.Sleep(ctx, time.Until(t.Add(-timerGrain)))
	for ctx.Err() == nil && time.Until(t) > 0 {
		runtime.Gosched() // the request that was just started would wait behind the system call
		wait := unix.NsecToTimespec(max(int64(time.Until(t)), 0))
		_ = unix.Nanosleep(&wait, nil) // a signal only cuts it short
	}
}

func processCPU() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t) // 0 stands for unknown
	return time.Duration(t.Nano())
}
